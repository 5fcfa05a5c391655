import t from '#tap';
import { nodeObject, podObject, startApiServer } from '../../../support/api-server.js';
import { runFeed } from '../../../support/feed.js';
import { startKubelet } from '../../../support/kubelet.js';

const PAGE = 'apiserver_storage_objects{resource="pods"} 40\n';
const slice = (port, addresses, name = 'kubernetes') => ({
  metadata: { name, namespace: 'default', labels: {} },
  ports: [{ port }],
  endpoints: addresses.map((address) => ({ addresses: [address] })),
});

async function watch(t, hosts) {
  const api = await startApiServer(t);
  const replica = await startKubelet(t, {
    tls: api.ca.server(hosts),
    token: api.token,
    routes: { '/metrics': PAGE },
  });
  const staticPod = {
    namespace: 'kube-system',
    labels: { component: 'kube-apiserver' },
    status: { podIP: '127.0.0.1' },
  };
  api.put(nodeObject('cp'), podObject('kube-apiserver-cp', 'cp', staticPod));
  api.put(slice(replica.port, ['127.0.0.1']), slice(api.port, ['127.0.0.1'], 'other'));
  const cluster = {
    kubeconfig: api.kubeconfig,
    watchPods: false,
    apiServers: { enabled: true, interval: 120 },
  };
  const run = await runFeed(t, {}, { cluster });
  const polls = () => run.snapshots.filter(({ kind, target }) => kind === 'poll' && target);
  await run.passUntil('a poll', () => polls().length > 0, 0.001);
  const replicas = () => run.monitor.targetIds().filter(({ target }) => target);
  return { api, replica, run, polls, replicas };
}

t.test('a replica is polled slowly on its own address, and outlives a short absence', async (t) => {
  const { api, replica, run, polls, replicas } = await watch(t, ['kubernetes.default.svc']);
  const id = { node: 'cp', component: 'apiserver', target: `apiserver/127.0.0.1:${replica.port}` };
  t.strictSame(replicas(), [id]);
  t.equal(polls()[0].page.vitals.storedObjects, 40);
  await run.passUntil('another poll', () => polls().length > 1, 1);
  t.ok(polls()[1].time - polls()[0].time > 100);

  api.put(slice(replica.port, []));
  await run.pass(300, 100);
  t.strictSame(replicas(), [id], 'it may only be restarting');
  await run.passUntil('it to go', () => replicas().length === 0, 30);
});

t.test("an address without the API server's certificate never gets the token", async (t) => {
  const { replica, polls } = await watch(t, ['127.0.0.1']);
  t.equal(polls()[0].failure, 'tls');
  t.strictSame(replica.requests, []);
});
