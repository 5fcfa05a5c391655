// An exporter comes back after 70 hours. A real Prometheus holds the simulated leaks that began while it was away.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { loadSettings } from '#src/config/load.js';
import { censusOf } from '#src/formats/census.js';
import { parseSummary } from '#src/formats/summary.js';
import { findHoles } from '#src/history/holes.js';
import { HOUR, MiB, MINUTE } from '#src/model/units.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { openState } from '#src/serve/state.js';
import { startKubelet } from '../support/kubelet.js';
import { scratchFolder, startKubeleak, startPrometheus, waitUntil } from '../support/programs.js';
import { named, prometheusData, seriesFile, seriesLines } from '../support/stores.js';

const now = Math.floor(Date.now() / 1000 / MINUTE) * MINUTE;
const [born, stopped] = [now - 76 * HOUR, now - 70 * HOUR];
/** The kubelet was restarted in the hole, as only Prometheus can tell. */
const STARTS = [born, stopped + 4 * HOUR, stopped + 8 * HOUR];

const leaking = (mebibytes) => (time) =>
  Math.round((mebibytes + (6 * Math.max(0, time - STARTS[2])) / HOUR + 3 * Math.abs(Math.sin(time))) * MiB);
const [resident, rss] = [leaking(120), leaking(200)];
const startAt = (time) => STARTS.findLast((start) => start <= time);

function* stored() {
  const lines = seriesLines.bind(null, { from: born, until: now + 1, step: 2 * MINUTE });
  const kubelet = { job: 'kubelet', metrics_path: '/metrics', instance: 'a:10250', node: 'a' };
  yield lines('up', kubelet, 1);
  yield lines('process_resident_memory_bytes', kubelet, resident);
  yield lines('process_start_time_seconds', kubelet, startAt);
  const container = {
    ...kubelet,
    metrics_path: '/metrics/cadvisor',
    namespace: 'shop',
    pod: 'cart',
    container: 'app',
    id: '/cart',
  };
  yield lines('container_memory_rss', container, rss);
  yield lines('container_start_time_seconds', container, born);
}

const pageAt = (time) =>
  `process_resident_memory_bytes ${resident(time)}\nprocess_start_time_seconds ${startAt(time)}\n`;
const summaryAt = (time) => ({
  node: { nodeName: 'a' },
  pods: [
    {
      podRef: { namespace: 'shop', name: 'cart', uid: 'cart' },
      containers: [
        {
          name: 'app',
          startTime: new Date(born * 1000).toISOString(),
          memory: { rssBytes: rss(time), workingSetBytes: rss(time) },
        },
      ],
    },
  ],
});

/** Leaves the checkpoint of an exporter that polled from `born` until `stopped`. */
async function runBefore(settings) {
  const monitor = createMonitor(settings);
  for (let time = born; time < stopped; time += MINUTE) {
    const poll = { kind: 'poll', time, node: 'a', component: 'kubelet', seconds: 0.1, status: 200 };
    monitor.ingest({ ...poll, path: '/metrics', page: censusOf(Buffer.from(pageAt(time))) });
    monitor.ingest({ ...poll, path: '/stats/summary', summary: parseSummary(summaryAt(time)) });
  }
  await (await openState(settings, console)).keep(monitor.state)();
}

t.test('the hours in which it was away are filled in, once, and their leaks named', async (t) => {
  const prometheus = await startPrometheus(t, { dataFolder: await prometheusData(seriesFile(stored())) });
  const routes = {
    '/metrics': (_, response) => response.end(pageAt(Date.now() / 1000)),
    '/stats/summary': (_, response) => response.end(JSON.stringify(summaryAt(Date.now() / 1000))),
  };
  const stateDir = scratchFolder();
  const config = join(stateDir, 'config.yaml');
  const kubelets = [{ name: 'a', url: (await startKubelet(t, { routes })).url }];
  writeFileSync(config, JSON.stringify({ interval: '1s', timeout: '2s', stateDir, kubelets }));
  const settings = await loadSettings({ config });
  await runBefore(settings);

  const exporter = startKubeleak(t, [
    'serve',
    '--listen=127.0.0.1:0',
    '--config',
    config,
    '--prometheus',
    prometheus.url,
  ]);
  const [, url] = await waitUntil('the address', () => /"url":"(.*?)"/.exec(exporter.stderr), 60);
  await waitUntil('the fill', () => /the history from Prometheus|not filled/.test(exporter.stderr), 120);
  const findings = async () => named((await (await fetch(`${url}/api/v1/report`)).json()).findings);
  await waitUntil('two findings', async () => (await findings()).length >= 2, 20).catch(() => {});
  t.strictSame(await findings(), ['container-leak cart', 'unexplained-growth a'], exporter.stderr);
  await exporter.stop();

  const { cluster } = await (await openState(settings, { info() {} })).restore();
  const [kubelet] = cluster.targets.values();
  t.strictSame(kubelet.starts.times.map(Math.round), STARTS, 'with the restarts');
  t.strictSame(
    findHoles(cluster, now, 0).filter(({ until }) => until > stopped),
    [],
    'so the next start does not ask again',
  );
});
