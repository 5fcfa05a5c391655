// Recordings of real programs, and made-up ones in the shape of public reports, that 0.2 got wrong.
import t from '#tap';
import { wordFinding } from '#src/report/finding.js';
import { checkPaths } from '../support/check.js';
import { wordsOf } from '../support/named-target.js';
import { dataPath } from '../support/programs.js';

/** Its exit status, the causes that it names, and all that it says of them and of its doubts. */
async function judge(folder, file) {
  const { report, status } = await checkPaths([dataPath('failing', folder, file)], {
    soak: folder === 'soak',
  });
  const words = [
    ...report.findings.map((finding) => wordsOf(wordFinding(finding, report.time))),
    ...report.unknown.map(({ detail }) => detail),
  ];
  return { status, causes: report.findings.map(({ cause }) => cause), words: words.join('\n'), report };
}

const NOT_COLLECTED = [3, [], /too few full collections.*GC\.run/];
const NATIVE = [1, ['unexplained-growth'], /outside its heap.*native memory[^]*MALLOC_ARENA_MAX/];

/** The status, the causes, what must be said, and what must not. */
const ANSWERS = {
  soak: {
    'java-cache.jsonl.gz': NOT_COLLECTED,
    'java-threadlocal-serial.jsonl.gz': NOT_COLLECTED,
    'java-threadlocal-g1.jsonl.gz': NOT_COLLECTED,
    'java-native.jsonl.gz': NATIVE,
    'java-deflater.jsonl.gz': NATIVE,
    'go-cache.jsonl.gz': [0, [], /^$/],
    'node-cache-filling.jsonl.gz': [1, ['heap-leak'], /cache that is still filling looks the same/],
    'etcd-never-compacted.jsonl.gz': [
      1,
      ['heap-leak'],
      /Compact it/,
      /keeps more and more|restart the process/,
    ],
    'restarts.csv': [3, [], /restarts/],
  },
  memory: {
    'working-set.csv': [3, [], /its RSS does not.*page cache.*tmpfs.*slab/],
    'slab-as-tmpfs.jsonl.gz': [
      1,
      ['container-leak'],
      /kernel memory \(slab\) or tmpfs[^]*memory\.stat/,
      /two heap profiles/,
    ],
    'heap-does-not-fit.jsonl.gz': [
      1,
      ['container-leak'],
      /may be uncollected garbage/,
      /leak in the application/,
    ],
    'allocator.jsonl.gz': NATIVE,
    'unread-page.jsonl.gz': [1, ['heap-leak'], /grows by 69 MiB an hour/],
  },
};

for (const [folder, files] of Object.entries(ANSWERS)) {
  for (const [file, [status, causes, said, unsaid]] of Object.entries(files)) {
    t.test(`${folder}/${file}`, async (t) => {
      const judged = await judge(folder, file);
      t.strictSame([judged.status, judged.causes], [status, causes]);
      t.match(judged.words, said);
      if (unsaid) t.notMatch(judged.words, unsaid);
    });
  }
}

t.test('a leak of 17 MiB an hour passes only with a word that it could not have been seen', async (t) => {
  const { status, report } = await judge('soak', 'node-slow-map.jsonl.gz');
  t.equal(status, 0);
  t.ok(report.judged[0].smallestVisibleBytesPerSecond * 3600 > 17 * 2 ** 20);
});
