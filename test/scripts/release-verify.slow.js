// The assertions of a release's trial, on the real exporter with a stand-in kubelet and a stand-in Grafana.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import t from '#tap';
import { listen, startKubelet, status } from '../support/kubelet.js';
import { freePort, ROOT, run, scratchFolder, startKubeleak, waitUntil } from '../support/programs.js';

const DASHBOARDS = join(ROOT, 'dashboards');

t.setTimeout(180_000);

/** The URL of an exporter that has polled both pages of a kubelet, whatever came of it. */
async function startExporter(t, routes) {
  const kubelet = await startKubelet(t, { routes });
  const address = `127.0.0.1:${await freePort()}`;
  startKubeleak(t, ['serve', `--kubelet=worker-1=${kubelet.url}`, `--listen=${address}`, '--interval=1s']);
  await waitUntil('two polls', () => kubelet.count('/metrics') > 1 && kubelet.count('/stats/summary') > 1);
  return `http://${address}`;
}

/** Grafana's dashboard API. `store` gives what it keeps of a dashboard, or nothing to refuse it. */
async function startGrafana(t, store = (dashboard) => dashboard) {
  const dashboards = new Map();
  async function answer(request) {
    if (request.url === '/api/health') return [200, { database: 'ok' }];
    if (request.headers.authorization !== `Basic ${btoa('admin:admin')}`) return [401, {}];
    if (request.method === 'POST' && request.url === '/api/dashboards/db') {
      const dashboard = store((await json(request)).dashboard);
      if (!dashboard) return [400, { message: 'Invalid dashboard' }];
      dashboards.set(dashboard.uid, dashboard);
      return [200, { status: 'success', uid: dashboard.uid }];
    }
    const dashboard = dashboards.get(request.url.replace('/api/dashboards/uid/', ''));
    return dashboard ? [200, { dashboard }] : [404, {}];
  }
  const { url } = await listen(t, async (request, response) => {
    const [code, body] = await answer(request);
    response.writeHead(code).end(JSON.stringify(body));
  });
  return { url, dashboards };
}

const verify = (exporter, grafana, { folder = DASHBOARDS, seconds = '60' } = {}) =>
  run(process.execPath, [join(ROOT, 'scripts/release-verify.js'), exporter, grafana.url, folder, seconds]);

t.test('with a kubelet that is read', async (t) => {
  const exporter = await startExporter(t);

  const grafana = await startGrafana(t);
  t.match(await verify(exporter, grafana), { status: 0 }, 'it passes');
  t.equal(grafana.dashboards.size, readdirSync(DASHBOARDS).length, 'with every dashboard sent');

  const refusing = await startGrafana(t, (dashboard) => dashboard.uid !== 'kubeleak-node' && dashboard);
  t.match(await verify(exporter, refusing), {
    status: 1,
    stderr: /Grafana refused kubeleak-node\.json.* 400: .*Invalid dashboard/,
  });

  const losing = await startGrafana(t, (dashboard) => ({ ...dashboard, panels: [] }));
  t.match(await verify(exporter, losing), { status: 1, stderr: /Grafana kept 0 of the \d+ panels/ });

  t.match(await verify(exporter, grafana, { folder: scratchFolder() }), {
    status: 1,
    stderr: /holds no dashboard/,
  });
});

for (const [what, routes, stderr] of [
  ['forbids its metrics', { '/metrics': status(403) }, /not read: .*path="\/metrics".* 0/],
  ['fails its stats', { '/stats/summary': status(500) }, /not read: .*path="\/stats\/summary".* 0/],
  ['does not state its memory', { '/metrics': 'go_goroutines 160\n' }, /no kubeleak_target_resident_memory/],
]) {
  t.test(`it fails on a kubelet that ${what}`, async (t) => {
    const exporter = await startExporter(t, routes);
    t.match(await verify(exporter, await startGrafana(t), { seconds: '0' }), { status: 1, stderr });
  });
}
