import t from '#tap';
import { pageOfContainer } from '#src/sources/kubernetes/discover/pod-page.js';
import { nodeObject, podObject, startApiServer } from '../../../support/api-server.js';
import { runFeed, until } from '../../../support/feed.js';
import { startKubelet } from '../../../support/kubelet.js';

/** `ports` maps each container to its ports' numbers by name. */
function podWith(name, annotations, ports = { app: {} }, status = {}) {
  const pod = podObject(name, 'a', { status: { phase: 'Running', podIP: '127.0.0.1', ...status } });
  pod.metadata.annotations = Object.fromEntries(
    Object.entries(annotations).map(([key, value]) => [`prometheus.io/${key}`, String(value)]),
  );
  pod.spec.containers = Object.entries(ports).map(([container, named]) => ({
    name: container,
    ports: Object.entries(named).map(([port, containerPort]) => ({ name: port, containerPort })),
  }));
  return pod;
}

t.test("a container's page is found on its pod's own address, or not at all", async (t) => {
  const cases = [
    [{ port: 81, path: '/actuator/prometheus' }, { app: {} }, 'http://127.0.0.1:81/actuator/prometheus'],
    [{ scrape: true }, { app: { web: 82 } }, 'http://127.0.0.1:82/metrics'],
    [{}, { app: { web: 82, 'http-metrics': 83 } }, 'http://127.0.0.1:83/metrics'],
    [{}, { app: { 'https-metrics': 84 } }, 'https://127.0.0.1:84/metrics'],
    [
      { port: 85, path: '/stats' },
      { app: { metrics: 86 }, proxy: { admin: 85 } },
      'http://127.0.0.1:86/metrics',
    ],
    [{ port: 81, path: '@127.0.0.2/' }, { app: {} }, 'http://127.0.0.1:81/@127.0.0.2/'],
    [{ port: 81, path: '//127.0.0.2/' }, { app: {} }, 'http://127.0.0.1:81//127.0.0.2/'],
    [{ port: 85 }, { app: {}, proxy: { admin: 85 } }, undefined],
    [{ port: '81@127.0.0.2' }, { app: {} }, undefined],
    [{ port: 99_999 }, { app: {} }, undefined],
    [{ scrape: false }, { app: { metrics: 86 } }, undefined],
    [{}, { app: { web: 82 } }, undefined],
  ];
  for (const [annotations, ports, url] of cases)
    t.equal(
      pageOfContainer(podWith('p', annotations, ports), 'app'),
      url,
      JSON.stringify([annotations, ports]),
    );
  for (const status of [{ podIP: 'localhost' }, { phase: 'Succeeded' }])
    t.equal(pageOfContainer(podWith('p', { port: 81 }, undefined, status), 'app'), undefined);
});

t.test('only so many suspects are polled, a leak first, and with no credential', async (t) => {
  const api = await startApiServer(t);
  const pages = await startKubelet(t, {
    tls: { ...api.ca.server(), requestCert: true, rejectUnauthorized: false },
    routes: { '/grows': 'go_goroutines 5\n', '/leaks': 'go_goroutines 9\n', '/waits': 'go_goroutines 1\n' },
  });
  const [grows, waits, leaks] = ['grows', 'waits', 'leaks'].map((name) =>
    podWith(name, { scheme: 'https', port: pages.port, path: `/${name}` }),
  );
  api.put(nodeObject('a'), podWith('mute', {}), grows, waits, leaks);
  const suspect = (pod, leaks = false) => ({ node: 'a', namespace: 'shop', pod, container: 'app', leaks });
  const suspects = [suspect('mute'), suspect('grows'), suspect('waits')];
  const cluster = { kubeconfig: api.kubeconfig, lookCloser: { enabled: true, maxPods: 1 } };
  const run = await runFeed(t, {}, { cluster, interval: 1, timeout: 3600 }, { suspects: () => suspects });
  const polled = () => run.monitor.targetIds().flatMap(({ target }) => target ?? []);

  await run.passUntil('the first to be polled', () => polled().length > 0);
  t.strictSame(polled(), ['shop/grows/app']);
  suspects.unshift(suspect('leaks', true));
  await run.passUntil('the leak to be polled', () => polled().includes('shop/leaks/app'));
  t.strictSame(polled(), ['shop/leaks/app']);
  t.equal(pages.count('/waits'), 0);
  t.strictSame(new Set(pages.requests.map(({ headers }) => headers.authorization)), new Set([undefined]));

  api.remove(leaks);
  await until('the deleted pod to be left alone', () => polled().length === 0);
});

t.test('no pod is contacted unless that is asked for', async (t) => {
  const api = await startApiServer(t);
  api.put(nodeObject('a'));
  let asked = 0;
  const run = await runFeed(
    t,
    {},
    { cluster: { kubeconfig: api.kubeconfig } },
    { suspects: () => (asked++, []) },
  );
  await run.pass(180, 60);
  t.equal(asked, 0);
});
