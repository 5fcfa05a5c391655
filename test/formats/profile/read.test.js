import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from '#tap';
import { formatOf } from '#src/formats/formats.js';
import { PROFILE_LIMITS } from '#src/formats/profile/limits.js';
import { readProfiles } from '#src/formats/profile/read.js';
import { mergeStacks, totalOf } from '#src/profiles/figures.js';
import { fullDump, savedAs } from '../../support/pages.js';
import { groupedDump, heapText, profileOf, protobuf } from '../../support/profiles.js';

const read = async (content, chunkSize) => (await readProfiles(await savedAs(content, chunkSize))).at(-1);
const plain = ({ stacks }) =>
  mergeStacks(stacks)
    .map(({ value, functions }) => `${value} ${functions}`)
    .sort();

const SERVE = 'github.com/moby/spdystream.(*Connection).Serve';
const NAMES = ['main.main', 'runtime.gopark', SERVE, 'example.com/büro.Keep[...]', 'a/b.c.func1'];
const anyStacks = fc.array(
  fc
    .tuple(
      fc.integer({ min: 1, max: 9 }),
      fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 6 }),
    )
    .map(([value, names]) => [value, ...names]),
  { minLength: 1, maxLength: 8 },
);
const FORMS = {
  protobuf,
  gzipped: (stacks) => gzipSync(protobuf(stacks)),
  groupedDump,
  heapText,
  fullDump: (stacks) => fullDump(stacks.map(([count, ...names]) => [count, 'select', ...names])),
};
const anyForm = fc.constantFrom(...Object.keys(FORMS));

t.test('every form gives back the stacks that it was made of, however it arrives', async (t) => {
  const property = fc.asyncProperty(
    anyForm,
    anyStacks,
    fc.integer({ min: 7, max: 999 }),
    async (form, stacks, size) => {
      const saved = await savedAs(FORMS[form](stacks), size);
      const profile = (await readProfiles(saved)).at(-1);
      const same = plain(profile).join('\n') === plain(profileOf('heap', stacks)).join('\n');
      return same && !profile.cutShort && formatOf(saved.head).command === 'profile';
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 150 }));
});

t.test(
  'a file cut anywhere is refused, marked or whole; only between two goroutines can it not be told',
  async (t) => {
    const stacks = [
      [2, 'runtime.gopark', SERVE],
      [1, 'a/b.c.func1', 'main.main'],
    ];
    for (const [form, make] of Object.entries(FORMS)) {
      const whole = Buffer.from(make(stacks));
      const missed = [];
      for (let length = 1; length < whole.length; length++) {
        const part = whole.subarray(0, length);
        const profile = await read(part).catch((error) => ({ cutShort: error.name === 'ParseError' }));
        const between =
          form === 'fullDump' && /go:\d+(?: \+0x[\da-f]+)?\s*$/.test(part) && !part.includes('goroutine 3');
        if (!profile.cutShort && totalOf(profile.stacks) !== 3 && !between) missed.push(length);
      }
      t.strictSame(missed, [], form);
    }
  },
);

t.test('a protobuf with a wrong byte is read or refused in words', async (t) => {
  const property = fc.asyncProperty(anyStacks, fc.nat(), fc.nat(255), async (stacks, at, byte) => {
    const bytes = protobuf(stacks);
    bytes[at % bytes.length] = byte;
    return read(bytes).then(
      (profile) => Number.isFinite(totalOf(profile.stacks)),
      (error) => error.name === 'ParseError',
    );
  });
  await t.resolves(fc.assert(property, { seed: 2, numRuns: 300 }));
});

t.test('a protobuf gives its type, time, program and inlined frames, and no empty sample', async (t) => {
  const stacks = [
    [2 ** 40, ['a.inlined', 'a.caller'], 'main.main'],
    [0, 'a.freed'],
  ];
  t.same(await read(protobuf(stacks, { program: 'shop', time: 1e9 })), {
    ...profileOf('heap', [[2 ** 40, 'a.inlined', 'a.caller', 'main.main']]),
    time: 1e9,
    program: 'shop',
    buildId: undefined,
  });
  await t.rejects(read(protobuf(stacks, { type: 'cpu' })), /CPU profile.*\/debug\/pprof\/heap/);
});

t.test('the samples of a text heap profile are scaled up as pprof does', async (t) => {
  const text = 'heap profile: 2: 8192 [2: 8192] @ heap/1048576\n2: 8192 [2: 8192] @ 0x1 0x2\n';
  // 8192 / (1 - exp(-4096 / 524288))
  t.strictSame((await read(text)).stacks, [{ functions: ['<unknown>'], value: 1_052_677 }]);
});

t.test('a dump with fewer goroutines than its header is cut short', async (t) => {
  t.equal((await read(groupedDump([[5, SERVE]]).replace('total 5', 'total 9000'))).cutShort, true);
});

t.test('in a long log, the last dump after SIGQUIT counts, with its longest waits', async (t) => {
  const noise = 'E0105 09:00:00.1 812 kubelet.go:2] "Failed" err="call(x)"\n';
  const dump = (stacks) => `SIGQUIT: quit\nPC=0x1 m=0 sigcode=0\n${fullDump(stacks)}rax    0xca\n`;
  const last = dump([
    [1, 'running', 'main.main'],
    [2, 'chan receive, 3 minutes', SERVE],
    [1, 'chan receive, 90 minutes, locked to thread', SERVE],
  ]);
  const log = noise.repeat(1000) + dump([[9, 'select', 'main.old']]) + noise + last;
  for (const prefix of [
    'Jan 05 09:00:00 worker-1 kubelet[812]: ',
    '2026-01-05T09:00:00+0000 worker-1 k3s[9]: ',
    '',
  ]) {
    const journal = log
      .replace(/^goroutine \d+/gm, '$& gp=0xc000002380 m=nil')
      .replaceAll('\t', '        ')
      .replace(/^(?=.)/gm, prefix);
    const stacks = [
      { functions: ['main.main'], lines: ['/go/src/file.go:12'], value: 1 },
      { functions: [SERVE], lines: ['/go/src/file.go:12'], value: 3, waitMinutes: 90 },
    ];
    const time = prefix.startsWith('2026') && { time: Date.parse('2026-01-05T09:00:00Z') / 1000 };
    t.strictSame(
      await read(journal),
      { kind: 'goroutine', type: 'goroutine', ...time, stacks },
      prefix || 'no prefix',
    );
  }
});

t.test('a whole file is whole with no last newline, or with other lines after it', async (t) => {
  for (const make of [groupedDump, heapText, FORMS.fullDump]) {
    const text = make([[2, SERVE]]);
    for (const saved of [text.trimEnd(), `${text}ops@worker-1:~$ `, `${text}systemd: Started(kubelet)\n`])
      t.strictSame(await read(saved), await read(text));
  }
});

t.test('a stack that is too deep is refused in each form', async (t) => {
  const stacks = [[1, ...Array(PROFILE_LIMITS.depth + 1).fill('main.again')]];
  for (const [form, make] of Object.entries(FORMS))
    await t.rejects(read(make(stacks)), { failure: 'too-large', message: /2,048 frames/ }, form);
});
