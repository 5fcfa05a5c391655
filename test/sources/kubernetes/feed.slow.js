import t from '#tap';
import { collect } from '../../support/collect.js';
import { runFeed, until } from '../../support/feed.js';
import { createAuthority } from '../../support/certificates.js';
import { METRICS_PAGE, startKubelet, SUMMARY } from '../../support/kubelet.js';

t.test('a healthy kubelet is polled at once, then every interval, over the same connections', async (t) => {
  const ca = createAuthority();
  const kubelet = await startKubelet(t, { tls: ca.server() });
  const run = await runFeed(t, { a: kubelet }, { interval: 30, auth: { caFile: ca.certFile } });
  await run.pass(0.01);
  t.match(run.last('a', '/metrics'), { status: 200, page: { series: 5, vitals: { goroutines: 160 } } });
  t.match(run.last('a', '/stats/summary'), { status: 200, summary: { pods: [{ name: 'cart-1' }] } });

  await run.pass(300);
  t.equal(kubelet.count('/metrics'), 11);
  t.equal(kubelet.count('/stats/summary'), 11);
  t.equal(kubelet.requests.length, 22, 'and nothing else is asked');
  t.ok(kubelet.connections <= 2);
  t.equal(kubelet.requests.find(({ path }) => path === '/stats/summary').query, 'only_cpu_and_memory=true');
  t.same(run.log.lines, []);
  const times = run.snapshots.map(({ time }) => time);
  t.same(times, times.toSorted(), 'snapshots are in time order');

  await run.feed.stop();
  t.equal(run.clock.pendingTimers(), 0);
  await until('connections to close', () => kubelet.openConnections() === 0);
});

t.test('an idle connection keeps nothing of the answers that came over it', async (t) => {
  const padded = Buffer.alloc(12e6, ' ').fill(SUMMARY, 0, SUMMARY.length);
  const kubelet = await startKubelet(t, { routes: { '/stats/summary': padded } });
  const bufferBytes = () => (collect(), collect(), process.memoryUsage().arrayBuffers);
  const before = bufferBytes();
  await (await runFeed(t, { a: kubelet })).pass(1);
  t.ok(kubelet.openConnections() > 0);
  t.ok(bufferBytes() - before < padded.length / 2);
});

t.test('a controller-manager is asked for /metrics alone', async (t) => {
  const manager = await startKubelet(t);
  const run = await runFeed(t, {}, { controllerManagers: [{ name: 'cp', url: `${manager.url}/` }] });
  run.clock.advance(0);
  await until('a poll', () => run.snapshots.length > 0);
  t.match(run.snapshots, [{ component: 'controller-manager', node: 'cp', path: '/metrics', status: 200 }]);
  t.equal(manager.requests.length, 1);
});

t.test('the whole summary is asked for when the short one has no containers', async (t) => {
  const bare = JSON.stringify({ node: {}, pods: [{ podRef: { name: 'cart-1' } }] });
  const summary = (request, response) => response.end(request.url.includes('?') ? bare : SUMMARY);
  const run = await runFeed(t, { a: await startKubelet(t, { routes: { '/stats/summary': summary } }) });
  await run.pass(35);
  t.equal(run.last('a', '/stats/summary').summary.pods[0].containers.length, 1);
});

t.test('the slow census reads the other pages at its own pace', async (t) => {
  const kubelet = await startKubelet(t);
  const run = await runFeed(
    t,
    { a: kubelet },
    { slowCensus: { cadvisor: true, probes: true, interval: 300 } },
  );
  await run.pass(610);
  t.equal(kubelet.count('/metrics/cadvisor'), 3);
  t.equal(kubelet.count('/metrics/probes'), 3);
  t.equal(run.last('a', '/metrics/cadvisor').page.series, 1);
});

t.test('bodies are handed over on request', async (t) => {
  const bodies = {};
  const onBody = ({ path }, body) => (bodies[path] = body);
  await (await runFeed(t, { a: await startKubelet(t) }, {}, { onBody })).pass(1);
  t.same(bodies, { '/metrics': METRICS_PAGE, '/stats/summary': SUMMARY });
});

t.test('many targets are spread over the interval', async (t) => {
  const kubelet = await startKubelet(t);
  const kubelets = Array.from({ length: 416 }, (_, i) => ({ name: `n${i}`, url: kubelet.url }));
  const run = await runFeed(t, {}, { kubelets, interval: 30, timeout: 29 });
  const perStep = [];
  for (let step = 0; step < 10; step++) {
    const before = run.snapshots.length;
    run.clock.advance(3);
    const busy = ({ name }) => run.pending(name, '/metrics') + run.pending(name, '/stats/summary') > 0;
    await until('answers', () => !kubelets.some(busy));
    perStep.push(run.snapshots.length - before);
  }
  t.ok(
    perStep.slice(1).every((polls) => polls >= 64 && polls <= 96),
    `about 80 polls in each tenth: ${perStep}`,
  );
  t.equal(new Set(run.snapshots.map(({ node, path }) => node + path)).size, 832);
});
