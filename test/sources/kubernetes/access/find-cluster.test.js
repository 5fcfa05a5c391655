import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import t from '#tap';
import { connect } from '#src/sources/kubernetes/access/connect.js';
import { findCluster } from '#src/sources/kubernetes/access/find-cluster.js';
import { startApiServer, writeKubeconfig } from '../../../support/api-server.js';
import { settingsWith } from '../../../support/feed.js';
import { writeKubeconfigs } from '../../../support/kubeconfigs.js';
import { manualClock } from '../../../support/manual-clock.js';
import { scratchFolder } from '../../../support/programs.js';

const HOME = scratchFolder();
const SERVER = { server: 'https://127.0.0.1:1' };

async function resolve(settings, env = {}) {
  const { url, credentials } = await findCluster(settings, { env: { HOME, ...env }, now: () => 0 });
  return { url, ...credentials, ...(await credentials.secrets()) };
}

t.test('files are merged as kubectl merges them', async (t) => {
  const { ca, client, files } = writeKubeconfigs();
  const env = { KUBECONFIG: files.join(delimiter) };
  const pair = { cert: client.cert.trim(), key: client.key.trim() };
  t.match(await resolve({}, env), {
    url: 'https://127.0.0.1:1003/clusters/c-1',
    ca: ca.cert.trim(),
    serverName: 'localhost',
    ...pair,
  });
  t.match(await resolve({ context: 'home' }, env), {
    url: 'https://127.0.0.1:1001',
    token: 'home-token',
    serverName: undefined,
  });
  t.match(await resolve({ context: 'lax' }, env), { insecureSkipVerify: true, ...pair });
  t.match(
    await resolve({ kubeconfig: files[2], context: 'home' }, env),
    { url: 'https://127.0.0.1:1004' },
    'a named file stands alone',
  );
  await t.rejects(resolve({ context: 'hom' }, env), /no context named "hom". It has: home, mixed, work, lax/);
  await t.rejects(resolve({ kubeconfig: files[1] }), /Cannot read the kubeconfig/);
  await t.rejects(resolve({ kubeconfig: files[0] }), /--context/);
});

t.test('~/.kube/config is the default', async (t) => {
  await t.rejects(resolve({}), /No cluster was found.*--kubelet/);
  const home = scratchFolder();
  mkdirSync(join(home, '.kube'));
  writeFileSync(join(home, '.kube/token'), 'from-file\n');
  writeKubeconfig(SERVER, { token: 'inline', tokenFile: 'token', as: 'viewer' }, join(home, '.kube/config'));
  t.match(await resolve({}, { HOME: home }), {
    token: 'from-file',
    headers: [['Impersonate-User', 'viewer']],
  });
});

t.test('what cannot be honoured is refused by name', async (t) => {
  const refuses = (cluster, user, message) =>
    t.rejects(resolve({ kubeconfig: writeKubeconfig({ ...SERVER, ...cluster }, user) }), message);
  await refuses({ 'proxy-url': 'ftp://127.0.0.1:1' }, {}, /proxy-url must be/);
  await refuses({}, { 'auth-provider': { name: 'oidc' } }, /auth-provider/);
  await refuses({}, { username: 'a', password: 'b' }, /password/);
  await refuses({}, { as: 'a', 'as-groups': ['b', 'c'] }, /several groups/);
  await refuses({ 'insecure-skip-tls-verify': true, 'certificate-authority': 'ca' }, {}, /Remove one/);
  await refuses({ server: '' }, {}, /no valid server/);

  const kubeconfig = join(scratchFolder(), 'config');
  writeFileSync(kubeconfig, 'users:\n- user: {token: secret]\n');
  const error = await resolve({ kubeconfig }).catch((thrown) => thrown);
  t.match(error.message, /config:2: .*not valid YAML/);
  t.notMatch(error.message, /secret/);
});

t.test("in a pod, the service account's token is read anew as it rotates", async (t) => {
  const api = await startApiServer(t);
  const serviceAccountFolder = scratchFolder();
  const clock = manualClock();
  const env = { HOME, KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(api.port) };
  const surroundings = { env, now: clock.now, serviceAccountFolder };
  await t.rejects(connect(settingsWith(), surroundings), /automountServiceAccountToken/);
  writeFileSync(join(serviceAccountFolder, 'ca.crt'), api.ca.cert);
  writeFileSync(join(serviceAccountFolder, 'token'), api.token);
  const connection = await connect(settingsWith(), surroundings);
  t.ok(connection.direct, 'kubelets are reached directly');

  writeFileSync(join(serviceAccountFolder, 'token'), (api.token = 'rotated'));
  clock.advance(61);
  await connection.api.get(`${connection.url}/api/v1/nodes?limit=1`, {
    accept: '*/*',
    signal: new AbortController().signal,
  });
  t.same(
    api.requests.map(({ headers }) => headers.authorization),
    ['Bearer rotated'],
  );
  connection.close();

  const overIpv6 = await findCluster(
    {},
    { ...surroundings, env: { ...env, KUBERNETES_SERVICE_HOST: '::1' } },
  );
  t.equal(overIpv6.url, `https://[::1]:${api.port}`);
});

t.test('credential plugins', async (t) => {
  const apiVersion = 'client.authentication.k8s.io/v1';
  async function plugin(script, exec = {}) {
    const user = {
      exec: {
        apiVersion,
        command: './plugin',
        args: ['a b'],
        env: [{ name: 'PROFILE', value: 'x' }],
        ...exec,
      },
    };
    const kubeconfig = writeKubeconfig(SERVER, user);
    const runsFile = join(dirname(kubeconfig), 'runs');
    writeFileSync(
      join(dirname(kubeconfig), 'plugin'),
      `#!/bin/sh\necho "$1|$PROFILE|$KUBERNETES_EXEC_INFO" >> ${runsFile}\n${script}\n`,
      { mode: 0o755 },
    );
    const clock = manualClock();
    const { credentials } = await findCluster({ kubeconfig }, { env: {}, now: clock.now });
    return {
      clock,
      secrets: credentials.secrets,
      runs: () => readFileSync(runsFile, 'utf8').trim().split('\n'),
    };
  }

  t.test('one is run once for many requests, and again on expiry or a refusal', async (t) => {
    const status = { token: 'issued', expirationTimestamp: new Date(Date.now() + 900_000).toISOString() };
    const { clock, secrets, runs } = await plugin(`echo '${JSON.stringify({ apiVersion, status })}'`, {
      provideClusterInfo: true,
    });
    const [first] = await Promise.all([secrets(), secrets()]);
    t.equal(first.token, 'issued');
    const [argument, profile, info] = runs()[0].split('|');
    t.same([argument, profile], ['a b', 'x']);
    t.same(JSON.parse(info), {
      kind: 'ExecCredential',
      apiVersion,
      spec: { interactive: false, cluster: SERVER },
    });
    clock.advance(600);
    await secrets();
    t.equal(runs().length, 1);
    clock.advance(300);
    await secrets();
    t.equal(runs().length, 2);
    await Promise.all([secrets(first), secrets(first), secrets(first)]);
    t.equal(runs().length, 3);
  });

  t.test('one that keeps failing is run less and less often', async (t) => {
    const { clock, secrets, runs } = await plugin('exit 1');
    for (let second = 0; second < 180; second++) {
      await secrets().catch(() => clock.advance(1));
    }
    t.equal(runs().length, 6, 'after 0, 5, 15, 35, 75 and 135 seconds');
  });

  t.test('one that fails says how, without its output', async (t) => {
    await t.rejects((await plugin('exit 3')).secrets(), /ended with 3. Log in again/);
    await t.rejects(
      (await plugin('echo secret')).secrets(),
      /printed no ExecCredential with a token or a certificate.$/,
    );
    await t.rejects(
      (await plugin('', { command: './absent', installHint: 'Install\nit.' })).secrets(),
      /ENOENT.*Install it/,
    );
    await t.rejects((await plugin('', { interactiveMode: 'Always' })).secrets(), /needs a terminal/);
  });
});
