import t from '#tap';
import { failureOf } from '#src/http/failure.js';
import { explain } from '#src/http/remedy.js';
import { connect } from '#src/sources/kubernetes/access/connect.js';
import { writeKubeconfig } from '../../../support/api-server.js';
import { settingsWith } from '../../../support/feed.js';
import { listen } from '../../../support/kubelet.js';
import { waitUntil } from '../../../support/programs.js';
import { startTunnelProxy } from '../../../support/proxies.js';
import { HOSTS, intermediateAuthority, waysIn } from '../../../support/ways-in.js';

const ca = intermediateAuthority();
const server = await listen(t, (request, response) => response.end('ok'), ca.server(HOSTS));

/** Gives a function that asks once, for the body or else the advice. */
async function reach(t, cluster, env = {}) {
  const kubeconfig = writeKubeconfig(cluster, { token: 'cluster-token' });
  const { url, api, close } = await connect(settingsWith({ cluster: { kubeconfig } }), { env, now: () => 0 });
  t.teardown(close);
  return async (signal = AbortSignal.timeout(20_000)) => {
    try {
      const { body } = await api.get(`${url}/version`, { accept: '*/*', signal });
      return (await body.toArray()).join('');
    } catch (error) {
      return explain(failureOf(error), { server: 'API server', url });
    }
  };
}

for (const { name, cluster, env, via, refusal } of await waysIn(t, ca, server.port)) {
  await t.test(name, async (t) => {
    via?.asked.splice(0);
    const ask = await reach(t, cluster, env);
    t.match(await ask(), refusal ?? /^ok$/);
    if (!refusal) await ask();
    if (via) t.strictSame(via.asked, [new URL(cluster.server).host], 'one tunnel serves every request');
  });
}

await t.test("a proxy's failure is not taken for the server's", async (t) => {
  const proxy = await startTunnelProxy(t);
  const cluster = { server: `https://api.invalid:${server.port}`, 'certificate-authority': ca.certFile };
  const ask = await reach(t, cluster, { HTTPS_PROXY: proxy.url.replace('//', '//me:hunter2@') });
  const lead = `GET ${cluster.server}/: The proxy 127.0.0.1:${proxy.port}`;
  const advice = 'Check HTTPS_PROXY, or add this host to NO_PROXY.';
  proxy.refusal = 403;
  t.equal(await ask(), `${lead} answered 403. ${advice}`);

  proxy.silent = true;
  const patience = new AbortController();
  const asking = ask(patience.signal);
  await waitUntil('the proxy to be asked', () => proxy.asked.length === 2);
  patience.abort();
  await asking;
  await t.resolves(
    waitUntil('no socket to be left on a silent proxy', () => proxy.openConnections() === 0, 5),
  );

  await proxy.stop();
  t.equal(await ask(), `${lead} gave no connection (ECONNREFUSED). ${advice}`);
});
