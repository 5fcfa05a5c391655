// The tables and replies that release 0.2 misread. Most climb by 30 MiB an hour.
import t from '#tap';
import { checkPaths } from '../support/check.js';
import { dataPath } from '../support/programs.js';
import { HOUR, MiB } from '../support/story.js';

const check = (name, flags) => checkPaths([dataPath(`failing/files/${name}`)], flags);

/** The start of the leaking series' name, its MiB an hour, and the flags that it needs. */
const LEAKS = {
  'unit-guess-ps-kib.csv': ['rss', 30, { unit: 'KiB' }],
  'unit-guess-mib-beside-pid.csv': ['rss{pid="183422"}', 30, { unit: 'MiB' }],
  'unit-guess-soak.csv': ['rss', 7031, { unit: 'KiB', soak: true }],
  'unit-guess-rssKB.csv': ['rssKB', 30],
  'unit-guess-sadf.csv': ['kbmemused', 30],
  'unit-guess-grafana-kbytes.json': ['{namespace="shop"', 30],
  'bytes-as-time-clock.csv': ['rss_bytes', 30],
  'bytes-as-time-elapsed.csv': ['rss_bytes', 30],
  'compact-stamp-as-epoch.csv': ['rss_bytes', 30],
  'text-column.csv': ['mem_usage_mb', 120],
  'counter-rows.csv': ['Working Set', 114],
  'rows-merged-blank-label.csv': ['{app="cart"}', 30],
  'rows-merged-pid.csv': ['rss_kb{pid="4101"', 30],
  'column-dropped-used_mb.csv': ['used_mb', 30],
  'decimal-comma-late.csv': ['new', 30],
  'available-falls.csv': ['node_memory_MemAvailable_bytes', 30],
  'clock-change.csv': ['shop/cart-0/api', 57],
  'grafana-short-unit.csv': ['shop/cart-0/api', 57],
  'top-loop.txt': ['bridge-0 sidecar', 69],
  'refused/cw.json': ['x', 30],
};

for (const [name, [series, perHour, flags]] of Object.entries(LEAKS)) {
  t.test(`${name} has its leak`, async (t) => {
    if (flags?.unit) await t.rejects(check(name), /cannot be told.*--unit/);
    const { report, unread } = await check(name, flags);
    const finding = report.findings.find(({ subject }) => subject.series.startsWith(series));
    t.ok(Math.abs((finding.bytesPerSecond * HOUR) / MiB / perHour - 1) < 0.1, `${perHour} MiB an hour`);
    t.strictSame(unread, []);
  });
}

t.test('a few hours in each layout that was refused are read whole', async (t) => {
  const names = ['clock', 'datecmd', 'docker', 'gcp', 'kibana', 'space_hdr', 'top_nohdr', 'top_space'];
  for (const name of names) {
    const { report, unread } = await check(`refused/${name}.csv`);
    const [{ bytesPerSecond }] = [...report.findings, ...report.growing];
    t.ok(Math.abs((bytesPerSecond * HOUR) / MiB / 30 - 1) < 0.15 && unread.length === 0, name);
  }
  await t.rejects(check('refused/a.xlsx'), /workbook.*save it as CSV/);
});

t.test('free memory that rises, and a counter, are no leak', async (t) => {
  for (const name of ['available-rises.csv', 'counter-total.csv'])
    t.equal((await check(name)).status, 0, name);
});

t.test('each series has its own limit', async (t) => {
  const limitOf = async (name) => (await check(name)).report.findings[0].facts.limitBytes;
  t.equal(await limitOf('limit-lost-beside-cpu.json'), 1024 * MiB);
  t.equal(await limitOf('limit-of-other-pod.json'), undefined);
});

t.test('what is plainly incomplete does not pass', async (t) => {
  for (const name of ['cut.csv.gz', 'partial-reply.json', 'grafana-query-error.json', 'folder-failed-saves'])
    t.equal((await check(name)).status, 3, name);
});
