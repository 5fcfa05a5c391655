// What `check` makes of saved dumps and profiles. All are made up.
import t from '#tap';
import { MiB } from '#src/model/units.js';
import { reportToJson } from '#src/report/json.js';
import { checkFiles, checkPaths, saveFiles } from '../support/check.js';
import { heapOf, histogramOf, threadDumpOf } from '../support/dumps.js';
import { fullDump } from '../support/pages.js';
import { groupedDump, heapText, protobuf } from '../support/profiles.js';

const findingsOf = ({ report }) => reportToJson(report).findings;
const found = async (files, flags) => findingsOf(await checkFiles(files, flags));
const snapshot = (counts) =>
  heapOf(({ add, list }) =>
    Object.fromEntries(
      Object.entries(counts).map(([name, count]) => [name, list(count, () => add('Job', MiB / 4))]),
    ),
  );

t.test('two dumps are a leak when a holder grows, and the heap with it', async (t) => {
  const before = snapshot({ cache: 200, jobs: 8 });
  const leak = { before, after: snapshot({ cache: 200, jobs: 20 }) };
  t.match(await found(leak), [
    {
      cause: 'heap-leak',
      summary:
        /^Between two dumps, the heap went from 52 MiB to 55 MiB: 3 MiB more under `global.jobs`, an array that gained 12 entries of type Job\.$/,
      holders: [{ path: 'global.jobs', bytes: 3 * MiB, objects: 12 }],
      types: [{ name: 'Job', objects: 12 }],
    },
  ]);
  const passes = async (why, files, flags) => t.equal((await checkFiles(files, flags)).status, 0, why);
  await passes('a large cache that swings a little', { before, after: snapshot({ cache: 215, jobs: 8 }) });
  await passes('entries that moved', { before, after: snapshot({ cache: 108, jobs: 100 }) });
  await passes('a cache that was emptied', { before, after: snapshot({ cache: 1, jobs: 8 }) });
  await passes('a higher threshold', leak, {
    config: { causes: { 'heap-leak': { thresholds: { minGrowth: '1Gi' } } } },
  });
});

t.test('one dump is no pass, and says what it does show', async (t) => {
  const { status, report } = await checkFiles({ dump: snapshot({ jobs: 40 }) });
  t.equal(status, 3);
  t.match(report.unknown, [
    { cause: 'heap-leak', detail: /10 MiB are under global\.jobs, an array with 40 entries/ },
  ]);
});

t.test("a histogram leads with the application's own class, also when `head` has cut it", async (t) => {
  const library = Array.from({ length: 15 }, (_, at) => [`java.util.Thing${at}`, 9000, 500_000]);
  const histogram = (orders) =>
    histogramOf([
      ['[B', 9000 + 2 * orders, 2e6 + 900 * orders],
      ...library,
      ['shop.Order', orders, 24 * orders],
      ['a.Small', 1, 16],
    ]);
  const [whole] = await found({ before: histogram(1000), after: histogram(21_000) });
  t.match(whole.summary, '20,000 more objects of `shop.Order`, in step with 17 MiB more of `byte[]`.');
  t.match(whole.commands, [/GC\.heap_dump/], 'and it says how to find the holder');
  const head = (text) => text.replace(/^ +1[7-9]:.*\n|^Total.*\n/gm, '');
  const [cut] = await found({ before: head(histogram(1000)), after: histogram(61_000) });
  t.match(cut.summary, /more objects of `shop.Order`/);
  t.match(await checkFiles({ before: head(histogram(1000)), after: histogram(1000) }), { status: 3 });
});

t.test('threads that pile up are called threads', async (t) => {
  const dump = (count, time) =>
    threadDumpOf(
      Array.from({ length: count }, (_, at) => [`mail-${at}`, 'shop.Mailer.run']),
      time,
    );
  t.match(await found({ b: dump(300, '2026-01-05 09:30:00'), a: dump(20) }), [
    {
      cause: 'goroutine-leak',
      summary: /30 minutes apart, threads went from 20 to 300: 280 more named `mail-\*`/,
    },
  ]);
});

t.test('no time is made up, and a guessed order is said', async (t) => {
  const heap = (bytes) => [[bytes, 'shop.keep']];
  for (const [earlier, later] of [
    ['before.txt', 'after.txt'],
    ['heap-9.txt', 'heap-10.txt'],
  ]) {
    const { folder } = saveFiles({ [earlier]: heapText(heap(40 * MiB)), [later]: heapText(heap(70 * MiB)) });
    const outcome = await checkPaths([folder]);
    t.match(
      findingsOf(outcome),
      [{ summary: /^Between two profiles, the heap went from 40 MiB to 70 MiB/ }],
      later,
    );
    t.match(outcome.readAs, [{ name: earlier, detail: `earlier than ${later}` }]);
  }
  const mixed = { a: protobuf(heap(40 * MiB), { time: 1.7e9 }), b: heapText(heap(70 * MiB)) };
  t.match(await found(mixed), [{ summary: /^Between two profiles, the heap/ }]);
});

t.test('a stack with nearly all goroutines is a leak once it grows, unless it serves clients', async (t) => {
  const pair = (name, others) => ({
    a: groupedDump([
      [8200, name],
      [others, 'main.idle'],
    ]),
    b: groupedDump([
      [9100, name],
      [others, 'main.idle'],
    ]),
  });
  t.match(await found(pair('store.fetch', 300)), [
    { cause: 'goroutine-leak', summary: /900 more in `store.fetch`/ },
  ]);
  t.strictSame(await found(pair('store.fetch', 5000)), []);
  t.strictSame(await found(pair('golang.org/x/net/http2.(*serverConn).serve', 300)), []);
});

t.test('the wait that is quoted is that of the function that is named', async (t) => {
  const dump = (count) =>
    fullDump([
      [1, 'select, 9000 minutes', 'main.main'],
      [count, 'select, 40 minutes', 'store.fetch'],
    ]);
  t.match(await found({ a: dump(10), b: dump(700) }), [
    { summary: /`store.fetch`.* The oldest has waited 40 minutes\./ },
  ]);
});

t.test('known stacks: bodies that are not closed, and a cache that is too wide', async (t) => {
  const connections = (count) =>
    groupedDump(['readLoop', 'writeLoop'].map((loop) => [count, `net/http.(*persistConn).${loop}`]));
  t.match(await found({ a: connections(2), b: connections(260) }), [{ culprit: 'response bodies' }]);
  const listed = (bytes, others) => ({
    heap: protobuf([
      [bytes, 'v1.(*Secret).Unmarshal', 'k8s.io/client-go/tools/pager.(*ListPager).list'],
      [others, 'main.main'],
    ]),
  });
  t.match(await found(listed(600 * MiB, MiB)), [{ cause: 'heap-leak', culprit: 'informer cache' }]);
  t.strictSame(await found(listed(100 * MiB, MiB)), [], 'every small controller is mostly informers');
  t.strictSame(await found(listed(600 * MiB, 600 * MiB)), []);
});

t.test('heap that leaked goroutines hold is one finding with them, whichever comes first', async (t) => {
  const heaps = { h1: heapText([[MiB, 'shop.serve']]), h2: heapText([[90 * MiB, 'shop.serve']]) };
  const dumps = { g1: groupedDump([[9, 'shop.serve']]), g2: groupedDump([[900, 'shop.serve']]) };
  for (const files of [
    { ...heaps, ...dumps },
    { ...dumps, ...heaps },
  ])
    t.strictSame(
      (await found(files)).map(({ cause }) => cause),
      ['goroutine-leak'],
    );
});
