// A real etcd, API server (RBAC on) and controller-manager, all on loopback. There is no kubelet or scheduler.
import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeKubeconfig } from './api-server.js';
import { createAuthority } from './certificates.js';
import { freePort, output, run, scratchFolder, start, waitUntil } from './programs.js';

// None of these dials a node, or evicts pods from nodes that send no heartbeat.
const CONTROLLERS = 'job,cronjob,garbagecollector,serviceaccount,ttl-after-finished,deployment,replicaset';

/**
 * Lasts for test `t`. Gives `url`, `etcdUrl`, `ca`, `admin` (a client certificate), `kubeconfig` (an admin's), `kubeconfigFor(user)`, `kubectl(args, input?)`,
 * `helm(args)`, `apply(...objects)`, `stopApiServer()`, `startApiServer()` and `startControllerManager()`.
 */
export async function startControlPlane(t, { ca = createAuthority('test cluster'), hosts } = {}) {
  const folder = scratchFolder();
  const serving = ca.server(hosts);
  const admin = ca.client('admin', ['system:masters']);
  const signingKey = join(folder, 'signing.key');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(signingKey, privateKey.export({ type: 'sec1', format: 'pem' }));
  const tlsFlags = [`--tls-cert-file=${serving.certFile}`, `--tls-private-key-file=${serving.keyFile}`];

  const [store, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const etcd = start(t, 'etcd', [
    `--data-dir=${join(folder, 'etcd')}`,
    `--listen-client-urls=${store}`,
    `--advertise-client-urls=${store}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
    '--unsafe-no-fsync',
    '--log-level=error',
  ]);
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;

  /** A kubeconfig file for `user`, which is a kubeconfig's user entry. */
  const kubeconfigFor = (user) =>
    writeKubeconfig({ server: url, 'certificate-authority': ca.certFile }, user);
  const kubeconfig = kubeconfigFor({ 'client-certificate': admin.certFile, 'client-key': admin.keyFile });
  const env = { KUBECONFIG: kubeconfig };
  const kubectl = (args, input) => output('kubectl', args, { env, input });

  const processes = [etcd];
  /** These hold nothing worth a graceful end, which takes them many seconds. */
  function launch(program, args, options) {
    const running = start(t, program, args, options);
    t.teardown(() => running.stop('SIGKILL'));
    processes.push(running);
    return running;
  }

  async function untilReady(running, name, args) {
    await waitUntil(`${name} to be ready`, async () => {
      if (running.child.exitCode !== null) return true;
      return (await run('kubectl', ['get', ...args], { env })).status === 0;
    });
    if (running.child.exitCode !== null) throw new Error(`${name} ended:\n${running.stderr.slice(-2000)}`);
  }

  let apiServer;
  async function startApiServer() {
    apiServer = launch('kube-apiserver', [
      `--etcd-servers=${store}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      `--secure-port=${port}`,
      ...tlsFlags,
      `--client-ca-file=${ca.certFile}`,
      '--authorization-mode=RBAC',
      '--service-account-issuer=https://kubernetes.invalid',
      `--service-account-key-file=${signingKey}`,
      `--service-account-signing-key-file=${signingKey}`,
      '--service-cluster-ip-range=10.96.0.0/24',
      // Lets a test make a pod before, or without, the controller that makes service accounts.
      '--disable-admission-plugins=ServiceAccount',
    ]);
    await untilReady(apiServer, 'kube-apiserver', ['--raw', '/readyz']);
  }

  /** Resolves to the port of its `/metrics`, which it guards with the API server's RBAC. */
  async function startControllerManager({ ownCertificate = false, flags = [], env } = {}) {
    const securePort = await freePort();
    const args = [
      ...['kubeconfig', 'authentication-kubeconfig', 'authorization-kubeconfig'].map(
        (flag) => `--${flag}=${kubeconfig}`,
      ),
      '--authentication-skip-lookup',
      '--bind-address=127.0.0.1',
      `--secure-port=${securePort}`,
      ...(ownCertificate ? [] : tlsFlags),
      `--controllers=${CONTROLLERS}`,
      `--flex-volume-plugin-dir=${folder}`,
      '--leader-elect-lease-duration=120s',
      '--leader-elect-renew-deadline=100s',
      ...flags,
    ];
    const manager = launch('kube-controller-manager', args, { env });
    await untilReady(manager, 'kube-controller-manager', ['serviceaccount', 'default']);
    return securePort;
  }

  await startApiServer();
  return {
    url,
    etcdUrl: store,
    admin,
    ca,
    kubeconfig,
    kubeconfigFor,
    kubectl,
    processes,
    helm: (args) => output('helm', args, { env }),
    apply: (...items) =>
      kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items })),
    stopApiServer: () => apiServer.stop('SIGKILL'),
    startApiServer,
    startControllerManager,
  };
}
