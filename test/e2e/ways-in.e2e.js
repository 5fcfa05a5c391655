// Wherever the real kubectl reaches the real API server, kubeleak does, and nowhere else.
import t from '#tap';
import { failureOf } from '#src/http/failure.js';
import { connect } from '#src/sources/kubernetes/access/connect.js';
import { nodeObject, podObject, writeKubeconfig } from '../support/api-server.js';
import { selfSigned } from '../support/certificates.js';
import { startControlPlane } from '../support/control-plane.js';
import { settingsWith } from '../support/feed.js';
import { startKubelet } from '../support/kubelet.js';
import { run, runKubeleak } from '../support/programs.js';
import { HOSTS, intermediateAuthority, waysIn } from '../support/ways-in.js';

const NO_PROXIES = { HTTPS_PROXY: '', https_proxy: '', NO_PROXY: '', no_proxy: '' };

t.setTimeout(300_000);
const ca = intermediateAuthority();
const plane = await startControlPlane(t, { ca, hosts: HOSTS });
await plane.kubectl(['create', 'serviceaccount', 'watcher']);
await plane.kubectl([
  'create',
  'clusterrolebinding',
  'watcher',
  '--clusterrole=cluster-admin',
  '--serviceaccount=default:watcher',
]);
const token = (await plane.kubectl(['create', 'token', 'watcher'])).trim();

async function kubeleakConnects(kubeconfig, env) {
  const { url, api, close } = await connect(settingsWith({ cluster: { kubeconfig } }), { env, now: () => 0 });
  try {
    const { body } = await api.get(`${url}/api/v1/nodes`, {
      accept: '*/*',
      signal: AbortSignal.timeout(20_000),
    });
    return JSON.parse(Buffer.concat(await body.toArray())).kind;
  } catch (error) {
    return failureOf(error).message;
  } finally {
    close();
  }
}

for (const { name, cluster, env = {}, via, refusal } of await waysIn(t, ca, new URL(plane.url).port)) {
  await t.test(name, async (t) => {
    const kubeconfig = writeKubeconfig(cluster, { token });
    via?.asked.splice(0);
    const kubectl = await run('kubectl', ['get', '--raw', '/api/v1/nodes'], {
      env: { ...NO_PROXIES, ...env, KUBECONFIG: kubeconfig },
    });
    t.equal(kubectl.status, refusal ? 1 : 0, `kubectl ${kubectl.stderr}`);
    const kubectlAsked = via?.asked.splice(0);
    t.match(await kubeleakConnects(kubeconfig, env), refusal ?? /^NodeList$/);
    t.strictSame(via?.asked, kubectlAsked, 'both ask the same proxy for the same host');
  });
}

await t.test("a controller-manager's throw-away certificate is accepted alone", async (t) => {
  const port = await plane.startControllerManager({ ownCertificate: true });
  const kubelet = await startKubelet(t, { tls: selfSigned() });
  const { metadata, spec } = podObject('manager', 'worker-1', {
    namespace: 'kube-system',
    labels: { component: 'kube-controller-manager' },
    command: ['kube-controller-manager', `--secure-port=${port}`],
  });
  await plane.apply(
    { apiVersion: 'v1', kind: 'Node', ...nodeObject('worker-1', { port: kubelet.port }) },
    { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, uid: undefined }, spec },
  );
  await plane.kubectl([
    'patch',
    'pod/manager',
    '-n',
    'kube-system',
    '--subresource=status',
    '-p',
    '{"status":{"podIP":"127.0.0.1"}}',
  ]);
  const discovered = ['--kubeconfig', plane.kubeconfigFor({ token }), '--access', 'direct'];
  const doctor = async (...flags) => (await runKubeleak(['doctor', ...flags])).stdout.replace(/\s+/g, ' ');

  t.match(await doctor(...discovered), /Accept that with --insecure-controller-manager/);
  const accepted = await doctor(...discovered, '--insecure-controller-manager');
  t.notMatch(accepted, /--insecure-controller-manager/);
  t.match(accepted, /ok controller-manager worker-1: \/metrics \([\d,]+ series/);
  t.match(accepted, /self-signed.*Kubelets sign their own/);
  t.strictSame(kubelet.requests, [], 'the unverified kubelet was sent no token');
});
