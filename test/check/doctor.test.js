import t from '#tap';
import { nodeObject, startApiServer } from '../support/api-server.js';
import { selfSigned } from '../support/certificates.js';
import { hang, startKubelet, status } from '../support/kubelet.js';
import { runKubeleak } from '../support/programs.js';

const doctor = (...args) => runKubeleak(['doctor', ...args]);

t.test('a cluster that works passes every step', async (t) => {
  const api = await startApiServer(t);
  api.put(...['a', 'b', 'c', 'd'].map((name) => nodeObject(name)));
  const { status, stdout } = await doctor('--kubeconfig', api.kubeconfig);
  t.equal(status, 0);
  t.match(stdout, /ok +list and watch pods/);
  t.match(stdout, /Trying 3 of 4 nodes/);
  t.match(stdout, /ok +kubelet c: \/stats\/summary +\(1 pod in/);
  t.notMatch(stdout, api.token);
});

t.test('each step that fails comes with its fix', async (t) => {
  const api = await startApiServer(t);
  const unsigned = await startKubelet(t, { tls: selfSigned() });
  const strict = await startKubelet(t, { tls: api.ca.server(), routes: { '/stats/summary': status(403) } });
  api.put(
    nodeObject('a', { port: unsigned.port }),
    nodeObject('b', { port: strict.port }),
    nodeObject('c', { addresses: [] }),
  );
  api.intercept = (path, query, response) =>
    path.endsWith('pods') && query.watch && response.writeHead(403).end();
  const result = await doctor('--kubeconfig', api.kubeconfig, '--access', 'direct');
  t.equal(result.status, 1);
  t.match(result.stdout, /FAILED +list and watch pods\n.*403.*\n +Grant "list" and "watch" on pods/);
  t.match(result.stdout, /FAILED +kubelet a: TLS\n.*self-signed.*\n +Kubelets sign their own certificates/);
  t.match(result.stdout, /FAILED +kubelet b: \/stats\/summary\n.*\n +Grant "get" on nodes\/stats/);
  t.match(result.stdout, /FAILED +kubelet c: address\n +The node has no address/);
  t.match(result.stdout, /4 steps failed/);

  await api.stop();
  t.match(await doctor('--kubeconfig', api.kubeconfig), {
    status: 1,
    stdout: /FAILED +API server\n.*refused/,
  });
});

t.test('with no cluster, it says where it looked', async (t) => {
  t.match(await doctor(), { status: 1, stdout: /FAILED +credentials\n +No cluster was found/ });
});

t.test('a hung path is asked once, and does not keep it from ending', async (t) => {
  const kubelet = await startKubelet(t, { routes: { '/stats/summary': hang } });
  const result = await doctor('--kubelet', `a=${kubelet.url}`, '--timeout', '1s');
  t.match(result, { status: 1, stdout: /FAILED +kubelet a: \/stats\/summary\n.*No whole answer/ });
  t.equal(kubelet.count('/stats/summary'), 1);
});
