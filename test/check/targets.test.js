import t from '#tap';
import { applyFlags } from '#src/config/from-flags.js';
import { defaultSettings } from '#src/config/load.js';
import { examine } from '#src/sources/kubernetes/doctor.js';
import { isOtherThanKubelet } from '#src/sources/kubernetes/identify.js';
import { systemClock } from '#src/system/clock.js';
import { runFeed } from '../support/feed.js';
import { startKubelet, status } from '../support/kubelet.js';

const ETCD = 'etcd_server_has_leader 1\nprocess_resident_memory_bytes 5e7\n';
const targetsOf = (...target) => applyFlags(defaultSettings(), { target }).targets;

t.test("a target's address is its page's", async (t) => {
  t.strictSame(
    targetsOf('http://a:1', 'b=https://b/actuator/prometheus/', 'http://c/v1/metrics?format=prometheus'),
    [
      { name: 'a:1', url: 'http://a:1/metrics' },
      { name: 'b', url: 'https://b/actuator/prometheus/' },
      { name: 'c', url: 'http://c/v1/metrics?format=prometheus' },
    ],
  );
  t.throws(() => targetsOf('http://user:secret@a'), /--target must not hold a user/);
});

t.test('a target keeps its name when its page is recognised, and only its page is asked for', async (t) => {
  const server = await startKubelet(t, { routes: { '/own': status(503) } });
  const run = await runFeed(t, {}, { targets: targetsOf(`store=${server.url}/own`), timeout: 3600 });
  const id = { node: '', target: 'store' };
  await run.passUntil('a failure', () => run.snapshots.length > 0);
  t.strictSame(run.monitor.targetIds(), [{ ...id, component: 'process' }]);
  server.routes['/own'] = ETCD;
  await run.passUntil('a page', () => run.snapshots.at(-1).page, 1);
  t.strictSame(run.monitor.targetIds(), [{ ...id, component: 'etcd' }]);
  t.strictSame(new Set(server.requests.map(({ path }) => path)), new Set(['/own']));
});

t.test('doctor says what a page is, and when it shows no memory', async (t) => {
  const { url } = await startKubelet(t, { routes: { '/etcd': ETCD, '/bare': 'orders_total 1\n' } });
  const settings = applyFlags(defaultSettings(), { target: [`a=${url}/etcd`, `b=${url}/bare`] });
  const steps = [];
  for await (const { outcome, name } of examine(settings, systemClock)) steps.push(`${outcome} ${name}`);
  t.strictSame([steps[2], steps[5]], ['ok target a: etcd server', 'note target b: process']);
});

t.test('a bare address is a kubelet unless it shows otherwise', async (t) => {
  const verdicts = [];
  for (const routes of [
    {},
    { '/metrics': status(403) },
    { '/metrics': ETCD },
    { '/stats/summary': status(404) },
  ])
    verdicts.push(
      await isOtherThanKubelet((await startKubelet(t, { routes })).url, defaultSettings(), systemClock),
    );
  t.strictSame(verdicts, [false, false, true, true]);
});
