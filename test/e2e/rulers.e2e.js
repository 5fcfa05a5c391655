// "One fault, one alert" on rulers that run the groups at their own times. The page that they scrape is written here.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from '#tap';
import { ALERTS } from '#src/alerting/alerts/catalogue.js';
import { DAY, HOUR } from '#src/model/units.js';
import { startAlertmanager } from '../support/alertmanager.js';
import { listen } from '../support/kubelet.js';
import { freePort, scratchFolder, start, startPrometheus, waitUntil } from '../support/programs.js';
import { generated } from '../support/promtool.js';
import { JOBS } from '../support/scrapes.js';
import { seriesFile, startVictoriaMetrics } from '../support/stores.js';

t.jobs = 2;

const INTERVAL = 3;
// As by default, an alert waits for five evaluations.
const WAIT = 5 * INTERVAL;
const waits = Object.values(ALERTS)
  .flat()
  .filter(({ scope }) => scope !== 'cluster')
  .map(({ name }) => [name, { for: `${WAIT}s` }]);
const files = await generated({
  ownerLabels: ['team'],
  alerting: {
    interval: `${INTERVAL}s`,
    alerts: Object.fromEntries(waits),
    annotationTemplates: { link: '/d/{{ $labels.node | urlquery }}' },
  },
});

const kubelet = (node) => ({ node, component: 'kubelet' });
const container = (workload, pod) => ({
  cause: 'container-leak',
  node: 'a',
  namespace: 'shop',
  workload,
  pod,
  container: 'app',
  team: 'payments',
});
/** [labels, seconds left] */
const FINDINGS = [
  ...['a', 'b', 'c'].map((node) => [{ cause: 'heap-leak', ...kubelet(node) }, 30 * DAY]),
  [{ cause: 'goroutine-leak', ...kubelet('filling') }, HOUR],
  [{ cause: 'series-leak', ...kubelet('roomy') }, 30 * DAY],
  [container('cart', 'cart-0'), DAY],
  [container('cart', 'cart-1'), DAY],
  [container('slow', 'slow-0'), 30 * DAY],
];
const NOTIFIED = [
  'KubeleakContainerLeak cart payments',
  'KubeleakHeapLeak fleet',
  'KubeleakMemoryRunningOut filling',
  'KubeleakSeriesLeak roomy',
  'KubeleakStatsHangSuspected west',
];

function page(sick) {
  const line = (name, labels, value) =>
    `${name}{${Object.entries(labels).map(([label, text]) => `${label}="${text}"`)}} ${value}\n`;
  const stuck = (labels) =>
    line('kubelet_http_inflight_requests', { ...JOBS.kubelet, node: 'hung', path: 'stats', ...labels }, 100);
  return [
    ...['a', 'b', 'c', 'filling', 'roomy'].map((node) =>
      line('kubeleak_target_up', { ...kubelet(node), path: '/metrics' }, 1),
    ),
    ...['a', 'b', 'c'].map((node) =>
      line('kubeleak_target_info', { ...kubelet(node), version: 'v1.36.1' }, 1),
    ),
    // The exporter does not cover the cluster "west", so only there does the rules-only set speak.
    ...(sick ? [stuck({}), stuck({ cluster: 'west' })] : []),
    ...(sick ? FINDINGS : []).flatMap(([labels, left]) => [
      line('kubeleak_finding', labels, 1),
      line('kubeleak_finding_exhaustion_timestamp_seconds', labels, Math.round(Date.now() / 1000) + left),
    ]),
  ].join('');
}

const scraping = (url) => ({
  global: { scrape_interval: '1s' },
  scrape_configs: [
    { job_name: 'kubeleak', honor_labels: true, static_configs: [{ targets: [new URL(url).host] }] },
  ],
});

const RULERS = {
  async Prometheus(t, target, alertmanager) {
    const alerting = { alertmanagers: [{ static_configs: [{ targets: [alertmanager] }] }] };
    const config = { ...scraping(target), alerting, rule_files: [files.exporter, files.rulesOnly] };
    return (await startPrometheus(t, { config })).url;
  },
  async vmalert(t, target, alertmanager) {
    const config = join(scratchFolder(), 'scrape.yml');
    writeFileSync(config, JSON.stringify(scraping(target)));
    // By default a result is written within 5 s and read 30 s later. Both shrink here with the interval.
    const store = await startVictoriaMetrics(t, seriesFile([]), [
      `-promscrape.config=${config}`,
      '-search.latencyOffset=2s',
    ]);
    const address = `127.0.0.1:${await freePort()}`;
    start(t, 'vmalert', [
      ...[files.exporter, files.rulesOnly].map((file) => `-rule=${file}`),
      `-httpListenAddr=${address}`,
      `-datasource.url=${store.url}`,
      '-datasource.queryStep=5m',
      `-remoteWrite.url=${store.url}`,
      '-remoteWrite.flushInterval=250ms',
      `-notifier.url=http://${alertmanager}`,
    ]);
    return `http://${address}`;
  },
};

for (const [name, startRuler] of Object.entries(RULERS)) {
  t.test(name, async (t) => {
    let sick = false;
    const target = await listen(t, (_request, response) => response.end(page(sick)));
    const { address, received } = await startAlertmanager(t);
    const ruler = await startRuler(t, target.url, address);
    const rules = async () =>
      (await (await fetch(`${ruler}/api/v1/rules`)).json()).data.groups.flatMap((group) => group.rules);
    const keys = (status) =>
      received
        .filter((alert) => alert.status === status)
        .map(({ labels }) =>
          [labels.alertname, labels.scope ?? labels.cluster ?? labels.workload ?? labels.node, labels.team]
            .filter(Boolean)
            .join(' '),
        )
        .sort();
    await waitUntil('the rules to load', rules);

    sick = true;
    await waitUntil('the notifications', () => keys('firing').length >= NOTIFIED.length, 120);
    await sleep(3 * INTERVAL * 1000);
    t.strictSame(keys('firing'), NOTIFIED);
    t.strictSame(keys('resolved'), []);
    t.strictSame(
      (await rules()).filter(({ lastError }) => lastError),
      [],
      'every rule evaluates',
    );
    const said = (alert) => received.find(({ labels }) => labels.alertname === alert).annotations;
    t.match(said('KubeleakHeapLeak').description, /3 with kubelet v1.36.1. Among them: a b c$/);
    t.match(said('KubeleakSeriesLeak'), {
      description: /^The kubelet on roomy adds .* Memory runs out in about (29|30)d/,
      finding_url: /^http:\/\/localhost:9847\/finding\?cause=series-leak&node=roomy&component=kubelet$/,
      link: '/d/roomy',
    });

    sick = false;
    // The rules-only alert looks back two minutes.
    const ending = NOTIFIED.filter((key) => !key.includes('Suspected'));
    await waitUntil('the resolutions', () => keys('resolved').length >= ending.length, 90);
    t.strictSame(keys('resolved'), ending);
    t.strictSame(keys('firing'), NOTIFIED, 'no fault comes back under another name');
  });
}
