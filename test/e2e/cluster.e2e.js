// The chart is installed in a real control plane, and kubeleak runs with the token of its service account.
// The kubelets are stand-ins on loopback that serve real dumps.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { systemClock } from '#src/system/clock.js';
import { killedStatus, nodeObject, podObject } from '../support/api-server.js';
import { startControlPlane } from '../support/control-plane.js';
import { runFeed } from '../support/feed.js';
import { startKubelet } from '../support/kubelet.js';
import { dataPath, freePort, ROOT, run, runKubeleak, startKubeleak, waitUntil } from '../support/programs.js';

const routes = {
  '/metrics': readFileSync(dataPath('public/kubelet-metrics/kubelet-1.21.2-eks.txt')),
  '/stats/summary': readFileSync(dataPath('public/stats-summary/minikube-1.35.json')),
};

t.setTimeout(400_000);

t.test('a whole cluster, after one helm install', { timeout: 400_000 }, async (t) => {
  const plane = await startControlPlane(t);
  const { kubectl, apply } = plane;
  const crds = ['prometheusrules', 'servicemonitors'].map(
    (name) => `--filename=${dataPath(`crds/monitoring.coreos.com_${name}.yaml`)}`,
  );
  await kubectl(['create', ...crds]);
  await kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  const values =
    'image.repository=example.invalid/kubeleak,serviceMonitor.enabled=true,prometheusRule.enabled=true';
  await plane.helm([
    'install',
    'kubeleak',
    join(ROOT, 'deploy/kubeleak'),
    '-n',
    'monitoring',
    '--create-namespace',
    '--set',
    values,
  ]);
  const token = (await kubectl(['create', 'token', 'kubeleak', '-n', 'monitoring'])).trim();
  const kubeconfig = plane.kubeconfigFor({ token });
  const managerPort = await plane.startControllerManager();

  async function addNode(name) {
    const kubelet = await startKubelet(t, { tls: plane.ca.server(), token, routes });
    await apply({ apiVersion: 'v1', kind: 'Node', ...nodeObject(name, { port: kubelet.port }) });
    return kubelet;
  }
  async function addPod(name, options) {
    const { metadata, spec } = podObject(name, 'worker-1', options);
    await apply({ apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, uid: undefined }, spec });
    const patch = JSON.stringify({ status: options.status });
    await kubectl([
      'patch',
      'pod',
      name,
      '-n',
      metadata.namespace,
      '--subresource=status',
      '--type=merge',
      '-p',
      patch,
    ]);
  }
  const killPod = (name) =>
    addPod(name, { namespace: 'default', status: killedStatus(Date.now() / 1000 + 1) });

  const first = await addNode('worker-1');
  await addPod('kube-controller-manager', {
    namespace: 'kube-system',
    labels: { component: 'kube-controller-manager' },
    command: ['kube-controller-manager', `--secure-port=${managerPort}`],
    status: { podIP: '127.0.0.1' },
  });

  const listen = `127.0.0.1:${await freePort()}`;
  const access = ['--kubeconfig', kubeconfig, '--access', 'direct'];
  const kubeleak = startKubeleak(t, ['serve', ...access, '--interval', '1s', '--listen', listen]);
  // Churn shows from outside only once it leaks, so a second feed with the same token looks at it from inside.
  const observer = await runFeed(
    t,
    {},
    { interval: 3600, cluster: { kubeconfig, access: 'direct' } },
    { clock: systemClock },
  );
  const deletions = () =>
    observer.snapshots
      .filter(({ pod, type }) => pod && type === 'DELETED')
      .map(({ pod }) => `${pod.workload.kind}/${pod.workload.name}`);
  const get = (path) => fetch(`http://${listen}${path}`);
  /** The value of the sample line that holds all of `parts`. */
  async function sample(name, ...parts) {
    const lines = (await (await get('/metrics')).text()).split('\n');
    const line = lines.find(
      (each) => each.split(/[{ ]/)[0] === name && parts.every((part) => each.includes(part)),
    );
    return line && Number(line.split(' ').at(-1));
  }
  const kubeletSeries = (node) =>
    sample('kubeleak_series', `node="${node}"`, 'component="kubelet"', 'path="/metrics"');
  async function killedPods() {
    const { findings } = await (await get('/api/v1/report')).json();
    return findings
      .filter(({ cause }) => cause === 'oom-spike')
      .map(({ subject }) => subject.pod)
      .sort();
  }

  await t.test('the token has the rights that kubeleak needs, and no more', async (t) => {
    const may = async (...args) =>
      (await run('kubectl', ['auth', 'can-i', ...args], { env: { KUBECONFIG: kubeconfig } })).stdout.trim();
    t.equal(await may('get', 'nodes', '--subresource=metrics'), 'yes');
    t.equal(await may('get', 'nodes', '--subresource=stats'), 'yes');
    t.equal(await may('get', 'nodes', '--subresource=proxy'), 'no');
    t.equal(await may('list', 'secrets', '--all-namespaces'), 'no');
    t.match(await runKubeleak(['doctor', ...access]), {
      status: 0,
      stdout: /ok +controller-manager worker-1: \/metrics/,
    });
    t.match(await runKubeleak(['doctor', '--kubeconfig', kubeconfig]), {
      status: 1,
      stdout: /Grant "get" on nodes\/proxy/,
    });
  });

  await t.test('kubelets and the real controller-manager are found and read', async (t) => {
    t.equal(await waitUntil('the kubelet', () => kubeletSeries('worker-1')), 1653);
    const series = await waitUntil('the controller-manager', () =>
      sample('kubeleak_series', 'component="controller-manager"'),
    );
    t.ok(series > 100, `its page has ${series} series`);
    t.equal(await sample('kubeleak_target_leader', 'node="worker-1"'), 1);
  });

  await t.test('a node is polled when it joins, and leaves no series behind', async (t) => {
    const second = await addNode('worker-2');
    t.equal(await waitUntil('the new node', () => kubeletSeries('worker-2')), 1653);
    await kubectl(['delete', 'node', 'worker-2']);
    await waitUntil(
      'its series to go',
      async () => !(await (await get('/metrics')).text()).includes('worker-2'),
    );
    const [asked, others] = [second.requests.length, first.requests.length];
    await waitUntil('more rounds', () => first.requests.length > others + 4);
    t.equal(second.requests.length, asked);
  });

  await t.test('the pods of real Jobs are counted as they are deleted', async (t) => {
    const template = {
      spec: { restartPolicy: 'Never', containers: [{ name: 'work', image: 'example.invalid/work' }] },
    };
    const job = (name) => ({
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name },
      spec: { parallelism: 4, template },
    });
    await apply(job('a'), job('b'), job('c'));
    await waitUntil(
      'their pods',
      async () => (await kubectl(['get', 'pods', '-o', 'name'])).trim().split('\n').length === 12,
    );
    await kubectl(['delete', 'jobs', '--all']);
    await waitUntil('the deletions', () => deletions().length >= 12);
    t.same(
      deletions().sort(),
      ['Job/a', 'Job/b', 'Job/c'].flatMap((owner) => Array(4).fill(owner)),
    );
  });

  await t.test('an OOM kill is reported, before and after a restart of the API server', async (t) => {
    await killPod('before');
    await waitUntil('the kill', async () => (await killedPods()).length > 0);

    await plane.stopApiServer();
    await waitUntil(
      'the outage to show',
      async () => (await sample('kubeleak_source_up', 'source="pods"')) === 0,
    );
    const polled = first.requests.length;
    await waitUntil('polls to go on', () => first.requests.length > polled + 2);
    t.same(await killedPods(), ['before'], 'the finding is held');

    await plane.startApiServer();
    await killPod('after');
    await waitUntil('the second kill', async () => (await killedPods()).length > 1, 90);
    t.same(await killedPods(), ['after', 'before']);
    await waitUntil('the observer', () => observer.snapshots.some(({ pod }) => pod?.name === 'after'));
    t.equal(deletions().length, 12, 'nothing is counted again');
  });

  await t.test('it ends cleanly, and never showed its token', async (t) => {
    const { status, stdout, stderr } = await kubeleak.stop();
    t.equal(status, 0);
    t.notMatch(stdout + stderr, token);
    t.equal(
      stderr.split('\n').filter((line) => /"source":"pods".*"failure":"connection"/.test(line)).length,
      1,
    );
  });
});
