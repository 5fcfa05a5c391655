import t from '#tap';
import { startExporter } from '#src/serve/exporter.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { nodeObject, startApiServer } from '../support/api-server.js';
import { recordingLog, settingsWith, until } from '../support/feed.js';
import { startKubelet } from '../support/kubelet.js';
import { fileWith } from '../support/pages.js';

async function serve(t, changes) {
  const settings = settingsWith({ interval: 0.05, ...changes, server: { port: 0, ...changes.server } });
  const log = recordingLog();
  const exporter = await startExporter(settings, createMonitor(settings), log);
  t.teardown(() => exporter.stop());
  const logged = (pattern) => log.lines.findLast(({ message }) => pattern.test(message));
  /** Resolves to why the reload was not taken. */
  async function reload(next) {
    log.lines.length = 0;
    exporter.reload({ ...settings, ...next });
    await until('an outcome', () => logged(/old settings stay|Reloaded/));
    return logged(/old settings stay/)?.problem;
  }
  return { url: exporter.url, settings, reload, logged };
}

t.test('no reload drops the token, or turns from listed targets to a cluster', async (t) => {
  const [kubelet, api] = [await startKubelet(t), await startApiServer(t)];
  const { url, settings, reload } = await serve(t, {
    kubelets: [{ name: 'a', url: kubelet.url }],
    server: { tokenFile: fileWith('secret') },
    cluster: { kubeconfig: api.kubeconfig },
  });
  t.match(await reload({ server: { ...settings.server, tokenFile: undefined } }), /server.tokenFile/);
  t.equal((await fetch(`${url}/metrics`)).status, 401);
  t.match(await reload({ kubelets: [] }), /lists no target/);
  t.strictSame(api.requests, []);
});

t.test('a reload while the API server is away stops no poll, and is taken when it is back', async (t) => {
  const [api, other] = [await startApiServer(t), await startApiServer(t)];
  const kubelet = await startKubelet(t, { tls: api.ca.server() });
  api.put(nodeObject('a', { port: kubelet.port }));
  const { settings, reload, logged } = await serve(t, {
    cluster: { kubeconfig: api.kubeconfig, access: 'direct' },
  });
  async function morePolls() {
    const before = kubelet.count('/metrics');
    await until('more polls', () => kubelet.count('/metrics') > before + 2);
  }
  await morePolls();
  t.match(
    await reload({ cluster: { ...settings.cluster, kubeconfig: other.kubeconfig } }),
    /another cluster/,
  );

  api.intercept = (path, query, response) => response.writeHead(503).end();
  t.match(await reload({ timeout: 20 }), /503/);
  await morePolls();
  api.intercept = undefined;
  await until('the reload', () => logged(/Reloaded/));
  await morePolls();
});
