import t from '#tap';
import { DAY, HOUR, MINUTE } from '#src/model/units.js';
import { runFeed, until } from '../../../support/feed.js';
import { hang, METRICS_PAGE, startKubelet, SUMMARY } from '../../../support/kubelet.js';

const [METRICS, STATS, PROBES, CADVISOR] = [
  '/metrics',
  '/stats/summary',
  '/metrics/probes',
  '/metrics/cadvisor',
];
const hangs = (run) => run.report().findings.filter(({ cause }) => cause === 'stats-hang');

async function hanging(t, paths, settings) {
  const kubelet = await startKubelet(t);
  const run = await runFeed(t, { a: kubelet }, settings);
  await run.pass(5);
  kubelet.requests.length = 0;
  for (const path of paths) kubelet.routes[path] = hang;
  await run.pass(40);
  return { kubelet, run };
}

t.test('a timeout is reported at once, and the request is held rather than repeated', async (t) => {
  const { kubelet, run } = await hanging(t, [STATS]);
  t.match(run.last('a', STATS), { failure: 'timeout', seconds: 10, late: undefined });
  t.equal(kubelet.count(PROBES), 1, 'the probes page is asked right after');
  t.ok(run.last('a', PROBES).time >= run.last('a', STATS).time);

  await run.pass(10 * MINUTE);
  t.equal(kubelet.count(STATS), 1);
  t.equal(kubelet.open(STATS).length, 1);
  t.equal(Math.round(run.pending('a', STATS)), 615);
  t.equal(kubelet.count(PROBES), 21, 'and then at every interval');
  t.equal(kubelet.count(CADVISOR), 0, "/metrics still gives the kubelet's memory");
  t.match(hangs(run), [{ subject: { node: 'a' } }]);

  await run.pass(20 * MINUTE);
  t.equal(kubelet.count(STATS), 2, 'one new request after half an hour');
  t.equal(kubelet.open(STATS).length, 1, 'in place of the held one');
  t.match(run.log.lines, [{ level: 'warn', path: STATS, failure: 'timeout', message: /container runtime/ }]);
  t.equal(run.log.lines.length, 1);
});

t.test('an answer after minutes is no recovery; one in time is', async (t) => {
  const { kubelet, run } = await hanging(t, [STATS]);
  await run.pass(345);
  kubelet.open(STATS)[0].end(SUMMARY);
  await run.pass(1);
  t.match(run.last('a', STATS), {
    late: true,
    status: 200,
    failure: undefined,
    summary: { nodeName: 'worker-1' },
  });
  t.equal(Math.round(run.last('a', STATS).seconds), 361);
  await run.pass(45);
  t.equal(kubelet.count(STATS), 2, 'it is asked again at the next interval');
  t.equal(run.log.lines.length, 1);
  t.equal(hangs(run).length, 1);

  kubelet.reset();
  kubelet.open(STATS)[0].end(SUMMARY);
  await run.pass(60);
  t.match(run.last('a', STATS), { late: undefined, failure: undefined });
  t.same(
    run.log.lines.map(({ level }) => level),
    ['warn', 'info'],
  );
  const probes = kubelet.count(PROBES);
  await run.pass(20 * MINUTE, 10);
  t.equal(kubelet.count(PROBES), probes, 'the probes page is left alone again');
  t.same(hangs(run), []);
});

t.test('while both main paths hang, cAdvisor is read sparingly', async (t) => {
  const { kubelet, run } = await hanging(t, [STATS, METRICS]);
  await run.pass(20 * MINUTE);
  t.ok([4, 5].includes(kubelet.count(CADVISOR)));
  t.same(
    hangs(run).map(({ facts }) => facts.cgroupBytes),
    [9e7],
  );
});

t.test('a node that answers nothing is no hang, and is asked at once when it is back', async (t) => {
  const { kubelet, run } = await hanging(t, [STATS, METRICS, PROBES]);
  await run.pass(10 * MINUTE);
  t.same(hangs(run), []);
  t.match(
    run.report().unknown.find(({ cause }) => cause === 'stats-hang'),
    { reason: 'timeout' },
  );

  kubelet.reset();
  kubelet.open(PROBES)[0].end('');
  await run.pass(1);
  t.match(run.last('a', STATS), { failure: undefined, late: undefined });
  t.match(run.last('a', METRICS), { failure: undefined, late: undefined });
  await until('held requests to close', () => kubelet.open(STATS).length === 0);
});

t.test('a kubelet that restarts out of a hang is read at the next interval', async (t) => {
  const { kubelet, run } = await hanging(t, [STATS, METRICS]);
  kubelet.reset();
  kubelet.dropConnections();
  await run.pass(1);
  t.match(run.last('a', STATS), { failure: 'connection', late: true });
  await run.pass(30);
  t.match(run.last('a', STATS), { failure: undefined, late: undefined });
});

t.test('so is one whose restart shows only in its start time', async (t) => {
  const { kubelet, run } = await hanging(t, [STATS]);
  kubelet.routes[PROBES] = METRICS_PAGE;
  await run.pass(60);
  kubelet.reset();
  kubelet.routes[PROBES] = METRICS_PAGE.replace('1.7e+09', '1.8e+09');
  await run.pass(30);
  t.match(run.last('a', STATS), { failure: undefined, late: undefined });
});

t.test('a proxy that cuts held requests does not turn them into a steady stream', async (t) => {
  const { kubelet, run } = await hanging(t, [STATS]);
  for (let minute = 0; minute < 25; minute++) {
    for (const response of kubelet.open(STATS)) response.destroy();
    await run.pass(MINUTE);
  }
  t.equal(kubelet.count(STATS), 4, 'the first, and three early retries');
});

for (const paths of [
  [STATS],
  [STATS, METRICS],
  [STATS, METRICS, CADVISOR],
  [STATS, METRICS, PROBES, CADVISOR],
]) {
  t.test(`a simulated day of hang on ${paths.join(', ')}`, async (t) => {
    const { kubelet, run } = await hanging(t, paths, { interval: 120, timeout: 40 });
    await run.pass(DAY, 30);
    const stuck = paths.reduce((sum, path) => sum + kubelet.count(path), 0);
    t.ok(stuck < 0.02 * (DAY / 15), `${stuck} stuck requests, under 2% of a 15-second scraper's 5,760`);
    t.ok(stuck >= DAY / HOUR, 'and it never gives up');
    t.ok(paths.every((path) => kubelet.open(path).length <= 1));
  });
}

t.test('when every node hangs at once, each is named and each recovers', async (t) => {
  const kubelets = {};
  for (let i = 0; i < 12; i++)
    kubelets[`n${i}`] = await startKubelet(t, { routes: { [STATS]: hang, [METRICS]: hang } });
  const run = await runFeed(t, kubelets);
  await run.pass(3 * MINUTE);
  t.equal(hangs(run).length, 12);
  t.equal(run.log.lines.length, 24, 'once for each path');
  for (const kubelet of Object.values(kubelets)) {
    Object.assign(kubelet.routes, { [STATS]: SUMMARY, [METRICS]: METRICS_PAGE });
    kubelet.open(STATS)[0].end(SUMMARY);
    kubelet.open(METRICS)[0].end(METRICS_PAGE);
  }
  await run.pass(20 * MINUTE, 10 - 0.5);
  t.same(hangs(run), []);
});
