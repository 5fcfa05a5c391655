import { join } from 'node:path';
import t from '#tap';
import { comparisonSentence } from '#src/report/comparison.js';
import { checkPaths, saveFiles } from '../support/check.js';
import { ROOT } from '../support/programs.js';
import { MiB, START } from '../support/story.js';

/** A made-up table of five minutes. Each column gains so many MiB a minute, under the same noise. */
function table(columns) {
  const row = (second) => [
    START + second,
    ...Object.values(columns).map((rate) =>
      Math.round((100 + (rate * second) / 60 + ((second * 7) % 5) / 10) * MiB),
    ),
  ];
  const rows = Array.from({ length: 150 }, (_, index) => row(2 * index).join());
  return [['time', ...Object.keys(columns)].join(), ...rows, ''].join('\n');
}

async function compare(before, after) {
  const [baseline, input] = saveFiles({ before, after }).paths;
  const { status, comparison, unread } = await checkPaths([input], { soak: true, baseline });
  const changes = Object.fromEntries(comparison.map(({ subject, change }) => [subject.series, change]));
  return { status, changes, comparison, unread };
}

t.test('subjects are paired by name, by workload, or as the only ones', async (t) => {
  const { changes } = await compare(
    table({ 'shop/cart-7c9d5b6f84-x2v4q/api': 10, 'shop/cart-7c9d5b6f84-b5n8m/api': 0, web_bytes: 0 }),
    table({ 'shop/cart-5d7f9c8b4-j7k8l/api': 0, web_bytes: 0, new_bytes: 0 }),
  );
  t.strictSame(changes, {
    'shop/cart-5d7f9c8b4-j7k8l/api': 'better',
    web_bytes: 'same',
    new_bytes: 'unknown',
  });

  const fixed = await compare(table({ old_bytes: 10 }), table({ new_bytes: 0 }));
  t.equal(fixed.status, 0, "the baseline's own leak fails nothing");
  t.match(
    comparisonSentence(fixed.comparison[0]),
    /^before: \+(59\d|60\d) MiB an hour \(.* to .*\); after: .*; better\.$/,
  );
});

t.test('a baseline that is cut, or shows one moment, proves nothing', async (t) => {
  const cut = await compare(table({ a_bytes: 0 }).slice(0, -14), table({ a_bytes: 0 }));
  t.match(cut, { status: 3, unread: [{ name: 'the baseline before' }] });
  await t.rejects(
    compare('# TYPE go_goroutines gauge\ngo_goroutines 9\n', table({ a_bytes: 0 })),
    /only one moment/,
  );
});

t.test('a real fix of a goroutine leak is not called the same', async (t) => {
  const [baseline, after] = ['go-goroutines', 'go-steady'].map((name) =>
    join(ROOT, `test/zoo/recordings/held-out/${name}.jsonl.gz`),
  );
  const { comparison } = await checkPaths([after], { soak: true, baseline });
  t.match(comparison[0].change, /^(better|unknown)$/);
});
