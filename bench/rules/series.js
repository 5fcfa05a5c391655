// What Prometheus holds of a large simulated cluster, scraped every minute. Only the stretches that a rule
// or an hour of a dashboard reads are written: the rest would take hours to load, and no query would touch it.
import { DAY, GiB, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { createRandom } from '#src/simulate/random.js';
import { JOBS } from '../../test/support/scrapes.js';

const PODS_PER_NODE = 30;
const BUCKETS = ['0.1', '0.25', '0.5', '1', '2.5', '5', '10', '+Inf'];

/** Seconds before the end, oldest first. */
const stretch = (ago, length) =>
  Array.from({ length: length / MINUTE + 1 }, (_, index) => ago + length - index * MINUTE);
const NOW = stretch(0, 2 * MINUTE);
const NOW_AND_BEFORE = [...stretch(HOUR, 2 * MINUTE), ...NOW];
const LAST_HOUR = stretch(0, 65 * MINUTE);
const floorsAt = (...agos) => [...agos.flatMap((ago) => stretch(ago, 30 * MINUTE)), ...LAST_HOUR];
const HOURS = floorsAt(...[24, 12, 8, 6, 4, 2].map((hours) => hours * HOUR));
const DAYS = floorsAt(6 * DAY, 4 * DAY, 2 * DAY, DAY, 16 * HOUR, 8 * HOUR);

/** OpenMetrics text, a node at a time. One node in a hundred has a finding, as has one container in two hundred. */
export function* clusterSeries(nodes, end) {
  const random = createRandom(1);
  let text = '';
  function add(name, labels, agos, value) {
    const series = `${name}{${Object.entries(labels).map(([label, each]) => `${label}="${each}"`)}}`;
    for (const ago of agos)
      text += `${series} ${typeof value === 'function' ? Math.round(value(ago)) : value} ${end - ago}\n`;
  }
  const around = (level) => () => level * random.between(0.99, 1.01);

  function scraped(labels) {
    const levels = {
      go_goroutines: 300,
      go_memstats_next_gc_bytes: 60 * MiB,
      process_open_fds: 60,
      process_resident_memory_bytes: 120 * MiB,
      scrape_samples_scraped: 1500,
    };
    for (const [name, level] of Object.entries(levels)) add(name, labels, HOURS, around(level));
    add('up', labels, NOW, 1);
  }

  function kubelet(node) {
    const labels = { ...JOBS.kubelet, node, instance: `${node}:10250` };
    scraped(labels);
    add('kubelet_running_pods', labels, HOURS, PODS_PER_NODE);
    add('kubelet_started_pods_total', labels, LAST_HOUR, (ago) => 1000 - ago / 600);
    add('scrape_duration_seconds', labels, LAST_HOUR, 0.1);
    for (const path of ['exec', 'containerLogs', 'stats'])
      add('kubelet_http_inflight_requests', { ...labels, path }, LAST_HOUR, 1);
    add('up', { ...labels, ...JOBS.cadvisor }, NOW, 1);
    add(
      'kube_node_status_condition',
      { ...JOBS.state, node, condition: 'MemoryPressure', status: 'true' },
      LAST_HOUR,
      0,
    );
    add('kube_node_status_capacity', { ...JOBS.state, node, resource: 'memory' }, NOW, 64 * GiB);
  }

  function finding(subject) {
    const figures = {
      '': 1,
      _info: 1,
      _since_timestamp_seconds: end - DAY,
      _exhaustion_timestamp_seconds: end + 3 * DAY,
      _growth_bytes_per_second: 3000,
    };
    for (const [suffix, value] of Object.entries(figures))
      add(`kubeleak_finding${suffix}`, subject, stretch(0, DAY), value);
  }

  function exporter(node, sick) {
    const target = { job: 'kubeleak', instance: 'kubeleak:9847', node, component: 'kubelet' };
    add('kubeleak_target_resident_memory_bytes', target, DAYS, around(120 * MiB));
    add('kubeleak_series', { ...target, path: '/metrics' }, DAYS, around(1500));
    add('kubeleak_node_pods', { job: 'kubeleak', node }, DAYS, PODS_PER_NODE);
    add('kubeleak_target_info', { ...target, version: 'v1.34.3' }, LAST_HOUR, 1);
    add('process:kubeleak_target:polled', { node, component: 'kubelet' }, stretch(0, 15 * MINUTE), 1);
    for (const path of ['/metrics', '/stats/summary']) {
      add('kubeleak_target_up', { ...target, path }, stretch(0, 5 * MINUTE), 1);
      add('kubeleak_last_success_timestamp_seconds', { ...target, path }, NOW, end);
    }
    const summary = { ...target, path: '/stats/summary' };
    const polls = (ago) => 10_000 - ago / 30;
    for (const le of BUCKETS)
      add('kubeleak_request_duration_seconds_bucket', { ...summary, le }, LAST_HOUR, polls);
    for (const part of ['sum', 'count'])
      add(`kubeleak_request_duration_seconds_${part}`, summary, LAST_HOUR, polls);
    for (let family = 0; family <= 20; family++)
      add('kubeleak_family_series', { ...target, path: '/metrics', family: `family_${family}` }, NOW, 70);
    if (sick) finding({ ...target, cause: 'heap-leak' });
  }

  function pod(node, index) {
    const workload = `app-${index % 3000}`;
    const names = {
      namespace: `team-${index % 300}`,
      pod: `${workload}-7d9f8b6c5d-${'bcdfghjklm'[Math.floor(index / 3000) % 10]}2x9z`,
    };
    const state = { ...JOBS.state, instance: 'kube-state-metrics:8080', ...names, uid: index };
    add('kube_pod_created', state, NOW, end - DAY);
    add('kube_pod_info', { ...state, node }, NOW, 1);
    add('kube_pod_status_reason', { ...state, reason: 'Evicted' }, NOW_AND_BEFORE, 0);
    add('kube_pod_labels', { ...state, label_team: names.namespace }, NOW, 1);
    // One pod in three has a native sidecar.
    for (const [container, kind] of [
      ['app', 'container'],
      ...(index % 3 ? [] : [['proxy', 'init_container']]),
    ]) {
      const cgroup = {
        ...JOBS.cadvisor,
        node,
        instance: `${node}:10250`,
        ...names,
        container,
        id: `/${index}/${container}`,
      };
      const labels = { ...state, container };
      add('container_memory_rss', cgroup, LAST_HOUR, around(200 * MiB));
      add('container_memory_working_set_bytes', cgroup, NOW, 220 * MiB);
      add(`kube_pod_${kind}_resource_limits`, { ...labels, resource: 'memory' }, NOW, 512 * MiB);
      add(`kube_pod_${kind}_status_restarts_total`, labels, LAST_HOUR, 1);
      if (index % 200 > 0) continue;
      add(`kube_pod_${kind}_status_last_terminated_reason`, { ...labels, reason: 'OOMKilled' }, LAST_HOUR, 1);
      finding({ job: 'kubeleak', cause: 'container-leak', node, ...names, workload, container });
    }
  }

  for (const job of ['kube-controller-manager', 'apiserver', 'kube-scheduler', 'kube-etcd', 'coredns'])
    for (const replica of [1, 2, 3]) scraped({ job, instance: `replica-${replica}` });
  for (let index = 0; index < nodes; index++) {
    const node = `worker-${index}`;
    kubelet(node);
    exporter(node, index % 100 === 0);
    for (let each = 0; each < PODS_PER_NODE; each++) pod(node, index * PODS_PER_NODE + each);
    yield text;
    text = '';
  }
}
