// What two Prometheus servers hold of three simulated clusters, for the dashboards to show.
import { HOUR, MiB, MINUTE } from '#src/model/units.js';
import { DEMO_HISTORY, demoScenario } from '#src/simulate/demo-scenario.js';
import { startPrometheus } from './programs.js';
import { addComponents, addContainer, addExporter, during, JOBS, Scrapes } from './scrapes.js';
import { prometheusData, seriesFile } from './stores.js';

export const END = Math.floor(Date.now() / 1000 / HOUR) * HOUR - 4 * HOUR;
export const START = END - DEMO_HISTORY;
/** Minutes from the start, in the workload shop/cart. */
export const [KILLED_AT, ROLLED_OUT_AT] = [120, 300];

const newScrapes = () => new Scrapes(DEMO_HISTORY / MINUTE, 4);

/** The demo's faults, with the exporter. Only shop/cart, which has no finding, is known to cAdvisor. */
async function addDemo(scrapes) {
  const labels = { cluster: 'demo' };
  const scenario = demoScenario(END);
  // The demo's controller-managers are too old to name their leader.
  for (const replica of scenario.controllerManagers) replica.version = 'v1.14.0';
  await addExporter(scrapes, scenario, { labels });
  addComponents(scrapes, scenario, labels);
  addCart(scrapes, labels);
  addNamedTargets(scrapes, labels);

  const pressure = { node: 'worker-12', condition: 'MemoryPressure', status: 'true' };
  scrapes.add('kube_node_status_condition', { ...labels, ...JOBS.state, ...pressure }, 1);
  // Rules do not run over backfilled data.
  const container = { ...labels, namespace: 'shop', pod: 'checkout-0', container: 'app' };
  for (const name of ['oom_kills:present1h', 'limit_share:rise20m', 'limit_share:high'])
    scrapes.add(`container:kubeleak_${name}`, container, 1);
  const alert = { alertname: 'KubeleakHeapLeakSuspected', alertstate: 'firing', node: 'worker-7' };
  scrapes.add('ALERTS', { ...labels, ...alert }, 1);
}

/** A rollout that changes no image, a pod that is added later, and a workload whose name starts alike. */
function addCart(scrapes, labels) {
  const pods = {
    'cart-7d9f8b6c5d-x2x9z': during(0, ROLLED_OUT_AT + 8),
    'cart-5c6b7d8f9g-b4kq8': during(ROLLED_OUT_AT),
    'cart-5c6b7d8f9g-zz7wv': during(ROLLED_OUT_AT + 100),
    'cart-cache-0': during(0),
  };
  for (const [pod, isAlive] of Object.entries(pods)) {
    const names = { ...labels, namespace: 'shop', pod, container: 'app' };
    const kills = pod.endsWith('x2x9z') ? [KILLED_AT] : [];
    const whole = addContainer(newScrapes(), pod, () => 128, kills, labels)
      .add('container_memory_working_set_bytes', { ...JOBS.cadvisor, ...names }, 160 * MiB)
      .add('kube_pod_container_info', { ...JOBS.state, ...names, image_spec: 'cart:1' }, 1)
      .add(
        'kube_pod_container_status_last_terminated_timestamp',
        { ...JOBS.state, ...names },
        (minute) => minute >= kills[0] && START + kills[0] * MINUTE,
      );
    for (const [series, values] of whole.series) {
      for (const [index, minute] of scrapes.times.entries())
        if (index in values && isAlive(minute)) scrapes.put(series, minute, values[index]);
    }
  }
}

/** They have no node. */
function addNamedTargets(scrapes, labels) {
  for (const [component, target] of [
    ['etcd', 'R&D+db'],
    ['process', 'mail'],
  ]) {
    const subject = { ...labels, component, target };
    for (const name of ['resident_memory_bytes', 'heap_bytes', 'goroutines', 'threads', 'open_fds'])
      scrapes.add(`kubeleak_target_${name}`, subject, (minute) => 1e12 + minute);
    for (const name of ['target_up', 'series'])
      scrapes.add(`kubeleak_${name}`, { ...subject, path: '/metrics' }, 1e6);
    const figures = { info: 1, since_timestamp_seconds: START, exhaustion_timestamp_seconds: END + HOUR };
    for (const [name, value] of Object.entries(figures))
      scrapes.add(`kubeleak_finding_${name}`, { ...subject, cause: 'heap-leak' }, value);
  }
}

/** One node and no control plane, with one container that is killed by a peak shortly before the end. */
function addSmall(scrapes, node, namespace, labels) {
  const container = { namespace, workload: 'api', name: 'api', limitBytes: 128 * MiB, baseBytes: 45 * MiB };
  const containers = [{ ...container, spikes: [DEMO_HISTORY - 20 * MINUTE] }];
  return addExporter(
    scrapes,
    { start: START, interval: 120, nodes: [{ name: node, pods: 2, containers }] },
    { labels },
  );
}

async function serve(t, scrapes) {
  const lines = scrapes.times.map((minute, index) =>
    [...scrapes.series]
      .flatMap(([series, values]) =>
        index in values ? `${series} ${values[index]} ${START + minute * MINUTE}\n` : [],
      )
      .join(''),
  );
  return (await startPrometheus(t, { dataFolder: await prometheusData(seriesFile(lines)) })).url;
}

/** Two data sources. The default has the clusters `demo` and `managed`. The other comes first by name, and has no cluster label. */
export async function startSources(t) {
  const both = newScrapes();
  await addDemo(both);
  await addSmall(both, 'pool-1', '20240', { cluster: 'managed' });
  const billing = await addSmall(newScrapes(), 'ledger-1', 'billing', {});
  const [main, other] = await Promise.all([serve(t, both), serve(t, billing)]);
  return [
    { name: 'Prometheus', uid: 'main', url: main, isDefault: true },
    { name: 'Billing', uid: 'billing', url: other },
  ];
}
