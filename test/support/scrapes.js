// What a Prometheus would hold: values by series, one for each step, with holes where a series was absent.
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { renderMetrics } from '#src/serve/metrics/scrape.js';
import { renderPage } from '#src/simulate/render.js';
import { createSimulation } from '#src/simulate/simulation.js';

export class Scrapes {
  series = new Map();

  /** Both in minutes. */
  constructor(minutes, step = 1) {
    Object.assign(this, { minutes, step });
    this.times = Array.from({ length: Math.floor(minutes / step) + 1 }, (_, index) => index * step);
  }

  put(series, minute, value) {
    if (!this.series.has(series)) this.series.set(series, []);
    this.series.get(series)[minute / this.step] = value;
  }

  /** `value` is a number, or a function of the minute that gives `false` where the series is absent. */
  add(name, labels, value) {
    for (const minute of this.times) {
      const now = typeof value === 'function' ? value(minute) : value;
      if (now !== false) this.put(labelled(name, labels), minute, now);
    }
    return this;
  }

  /** Keeps the samples of a page whose lines match `wanted`. */
  addPage(page, minute, labels, wanted) {
    for (const line of page.split('\n').filter((each) => wanted.test(each))) {
      const space = line.lastIndexOf(' ');
      this.put(labelled(line.slice(0, space), labels), minute, Number(line.slice(space + 1)));
    }
  }
}

function labelled(series, labels) {
  const [, name, own] = /^([^{]+)\{?(.*?)\}?$/.exec(series);
  const pairs = Object.entries(labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
  return `${name}{${[own, ...pairs].filter(Boolean).join(',')}}`;
}

/** A value of 1 from minute `from` up to `until`. */
export const during =
  (from, until = Infinity) =>
  (minute) =>
    minute >= from && minute < until && 1;

/**
 * Adds what the real exporter serves over a simulated cluster. `outages` are [from, until] minutes,
 * after each of which it starts cold under another `instance`.
 */
export async function addExporter(
  scrapes,
  scenario,
  { labels = {}, outages = [], wanted = /^kubeleak_/ } = {},
) {
  const simulation = createSimulation({ start: 0, ...scenario });
  const settings = defaultSettings();
  const standing = [];
  let exporter;
  let lives = 0;
  for (const minute of scrapes.times) {
    const now = simulation.start + minute * 60;
    if (outages.some(([from, until]) => minute >= from && minute < until)) exporter = undefined;
    else exporter ??= startExporter(settings, now, standing, ++lives);
    for (const snapshot of simulation.run(minute * 60)) {
      if (snapshot.kind === 'pod' && snapshot.time === simulation.start) standing.push(snapshot);
      exporter?.monitor.ingest(snapshot);
    }
    if (!exporter) continue;
    exporter.clock.now = () => now;
    exporter.monitor.advance(now);
    const page = await renderMetrics(exporter.context);
    scrapes.addPage(
      Buffer.concat(page).toString(),
      minute,
      { job: 'kubeleak', instance: exporter.instance, ...labels },
      wanted,
    );
  }
  return scrapes;
}

function startExporter(settings, now, pods, life) {
  const monitor = createMonitor({ ...settings, killsSince: now });
  for (const pod of pods) monitor.ingest({ ...pod, time: now });
  const clock = { now: () => now, skew: () => 0 };
  const context = { view: monitor, pendingSeconds: () => 0, settings: () => settings, clock };
  return { monitor, clock, context, instance: `pod-${life}` };
}

export const JOBS = {
  kubelet: { job: 'kubelet', metrics_path: '/metrics' },
  cadvisor: { job: 'kubelet', metrics_path: '/metrics/cadvisor' },
  'controller-manager': { job: 'kube-controller-manager' },
  state: { job: 'kube-state-metrics' },
};

const VITALS =
  /^(go_(goroutines|memstats_next)|process_(open|resident)|kubelet_(http_inflight|running_pods)|kubernetes_build)/;

/** Adds what kube-prometheus-stack would scrape from the processes of a simulated cluster. */
export function addComponents(scrapes, scenario, more = {}) {
  const simulation = createSimulation({ start: 0, ...scenario });
  for (const minute of scrapes.times) {
    simulation.podEvents(minute * 60);
    for (const target of simulation.targets) {
      const kubelet = target.component === 'kubelet';
      const labels = { ...JOBS[target.component], ...more, [kubelet ? 'node' : 'instance']: target.node };
      const { kind, state } = target.answer('/metrics', minute * 60);
      const page = state ? renderPage(state) : '';
      const meta = [
        `up ${state ? 1 : 0}`,
        `scrape_duration_seconds ${['hang', 'cut-off'].includes(kind) ? 10 : 0.1}`,
        `scrape_samples_scraped ${page.match(/^[^#\n]/gm)?.length ?? 0}`,
      ];
      scrapes.addPage(page, minute, labels, VITALS);
      scrapes.addPage(meta.join('\n'), minute, labels, /./);
      if (kubelet)
        scrapes.addPage(
          `up ${state || kind === 'hang' ? 1 : 0}`,
          minute,
          { ...labels, ...JOBS.cadvisor },
          /./,
        );
    }
  }
  const { podsPerHour = 0 } = scenario.churn ?? {};
  return scrapes.add(
    'kubelet_started_pods_total',
    { ...JOBS.kubelet, ...more, node: scenario.nodes[0].name },
    (minute) => (podsPerHour * minute) / 60,
  );
}

/** Adds cAdvisor's and kube-state-metrics' view of a container with a 512 MiB limit, OOM-killed at the minutes in `kills`. */
export function addContainer(scrapes, pod, mebibytes, kills = [], more = {}) {
  const labels = { namespace: 'shop', pod, container: 'app', ...more };
  const state = { ...JOBS.state, ...labels };
  return scrapes
    .add('container_memory_rss', { ...JOBS.cadvisor, ...labels, node: 'worker-1' }, (minute) =>
      Math.round(mebibytes(minute) * 2 ** 20),
    )
    .add('kube_pod_container_resource_limits', { ...state, resource: 'memory' }, 512 * 2 ** 20)
    .add(
      'kube_pod_container_status_restarts_total',
      state,
      (minute) => kills.filter((kill) => kill <= minute).length,
    )
    .add(
      'kube_pod_container_status_last_terminated_reason',
      { ...state, reason: 'OOMKilled' },
      during(kills[0] ?? Infinity),
    );
}
