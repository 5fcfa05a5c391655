// The profiles that are text, alone, appended by a loop, and in a pod's log.
import fc from 'fast-check';
import t from '#tap';
import { formatOf } from '#src/formats/formats.js';
import { sizeOfProfile } from '#src/profiles/figures.js';
import { suspectsOf } from '#src/profiles/suspects.js';
import { heapOf, histogramOf, hprofOf, readDumps, threadDumpOf } from '../../support/dumps.js';
import { savedAs } from '../../support/pages.js';
import { groupedDump, heapText, protobuf } from '../../support/profiles.js';

const goroutine = (id, state) =>
  `goroutine ${id} [${state}]:\nmain.wait()\n\t/app/main.go:7 +0x1\n${id > 1 ? 'created by main.main\n\t/app/main.go:3 +0x1\n' : ''}\n`;
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** Each writes a dump whose total is `size`, which is at least 3. */
const FORMS = {
  'goroutines, grouped': (size) => groupedDump([[size, 'main.wait']]),
  'goroutines, in full': (size) =>
    goroutine(1000 + size, 'running') + many(size - 1, (at) => goroutine(at + 1, 'select')).join(''),
  "Go's heap": (size) => heapText([[size, 'main.keep']]),
  histogram: (size) =>
    histogramOf([
      ['[B', 1, size - 1],
      ['Order', 1, 1],
    ]),
  threads: (size) => threadDumpOf(many(size, (at) => [`pool-${at}`, 'Shop.wait'])),
  tracemalloc: (size) =>
    `<frozen abc>:106: size=${size - 1} B, count=1, average=1 B\n/app/a.py:2: size=1 B, count=1\n`,
};

t.test(
  'of dumps that were appended, the first and the last are read, with any prefix and line ending',
  async (t) => {
    const prefixes = [
      '',
      '2026-01-05T09:00:00.123456789Z ',
      '[pod/cart-0/app] 2026-01-05T10:00:00.123456789+01:00 ',
    ];
    const sizes = fc.array(fc.integer({ min: 3, max: 9 }), { minLength: 1, maxLength: 12 });
    for (const [form, write] of Object.entries(FORMS)) {
      const property = fc.asyncProperty(
        sizes,
        fc.constantFrom(...prefixes),
        fc.constantFrom('\n', '\r\n'),
        async (all, prefix, end) => {
          const text = all
            .map(write)
            .join('')
            .replace(/(.*)\n/g, (_, line) => prefix + line + end);
          const profiles = await readDumps(text);
          const hasTime = prefix !== '' || form === 'threads';
          return (
            profiles.map(sizeOfProfile).join() ===
              all.filter((_, at) => at === 0 || at === all.length - 1).join() &&
            profiles.every(
              ({ cutShort, time }) =>
                !cutShort && (hasTime ? Math.floor(time) === 1767603600 : time === undefined),
            )
          );
        },
      );
      await t.resolves(fc.assert(property, { seed: 25, numRuns: 20 }), form);
    }
  },
);

t.test(
  'a dump with the colours of a terminal, or the spaces of a web page, reads like a clean one',
  async (t) => {
    const copies = {
      'coloured words': (text) => text.replace(/[a-z]+/gi, '\x1b[01;31m\x1b[K$&\x1b[m\x1b[K'),
      'coloured lines': (text) => text.replace(/.+/g, '\x1b[32m$&\x1b[0m'),
      'no-break spaces': (text) => text.replaceAll(' ', '\u00a0'),
    };
    for (const [form, write] of Object.entries(FORMS)) {
      const clean = await readDumps(write(5));
      t.strictSame(clean.map(sizeOfProfile), [5]);
      for (const [name, copy] of Object.entries(copies)) {
        t.strictSame(await readDumps(copy(write(5))), clean, `${form}, with ${name}`);
        t.equal(formatOf((await savedAs(copy(write(5)))).head).command, 'profile');
      }
    }
  },
);

t.test('binary dumps that were appended are refused', async (t) => {
  for (const one of [
    protobuf([[9, 'main.keep']]),
    hprofOf([{ elements: [] }]),
    Buffer.from(heapOf(() => ({}))),
  ])
    await t.rejects(readDumps(Buffer.concat(Array(12).fill(one))), /save each in a file of its own/);
});

t.test('a histogram or a thread dump without its end is cut short', async (t) => {
  for (const form of ['histogram', 'threads'])
    t.match(await readDumps(FORMS[form](5).replace(/^(?:Total|JNI).*\n/m, '')), [{ cutShort: true }], form);
  t.match(await readDumps(FORMS.tracemalloc(5).slice(0, -15)), [{ cutShort: true }]);
});

t.test('a listing that has lost a row in its middle is not whole', async (t) => {
  const histogram = FORMS.histogram(500).replace(/^.*\[B.*\n/m, '');
  t.match(await readDumps(histogram), [{ cutShort: true, objects: { maxUnlistedBytes: 499 } }]);
  const rest = '/app/cart.py:3: size=4 KiB, count=9, average=455 B\n';
  t.match(await readDumps(`/app/shop.py:24: size=4096\nKiB, count=9\n${rest}`), [{ cutShort: true }]);
  t.notOk((await readDumps(`cache: size=12 entries\n${rest}`))[0].cutShort);
});

t.test('threads are grouped by stack and by the pattern of their names, which keeps no data', async (t) => {
  const idle = [
    'jdk.internal.misc.Unsafe.park',
    'java.util.concurrent.ThreadPoolExecutor.getTask',
    'java.lang.Thread.run',
  ];
  const [{ stacks }] = await readDumps(
    threadDumpOf([
      ...many(9, (at) => [`pool-${at}-thread-1`, ...idle]),
      ...many(7, (at) => [
        `pool-${at}-thread-2`,
        'java.lang.Object.wait',
        'shop.Mailer.send',
        'shop.Orders.confirm',
      ]),
      ...['alice', 'bob', 'carol', 'dave'].map((user) => [`session-${user}`, 'shop.Session.run']),
      ['fetch eyJhbGci0iJIUzI1 /pay?token=hunter', 'shop.Client.get'],
    ]),
  );
  t.match(suspectsOf(stacks, 'goroutine'), [
    { name: 'pool-*-thread-*', flat: 9, through: 'java.util.concurrent.ThreadPoolExecutor.getTask' },
    {
      name: 'pool-*-thread-*',
      flat: 7,
      through: 'shop.Mailer.send',
      from: ['shop.Orders.confirm'],
      file: 'File.java',
      line: 12,
    },
    { name: 'session-*', flat: 4 },
    { name: 'fetch * /pay*', flat: 1 },
  ]);
});

t.test("tracemalloc's forms give the line in the user's code", async (t) => {
  const library = '/usr/lib/python3.11/json/decoder.py';
  const frames = `<Frame filename='/app/shop.py' lineno=24>, <Frame filename='${library}' lineno=353>`;
  const forms = {
    statistics: '[ Top 10 ]\n/app/shop.py:24: size=4096 KiB, count=39328, average=126 B\n',
    "the manual's top":
      'Top 10 lines\n#1: /app/shop.py:24: 4096.0 KiB\n    kept.append(order)\nTotal allocated size: 5303.1 KiB\n',
    traceback: `903 memory blocks: 4096.0 KiB\n  File "/app/shop.py", line 24\n    load()\n  File "${library}", line 353\n`,
    list: `[<Statistic traceback=<Traceback (${frames}) total_nframe=4> size=4194304 count=9>]\n`,
  };
  for (const [form, text] of Object.entries(forms))
    t.match(
      suspectsOf((await readDumps(text))[0].stacks, 'heap'),
      [{ file: '/app/shop.py', line: 24, flat: 2 ** 22 }],
      form,
    );
  const difference = '/app/shop.py:24: size=30.0 MiB (+20.0 MiB), count=9 (+6), average=117 B\n';
  t.strictSame((await readDumps(difference)).map(sizeOfProfile), [10 * 2 ** 20, 30 * 2 ** 20]);
});

t.test('what is not read is named, with the command that reads it', async (t) => {
  const starts = [
    ['FLR\0\0\x02\0\x01', /Java Flight Recorder.*jfr print/],
    ['heap_v2/524288\n  t*: 28106: 56637512 [0: 0]\n', /jemalloc.*jeprof/],
    ['\x80\x05\x95\x10\x01\0\0\0\0\0\0\x8c\x0btracemalloc', /pickle.*Snapshot\.load/],
    ['17:\n\nNative Memory Tracking:\n\nTotal: reserved=1KB\n', /native memory tracking.*summary\.diff/],
    ['\x14\0\0\0!FastSerialization.1\x04', /dotnet-gcdump report/],
    [`\x7fELF\x02\x01\x01${'\0'.repeat(9)}\x04\0`, /core dump.*dotnet-dump analyze/],
  ];
  for (const [start, message] of starts) await t.rejects(readDumps(Buffer.from(start, 'latin1')), message);
});
