import t from '#tap';
import { killedStatus, nodeObject, podObject, startApiServer } from '../../../support/api-server.js';
import { runFeed, until } from '../../../support/feed.js';
import { startKubelet, status } from '../../../support/kubelet.js';

/** Starts the feed on a cluster, and waits for its watches. */
async function watch(t, api, cluster = {}, watches = 3) {
  const run = await runFeed(t, {}, { timeout: 1000, cluster: { kubeconfig: api.kubeconfig, ...cluster } });
  const of = (kind) => run.snapshots.filter((snapshot) => snapshot.kind === kind);
  await run.passUntil('the watches', () => of('source').length >= watches, 0.001);
  return {
    ...run,
    of,
    events: (kind) => of(kind).map((each) => `${each.type} ${each[kind].name}`),
    source: (name) => of('source').filter(({ source }) => source === name),
    warnings: () => run.log.lines.filter(({ level }) => level === 'warn'),
  };
}

t.test('nodes are polled as they come, and forgotten as they go', async (t) => {
  const api = await startApiServer(t, { pageSize: 2 });
  const kubelet = await startKubelet(t, { tls: api.ca.server(), token: api.token });
  const node = (name, labels) => nodeObject(name, { port: kubelet.port, labels });
  api.put(node('a'), node('b'), node('serverless', { type: 'virtual-kubelet' }));
  const run = await watch(t, api, { access: 'direct' });
  t.same(run.events('node'), ['ADDED a', 'ADDED b', 'ADDED serverless'], 'over two pages');

  api.put(node('a'), node('c'));
  await run.passUntil('the new node', () => run.last('c', '/metrics') && run.last('b', '/metrics'), 0.001);
  t.match(run.last('c', '/metrics'), { status: 200 }, "with the cluster's CA and token");
  api.remove(node('b'));
  await until('the removal', () => run.events('node').includes('DELETED b'));
  const polled = run.polls('b', '/metrics').length;
  await run.passUntil('two more rounds', () => run.polls('a', '/metrics').length >= 3, 0.5);
  t.equal(run.polls('b', '/metrics').length, polled);
  t.same(
    run.monitor
      .targetIds()
      .map(({ node }) => node)
      .sort(),
    ['a', 'c'],
  );
  t.notOk(run.events('node').includes('MODIFIED a'), 'a heartbeat is no news');

  await run.feed.stop();
  t.equal(run.clock.pendingTimers(), 0);
  await until('connections to close', () => api.openConnections() + kubelet.openConnections() === 0);
});

t.test('from outside the cluster, kubelets are reached through the proxy', async (t) => {
  const api = await startApiServer(t);
  api.put(
    nodeObject('a', { labels: { pool: 'x' } }),
    nodeObject('b'),
    podObject('on-a', 'a'),
    podObject('on-b', 'b'),
  );
  api.intercept = (path, query, response) => path.endsWith('/proxy/metrics') && response.writeHead(403).end();
  const run = await watch(t, api, { nodeSelector: 'pool=x' });
  await run.passUntil('polls', () => run.of('poll').length === 2, 0.001);
  t.match(run.last('a', '/stats/summary'), { status: 200 });
  t.match(run.last('a', '/metrics'), { failure: 'forbidden', detail: /nodes\/proxy/ });
  t.ok(api.requests.some(({ path }) => path === '/api/v1/nodes/a/proxy/stats/summary'));
  t.same(run.events('node'), ['ADDED a']);
  t.same(
    run.of('pod').map(({ foreign }) => foreign),
    [undefined, true],
    'pods elsewhere count only as churn',
  );
});

t.test('addresses are chosen by type, and a moved node is followed', async (t) => {
  const api = await startApiServer(t);
  const [first, second] = [
    await startKubelet(t, { tls: api.ca.server() }),
    await startKubelet(t, { tls: api.ca.server() }),
  ];
  const addresses = [
    { type: 'InternalIP', address: '127.0.0.1' },
    { type: 'Hostname', address: 'localhost' },
  ];
  const odd = nodeObject('odd', { addresses: [{ type: 'Hostname', address: '127.0.0.1/path?' }] });
  api.put(nodeObject('a', { port: first.port, addresses }), odd, odd);
  const run = await watch(t, api, { access: 'direct', addressTypes: ['Hostname', 'InternalIP'] });
  await run.passUntil('a poll', () => first.requests.length > 0, 0.001);
  t.equal(first.requests[0].headers.host, `localhost:${first.port}`);
  api.put(odd, nodeObject('a', { port: second.port }));
  await run.passUntil('a poll at the new address', () => second.requests.length > 0, 0.001);
  t.match(run.warnings(), [{ node: 'odd', message: /no address of type/ }]);
  t.equal(run.warnings().length, 1);
});

t.test('a selector that matches nothing says so', async (t) => {
  const api = await startApiServer(t);
  api.put(nodeObject('a'));
  const run = await watch(t, api, { nodes: ['b'] });
  t.match(run.source('nodes'), [{ problem: { reason: 'no-signal', detail: /No node matches/ } }]);
  api.put(nodeObject('b'));
  await until('the node', () => run.source('nodes').length === 2);
  t.equal(run.source('nodes')[1].problem, undefined);
});

t.test('a watch resumes where it ended, from a bookmark too', async (t) => {
  const api = await startApiServer(t);
  api.put(nodeObject('a'), podObject('one', 'a'));
  const run = await watch(t, api);
  const version = api.bookmark();
  api.endWatches();
  await until('the watches to end', () => api.watching() === 0);
  api.put(podObject('two', 'a'));
  await run.passUntil('the missed pod', () => run.events('pod').length === 2);
  t.same(run.events('pod'), ['ADDED one', 'ADDED two']);
  const asked = api.requests
    .filter(({ path }) => path === '/api/v1/pods')
    .map(({ query }) => query.resourceVersion);
  t.same(asked, [undefined, '3', String(version)], 'with no second list');
  t.equal(run.source('pods').length, 1);
});

t.test('after a 410 the lists are compared, and no kill is lost or counted twice', async (t) => {
  const api = await startApiServer(t, { pageSize: 1 });
  api.put(
    nodeObject('a'),
    nodeObject('b'),
    podObject('early', 'a'),
    podObject('late', 'a'),
    podObject('gone', 'a'),
  );
  const run = await watch(t, api);
  api.put(podObject('early', 'a', { status: killedStatus(run.clock.now() + 1) }));
  await until('the first kill', () => run.events('pod').includes('MODIFIED early'));

  api.dropConnections();
  api.put(podObject('late', 'a', { status: killedStatus(run.clock.now() + 1) }));
  api.remove(podObject('gone', 'a'), nodeObject('b'));
  api.put(podObject('new', 'a'));
  api.compact();
  const refusals = [429, 410];
  api.intercept = (path, query, response) =>
    path === '/api/v1/pods' &&
    query.continue === '2' &&
    refusals.length > 0 &&
    response.writeHead(refusals.shift(), { 'retry-after': '7' }).end();
  await run.passUntil(
    'the new lists',
    () => run.events('pod').includes('DELETED gone') && run.events('node').includes('DELETED b'),
  );

  t.same(
    run
      .events('pod')
      .slice(3)
      .filter((event) => !event.startsWith('MODIFIED')),
    ['ADDED new', 'DELETED gone'],
  );
  t.match(run.of('pod').at(-1).pod, {
    namespace: 'shop',
    uid: 'uid-gone',
    node: 'a',
    workload: { kind: 'Pod', name: 'gone' },
  });
  for (const name of ['early', 'late']) {
    t.equal(run.monitor.state.cluster.pods.get(`shop/${name}`).containers[0].kills.length, 1);
  }
  t.same(
    run.warnings().filter(({ source }) => source === 'nodes'),
    [],
    'a 410 is routine',
  );
});

t.test('Retry-After is obeyed', async (t) => {
  const api = await startApiServer(t);
  api.put(nodeObject('a'));
  const run = await watch(t, api);
  const times = [];
  api.intercept = (path, query, response) =>
    path === '/api/v1/pods' &&
    times.push(run.clock.now()) === 1 &&
    response.writeHead(429, { 'retry-after': '20' }).end();
  api.endWatches();
  await run.passUntil('the second try', () => times.length === 2, 0.2);
  t.ok(times[1] - times[0] >= 20);
  t.same(run.warnings(), []);
});

t.test('while the API server is away for ten minutes, kubelets stay fresh', async (t) => {
  const api = await startApiServer(t);
  const kubelet = await startKubelet(t, { tls: api.ca.server() });
  api.put(nodeObject('a', { port: kubelet.port }), podObject('one', 'a'));
  const run = await watch(t, api, { access: 'direct' });
  await api.stop();
  const back = run.clock.now() + 600;
  await run.passUntil('ten minutes', () => run.clock.now() > back, 1);
  t.ok(run.clock.now() - run.last('a', '/metrics').time < 65);
  t.ok(run.of('poll').every(({ failure }) => !failure));
  t.match(run.source('pods'), [
    { problem: undefined },
    { problem: { reason: 'connection', detail: /refused/ } },
  ]);
  t.match(
    run.report().unknown.find(({ cause }) => cause === 'oom-spike'),
    { reason: 'connection' },
  );
  t.same(
    run
      .warnings()
      .map(({ source }) => source)
      .sort(),
    ['nodes', 'pods'],
    'it is said once',
  );

  api.remove(podObject('one', 'a'));
  await api.start();
  await run.passUntil(
    'recovery',
    () => run.events('pod').includes('DELETED one') && run.source('nodes').length === 3,
    0.2,
  );
  t.same(
    run.source('pods').map(({ problem }) => problem?.reason),
    [undefined, 'connection', undefined],
  );
});

t.test('a watch that goes silent is replaced', async (t) => {
  const api = await startApiServer(t);
  api.put(nodeObject('a'));
  const run = await watch(t, api, { findControllerManagers: false, watchPods: false }, 1);
  await run.passUntil(
    'a second watch',
    () => api.requests.filter(({ query }) => query.watch).length === 2,
    1,
  );
  t.same(run.warnings(), []);
});

t.test('missing rights are named, and a page that is no list deletes nothing', async (t) => {
  const api = await startApiServer(t);
  api.put(nodeObject('a'));
  api.intercept = (path, query, response) => path.endsWith('/pods') && response.writeHead(403).end();
  const run = await watch(t, api);
  t.match(run.source('pods'), [{ problem: { reason: 'forbidden', detail: /"list" and "watch" on pods/ } }]);

  api.intercept = (path, query, response) =>
    query.watch ? response.writeHead(410).end() : response.end('{}');
  api.endWatches();
  await run.passUntil('the bad list', () => run.source('nodes').length > 1);
  t.match(run.source('nodes')[1], { problem: { reason: 'bad-response' } });
  t.same(run.events('node'), ['ADDED a']);
});

t.test('controller-managers', async (t) => {
  const managerPod = (...flags) =>
    podObject('kcm', 'cp', {
      namespace: 'kube-system',
      labels: { component: 'kube-controller-manager' },
      command: ['kube-controller-manager', ...flags],
      status: { podIP: '127.0.0.1' },
    });
  const managers = (run) =>
    run.monitor.targetIds().filter(({ component }) => component === 'controller-manager');

  t.test('on a managed cluster there are none, which is said once', async (t) => {
    const api = await startApiServer(t);
    api.put(nodeObject('a'));
    const run = await watch(t, api);
    await run.pass(120, 60);
    t.match(run.source('controller-managers'), [
      { problem: { reason: 'no-signal', detail: /managed cluster/ } },
    ]);
    t.equal(run.log.lines.filter(({ source }) => source === 'controller-managers').length, 1);
    t.match(
      run.report().unknown.find(({ cause }) => cause === 'churn-leak'),
      { reason: 'no-signal' },
    );
  });

  t.test('one becomes a target only once it has answered', async (t) => {
    const api = await startApiServer(t);
    const manager = await startKubelet(t, { tls: api.ca.server(), routes: { '/metrics': status(403) } });
    const pod = managerPod(`--secure-port=${manager.port}`);
    api.put(pod);
    const run = await watch(t, api, { access: 'direct' });
    t.match(run.source('controller-managers'), [
      { problem: { reason: 'forbidden', detail: /non-resource URL/ } },
    ]);
    t.same(managers(run), []);

    manager.routes['/metrics'] = 'leader_election_master_status{name="kube-controller-manager"} 1\n';
    await run.passUntil('a poll', () => run.last('cp', '/metrics'), 0.5);
    t.match(run.last('cp', '/metrics'), {
      component: 'controller-manager',
      page: { vitals: { leader: true } },
    });
    t.equal(run.source('controller-managers').at(-1).problem, undefined);

    api.remove(pod);
    await until('it to go', () => run.of('target-gone').length === 1);
    t.same(managers(run), []);
  });

  t.test("one under kubeadm, or behind the API server's proxy, is never dialled", async (t) => {
    const { readControllerManager } =
      await import('#src/sources/kubernetes/discover/controller-manager-pod.js');
    const pod = { ...managerPod('--bind-address=127.0.0.1'), status: { podIP: '192.0.2.1' } };
    t.match(readControllerManager(pod, { controllerManagers: {} }).target, /loopback only/);
    t.match(readControllerManager(managerPod(), {}).target, /proxy/);
    t.match(
      readControllerManager({ ...managerPod(), status: { podIP: '::1' } }, { controllerManagers: {} }).target,
      {
        url: 'https://[::1]:10257',
      },
    );
  });
});

t.test('a watch that answers 200 and ends at once is down, until one lasts', async (t) => {
  const bodies = {
    connection: '',
    'bad-response': '<html>Sign in</html>',
    forbidden: JSON.stringify({ kind: 'Status', code: 403 }),
  };
  for (const [reason, body] of Object.entries(bodies)) {
    const api = await startApiServer(t);
    api.put(nodeObject('a'));
    api.intercept = (path, query, response) => query.watch && response.end(body);
    const run = await watch(t, api, { findControllerManagers: false, watchPods: false }, 1);
    const states = () => run.source('nodes').map(({ problem }) => problem?.reason ?? 'up');
    await run.passUntil('six watches', () => api.requests.filter(({ query }) => query.watch).length > 6, 0.2);
    t.strictSame(states(), ['up', reason]);
    api.intercept = undefined;
    await run.passUntil('the recovery', () => states().length > 2, 0.2);
    t.strictSame(states(), ['up', reason, 'up']);
    await run.feed.stop();
  }
});

t.test('a list that never ends, or has no array of items, is a failure and is asked slowly', async (t) => {
  const pages = [
    { metadata: { resourceVersion: '1', continue: 'again' }, items: [] },
    { metadata: { resourceVersion: '1' }, items: 'oops' },
  ];
  for (const page of pages) {
    const api = await startApiServer(t);
    api.intercept = (path, query, response) => response.end(JSON.stringify(page));
    const run = await watch(t, api, { findControllerManagers: false, watchPods: false }, 1);
    t.equal(run.source('nodes')[0].problem.reason, 'bad-response');
    t.ok(api.requests.length <= 2);
    await run.feed.stop();
  }
});
