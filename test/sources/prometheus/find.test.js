import t from '#tap';
import { writeKubeconfig } from '../../support/api-server.js';
import { checkPaths } from '../../support/check.js';
import { listen } from '../../support/kubelet.js';

const service = (id, labels, ports, clusterIP) => {
  const [namespace, name] = id.split('/');
  return {
    metadata: { namespace, name, labels },
    spec: { clusterIP, ports: Object.entries(ports).map(([use, port]) => ({ name: use, port })) },
  };
};
const STACK = [
  service(
    'monitoring/stack-prometheus',
    { app: 'kube-prometheus-stack-prometheus' },
    { 'reloader-web': 8080, 'http-web': 9090 },
  ),
  service('monitoring/prometheus-operated', { 'operated-prometheus': 'true' }, { 'http-web': 9090 }, 'None'),
  service('monitoring/stack-operator', { app: 'kube-prometheus-stack-operator' }, { https: 443 }),
  service('monitoring/old-alertmanager', { app: 'prometheus', component: 'alertmanager' }, { http: 80 }),
];
const VICTORIA = service('vm/select', { 'app.kubernetes.io/name': 'vmselect' }, { http: 8481 });

/** Looks back through a stand-in API server, whose stores each hold one kubelet and the job `shop`. */
async function lookBack(t, items, flags) {
  const queried = new Set();
  const { url } = await listen(t, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://x');
    if (request.headers.authorization !== 'Bearer cluster-token') return response.writeHead(401).end();
    if (pathname === '/api/v1/services')
      return response.end(JSON.stringify({ metadata: { resourceVersion: '1' }, items }));
    queried.add(pathname.replace(/\/api\/v1\/query(_range)?$/, ''));
    const isUp = /^max by .* \(up\{job=(~"kubelet\|kubernetes-nodes|"shop")/.test(searchParams.get('query'));
    const result = isUp
      ? [{ metric: { node: 'a', instance: 'b' }, values: [[Number(searchParams.get('start')), '1']] }]
      : [];
    response.end(JSON.stringify({ status: 'success', data: { result } }));
  });
  const said = t.capture(console, 'error');
  const kubeconfig = writeKubeconfig({ server: url }, { token: 'cluster-token' });
  const outcome = await checkPaths([], {
    prometheus: 'auto',
    since: '5m',
    kubeconfig,
    allowTokenOverHttp: true,
    ...flags,
  });
  return { ...outcome, queried: [...queried], said: said().map(({ args }) => args[0]) };
}

t.test("the stack's Prometheus is chosen, named, and queried through the API server", async (t) => {
  t.match(await lookBack(t, STACK), {
    queried: { length: 1, 0: '/api/v1/namespaces/monitoring/services/stack-prometheus:9090/proxy' },
    said: [/Prometheus at the Service monitoring\/stack-prometheus/],
    sources: [/1 kubelet/],
  });
});

t.test('several are listed, and one can be chosen', async (t) => {
  await t.rejects(
    lookBack(t, [...STACK, VICTORIA]),
    /auto:monitoring\/stack-prometheus .*\n.*auto:vm\/select {2}\(VictoriaMetrics\)$/,
  );
  t.strictSame((await lookBack(t, [...STACK, VICTORIA], { prometheus: 'auto:vm/select' })).queried, [
    '/api/v1/namespaces/vm/services/select:8481/proxy/select/0/prometheus',
  ]);
});

t.test('with none, it says what it saw', async (t) => {
  await t.rejects(lookBack(t, STACK.slice(2)), /2 Services, none has the labels.*monitoring\/stack-operator/);
});

t.test('--job adds a job, and one that is missing is no pass', async (t) => {
  t.match(await lookBack(t, STACK, { job: ['shop', 'shpo'] }), {
    sources: [/1 kubelet and 1 process/],
    unread: [{ name: 'the job shpo' }],
    status: 3,
  });
});
