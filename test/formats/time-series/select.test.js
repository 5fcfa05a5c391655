import t from '#tap';
import { MiB, START } from '../../support/memory-logs.js';
import { readAny } from '../../support/read-any.js';

/** Six rows, a minute apart. `cells` gets the number of the row, and may give several rows. */
const table = (header, cells) =>
  `ts,${header}\n${[0, 1, 2, 3, 4, 5].flatMap((at) => [cells(at)].flat().map((row) => `${START + 60 * at},${row}\n`)).join('')}`;

async function read(text, options) {
  let line;
  const { result, warnings } = await readAny(text, 1000, { readAs: (said) => (line = said), ...options });
  return { line, warnings, series: result.series, names: result.series.map(({ name }) => name) };
}

t.test('one line says how a file was read', async (t) => {
  const text = table('pid,cpu,rss_kb,net_io', (at) =>
    [7, 8].map((pid) => `${pid},3%,${204_800 + at},${at}MB / 1MB`),
  );
  t.equal(
    (await read(text)).line,
    'time from `ts`; `rss_kb` in KiB, for each `pid`; left out: `cpu`, `net_io`',
  );
  const escaped = await read(table('\u001b[2Jrss', () => '1Gi'));
  t.notMatch(escaped.line, '\u001b', 'a name stays text');
});

t.test('a unit is stated, plain from the numbers, or asked for', async (t) => {
  const firstOf = async (header, value, options) =>
    (
      await read(
        table(header, (at) => value * (1 + at)),
        options,
      )
    ).series[0].values[0];
  t.equal(await firstOf('memUsedMB', 200), 200 * MiB);
  t.equal(await firstOf('rss_pages', 51_200), 200 * MiB);
  t.equal(await firstOf('rss', 200 * MiB + 1), 200 * MiB + 1);
  t.equal(await firstOf('rss', MiB), MiB, 'whole pages are bytes');
  t.equal(await firstOf('rss_kb', 204_800, { unit: 'MiB' }), 200 * MiB, '--unit is for what is left open');
  t.equal(await firstOf('memory utilization', 0.125, { limitBytes: 1600 * MiB }), 200 * MiB);
  for (const [header, value] of [
    ['rss', 204_801],
    ['memory_bytes', 200],
    ['rss_mb', 2e8 + 1],
    ['memory_bytes / 1024', 204_801],
    ['available', 3e7 + 1],
  ]) {
    await t.rejects(firstOf(header, value), /cannot be told.*--unit/, header);
    t.equal(await firstOf(header, value, { unit: 'KiB' }), 1024 * value);
  }
  await t.rejects(firstOf('mem_pct', 10), /percentage.*--limit/);
  await t.rejects(firstOf('rss', 200, { unit: 'lots' }), /--unit must be/);
});

t.test('only memory that can leak is judged', async (t) => {
  const judged = async (header) =>
    (await read(table(header, (at) => header.replace(/[^,]+/g, 2e8 + 1e6 * at)))).names.join();
  t.equal(await judged('rss,vsz,cache,swap,rx_bytes,alloc_bytes_total,memory_failures'), 'rss');
  t.equal(
    await judged('cache,network-agent,disk_cleaner,memcached'),
    'cache,network-agent,disk_cleaner,memcached',
    'legends',
  );
  t.strictSame((await read(table('shop,storage', () => '1Gi,2Gi'))).names, ['shop', 'storage']);
  t.strictSame((await read(table('rss,storage', () => '1Gi,2Gi'))).names, ['rss']);
  t.equal(await judged('cache memory,api memory'), 'cache memory,api memory');
  t.strictSame(
    (await read(table('rss_mb,ops', (at) => `200,${1e7 * at}`))).names,
    ['rss_mb'],
    'a count from zero',
  );
  await t.rejects(judged('rx_bytes,cpu_seconds_total'), /none seems to be memory: `rx_bytes`/);
});

t.test('free memory is judged where it says more than used memory', async (t) => {
  const measured = async (header, cells) =>
    (await read(table(header, cells))).series.map(({ name, measures, limitBytes }) => [
      name,
      measures,
      limitBytes,
    ]);
  t.strictSame(await measured('used_mb,avail_mb', (at) => `${200 + at},${800 - at}`), [
    ['used_mb', undefined, 1000 * MiB],
  ]);
  t.strictSame(await measured('used_mb,avail_mb', (at) => `200,${800 - at}`), [
    ['used_mb', undefined, undefined],
    ['avail_mb', 'available', undefined],
  ]);
  const { series } = await read(table('free_mb,cached_mb', (at) => `${800 - 100 * at},${100 * at}`));
  t.strictSame(new Set(series[0].values), new Set([800 * MiB]), 'cache that fills takes nothing');
});

t.test("a container's RSS and working set have the same labels, and another's do not", async (t) => {
  const { series } = await read(table('cart rss,cart working set,web rss', () => '1Gi,2Gi,1Gi'));
  t.strictSame(
    series.map(({ measures, labels }) => [measures, labels.name]),
    [
      ['rss', 'cart'],
      ['working-set', 'cart'],
      ['rss', 'web'],
    ],
  );
});

t.test('rows are parted by what runs side by side, and none is overwritten in silence', async (t) => {
  const count = async (header, cells) => (await read(table(header, cells))).series.length;
  t.equal(await count('who,rss', () => ['a,1Gi', 'b,2Gi']), 2);
  t.equal(await count('slot,rss', () => ['1,1Gi', '2,2Gi']), 2, 'a number that tells rows apart');
  t.equal(await count('load,rss', (at) => `${at < 3 ? 'low' : 'high'},1Gi`), 1, 'one stretch after another');
  t.equal(await count('id,rss', (at) => `${at},1Gi`), 1, 'the number of the row');
  const { warnings } = await read(table('rss', () => ['1Gi', '2Gi']));
  t.match(warnings, [/6 values replaced another with the same time, the first at line 3/]);
});

t.test('exports that were joined keep each series', async (t) => {
  t.strictSame((await read(table('cart', () => '1Gi') + table('web', () => '2Gi'))).names, ['cart', 'web']);
});
