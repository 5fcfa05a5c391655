import t from '#tap';
import { planSoak } from '#src/check/soak.js';
import { defaultSettings } from '#src/config/load.js';
import { checkFiles } from '../support/check.js';
import { soakProcess, watchProcess } from '../support/named-target.js';
import { MiB, START } from '../support/story.js';

t.test('a soak test passes only on evidence', async (t) => {
  const inconclusive = (samples, hours) =>
    watchProcess(() => samples, { hours, step: 2, soak: true }).outcome.inconclusive;
  const flat = { process_resident_memory_bytes: 50 * MiB };
  t.strictSame(
    [inconclusive(flat, 0.04), inconclusive(flat, 0.02), inconclusive({ orders_total: 1 }, 0.04)],
    [false, true, true],
  );
});

t.test('a soak test names the family that grows, even in two minutes', async (t) => {
  const orders = (hours) =>
    Object.fromEntries(
      Array.from({ length: 1 + 4 * 3600 * hours }, (_, index) => [`orders_total{customer="${index}"}`, 1]),
    );
  for (const seconds of [122, 150]) {
    const { findings } = watchProcess(orders, { hours: seconds / 3600, step: 2, soak: true });
    t.strictSame(
      findings.map(({ cause, culprit }) => [cause, culprit]),
      [['series-leak', 'orders_total']],
    );
  }
});

t.test('it gives up on a target that has never answered, and on no other', async (t) => {
  const settings = { ...defaultSettings(), targets: [{ name: 'shop', url: 'http://127.0.0.1/metrics' }] };
  const givesUp = (...failures) => {
    const plan = planSoak(settings, 300, false);
    for (const [index, failure] of failures.entries())
      plan.note({
        time: 2.5 * index,
        node: '',
        component: 'process',
        target: 'shop',
        path: '/metrics',
        failure,
      });
    return plan.isHopeless();
  };
  t.ok(givesUp('connection', 'connection', 'connection'));
  t.notOk(givesUp('connection', 'connection', undefined), 'a server that is starting');
  t.notOk(givesUp(undefined, 'connection', 'connection', 'connection'), 'one that restarts');
  t.notOk(givesUp('timeout', 'timeout', 'timeout'), 'a slow one');
});

t.test('growth does not pass because it restarts, meets a ceiling or dips', async (t) => {
  const statusOf = async (mib) => {
    const rows = Array.from(
      { length: 300 },
      (_, second) => `${START + second},${Math.round(mib(second) * MiB)}`,
    );
    return (await checkFiles({ 'rss.csv': `time,rss_bytes\n${rows.join('\n')}\n` }, { soak: true })).status;
  };
  t.equal(await statusOf((second) => 100 + (second % 3) / 10), 0);
  const shapes = {
    restarts: (second) => 100 + 5 * (second % 90),
    ceiling: (second) => Math.min(100 + 2 * second, 520),
    dip: (second) => 100 + (4 * second) / 3 - (second > 190 ? 120 : 0),
  };
  for (const [name, mib] of Object.entries(shapes)) t.not(await statusOf(mib), 0, name);
});

t.test('a counter that falls is a restart, where the page gives no start time', async (t) => {
  const envoy = (uptime) => (seconds) => ({
    process_start_time_seconds: undefined,
    envoy_server_memory_physical_size: 50 * MiB,
    envoy_server_uptime: uptime(seconds),
  });
  t.strictSame(
    [(seconds) => seconds, (seconds) => seconds % 200].map((uptime) => soakProcess(envoy(uptime)).status),
    [0, 3],
  );
});

t.test('one leaking worker of two is found, whichever is last on the page', async (t) => {
  for (const leaking of ['1', '2']) {
    const worker = (id, seconds) => [
      `process_resident_memory_bytes{worker="${id}"}`,
      (60 + (id === leaking ? seconds / 5 : 0)) * MiB,
    ];
    const { findings } = soakProcess((seconds) =>
      Object.fromEntries(['1', '2'].map((id) => worker(id, seconds))),
    );
    t.match(findings, { length: 1, 0: { cause: 'unexplained-growth' } });
  }
});

t.test('what looked like a leak in the first minutes is no finding once it has slowed', async (t) => {
  const { findings, status } = soakProcess((seconds) => ({
    process_resident_memory_bytes: (50 + Math.min(seconds, 200) / 4) * MiB,
  }));
  t.strictSame([findings, status], [[], 3]);
});
