// kubeleak's server on loopback, over a view that a test writes out or a simulation fills.
import { causes } from '#src/causes/index.js';
import { defaultSettings } from '#src/config/load.js';
import { idOf, targetKey } from '#src/model/target.js';
import { HOUR, MiB } from '#src/model/units.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { createServer } from '#src/serve/server.js';
import { DEMO_HISTORY, demoScenario } from '#src/simulate/demo-scenario.js';
import { demoProfiles } from '#src/simulate/profiles.js';
import { createSimulation } from '#src/simulate/simulation.js';
import { manualClock } from './manual-clock.js';

export const NOW = Date.parse('2026-01-05T19:00:00Z') / 1000;

export const HOSTILE_NAMES = [
  '"><img src=x onerror=alert(1)><script>alert(1)</script>',
  "a' onmouseover='alert(1)",
  'line\nkubeleak_finding{cause="forged"} 1',
  'back\\slash\\',
  'x,component:kubelet',
  '__proto__',
  '../../metrics?a=b&name=c#d %2e',
  '\u001b[31mred\u202egnirts',
];

/** Listens for the length of test `t`. `settings` may be changed meanwhile, as by a reload. */
export async function startServer(t, view, { server: listener, ...context } = {}) {
  const settings = defaultSettings();
  settings.server = { host: '127.0.0.1', port: 0, ...listener };
  const logged = [];
  const keep = (_fields, message) => logged.push(message);
  const log = { debug: keep, info: keep, warn: keep, error: keep };
  const clock = manualClock(NOW);
  const server = createServer({
    view,
    pendingSeconds: () => 0,
    settings: () => settings,
    clock,
    log,
    ...context,
  });
  t.teardown(() => server.close());
  const url = await server.listen();
  const text = async (path) => (await fetch(url + path)).text();
  return { url, text, settings, clock, logged, close: server.close };
}

/** The real monitor after the demo's simulated hours, which end at NOW. It polls less often, to be quick. */
export function demoView() {
  const monitor = createMonitor(defaultSettings());
  const simulation = createSimulation({ ...demoScenario(NOW), interval: 120 });
  for (let elapsed = HOUR; elapsed <= DEMO_HISTORY; elapsed += HOUR) {
    for (const snapshot of simulation.run(elapsed)) monitor.ingest(snapshot);
    for (const profile of demoProfiles(
      monitor.wantedProfiles(),
      simulation.start,
      simulation.start + elapsed,
    ))
      monitor.ingest(profile);
  }
  return monitor;
}

export function fixedView({
  targets = [],
  findings = [],
  ended = [],
  growing = [],
  workloads = [],
  replicas = [],
  unknown = [],
  ignored = undefined,
  nodes = [],
  sources = [],
} = {}) {
  const byKey = new Map(targets.map((target) => [targetKey(target), target]));
  const points = Array.from({ length: 60 }, (_, minute) => [NOW - (59 - minute) * 60, (100 + minute) * MiB]);
  return {
    report: () => ({ time: NOW, findings, unknown, growing, ignored }),
    ended: () => ended,
    growth: (id, of) => (of ? 0 : byKey.get(targetKey(id))?.bytesPerSecond),
    causesOf: ({ component }) =>
      causes.filter(({ components }) => components.includes(component)).map(({ id }) => id),
    *workloads() {
      yield;
      return workloads;
    },
    *replicas() {
      yield;
      return replicas;
    },
    targetIds: () => targets.map(idOf),
    target: (id) => byKey.get(targetKey(id)),
    nodes: () => nodes,
    profiles: () => [],
    profileFiles: () => [],
    sources: () => sources,
    chart: (_subject, signal) => ({ points: signal === 'residentBytes' ? points : [] }),
  };
}

export function pathView(path, more = {}) {
  return {
    path,
    up: true,
    lastSuccess: NOW - 5,
    durations: { counts: [1, 2, 0, 0, 0, 0, 0], count: 4, sum: 10.45 },
    recent: [{ time: NOW - 5, seconds: 0.2, status: 200 }],
    ...more,
  };
}

export function kubelet(
  node,
  { families = ['go_goroutines', 'rest_client_requests_total'], ...vitals } = {},
) {
  const page = {
    series: 1000,
    truncated: false,
    families: families.map((name) => ({
      seriesPerHour: () => undefined,
      name,
      series: 10,
      labels: [{ name, values: 10, examples: [name] }],
    })),
    other: 1000 - 10 * families.length,
  };
  return {
    node,
    component: 'kubelet',
    paths: [pathView('/metrics', { page }), pathView('/stats/summary')],
    vitals: {
      residentBytes: 100 * MiB,
      heapBytes: 30 * MiB,
      goroutines: 160,
      threads: 14,
      openFds: 38,
      startTime: NOW - 86_400,
      version: 'v1.33.1',
      runningPods: 12,
      ...vitals,
    },
    runtimeBytes: 60 * MiB,
    outsideBytes: 700 * MiB,
    availableBytes: 2048 * MiB,
  };
}

export function finding(cause, subject, more = {}) {
  return {
    cause,
    subject,
    since: NOW - 600,
    storedWords: { summary: 'It grows.', evidence: {} },
    ...more,
  };
}

/** Each hostile name in every place that holds text from a cluster. */
export function hostileView() {
  const container = (name) => ({ node: name, namespace: name, workload: name, pod: name, container: name });
  return fixedView({
    targets: HOSTILE_NAMES.map((name) => kubelet(name, { families: HOSTILE_NAMES, version: name })),
    findings: HOSTILE_NAMES.map((name) =>
      finding('oom-spike', container(name), {
        storedWords: { summary: `${name} \`${name}\``, evidence: { [name]: name } },
        stacks: { goroutines: 2, matchingGoroutines: 1, doing: name, function: name },
        culprit: name,
      }),
    ),
    unknown: HOSTILE_NAMES.map((name) => ({
      cause: 'container-leak',
      subject: container(name),
      reason: 'few-samples',
      detail: name,
    })),
  });
}
