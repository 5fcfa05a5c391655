// What a look back makes of a node's own memory and of limits, against a real Prometheus and VictoriaMetrics.
import t from '#tap';
import { GiB, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { formatTime } from '#src/text/format.js';
import { startPrometheus } from '../support/programs.js';
import {
  lookBack,
  named,
  prometheusData,
  seriesFile,
  seriesLines,
  startVictoriaMetrics,
} from '../support/stores.js';

t.setTimeout(200_000);

const LENGTH = 12 * HOUR;
const start = Math.floor(Date.now() / 1000 / HOUR - 14) * HOUR;
const TOTAL = 16 * GiB;

/** `value` is given the hours that have passed. */
const lines = (name, labels, value) =>
  seriesLines({ from: start, until: start + LENGTH, step: 2 * MINUTE }, name, labels, (time) =>
    typeof value === 'function' ? value((time - start) / HOUR) + ((time / 120) % 3) * MiB : value,
  );

/** A node with one pod. Each of `grows` is in MiB an hour. */
function nodeLines(node, source, grows) {
  const size = (part, base) => (hours) => base + (grows[part] ?? 0) * hours * MiB;
  const [pod, host, slab, cache] = [
    size('pod', GiB),
    size('host', GiB / 2),
    size('slab', GiB / 4),
    size('cache', GiB),
  ];
  const sum =
    (...parts) =>
    (hours) =>
      parts.reduce((bytes, part) => bytes + part(hours), 0);
  const workingSet = sum(pod, host, slab, cache);
  const kubelet = { job: 'kubelet', node, instance: `${node}:10250` };
  const cadvisor = { ...kubelet, metrics_path: '/metrics/cadvisor' };
  const owner = { namespace: 'shop', pod: `${node}-0` };
  const container = { ...cadvisor, ...owner, container: 'app', id: `/kubepods/${node}` };
  const root = { ...cadvisor, id: '/' };
  const exporter = { job: 'node-exporter', instance: `${node}:9100` };
  const own = {
    cadvisor: () => [
      lines('machine_memory_bytes', cadvisor, TOTAL),
      lines('container_memory_working_set_bytes', root, workingSet),
      lines('container_memory_usage_bytes', root, sum(workingSet, cache)),
      lines('container_memory_rss', root, sum(pod, host)),
    ],
    exporter: () => [
      lines('node_uname_info', { ...exporter, nodename: node }, 1),
      // The address was another host's before, whose series lingers.
      seriesLines(
        { from: start, until: start + MINUTE, step: MINUTE },
        'node_uname_info',
        { ...exporter, nodename: 'gone' },
        1,
      ),
      lines('node_memory_MemTotal_bytes', exporter, TOTAL),
      lines(
        'node_memory_MemFree_bytes',
        exporter,
        (hours) => TOTAL - sum(workingSet, cache)(hours) - 100 * MiB,
      ),
      lines('node_memory_Inactive_file_bytes', exporter, cache),
      lines('node_memory_SReclaimable_bytes', exporter, 100 * MiB),
      lines('node_memory_AnonPages_bytes', exporter, sum(pod, host)),
    ],
    none: () => [],
  };
  return [
    lines('up', { ...kubelet, metrics_path: '/metrics' }, 1),
    lines('container_memory_rss', container, pod),
    lines('container_memory_working_set_bytes', container, pod),
    lines('kube_pod_info', { ...owner, node }, 1),
    ...own[source](),
    // The spec asks for more, but the node has not made that resize yet.
    lines(
      'kube_pod_container_resource_limits',
      { ...owner, container: 'app', resource: 'memory' },
      4800 * MiB,
    ),
    lines('container_spec_memory_limit_bytes', container, source === 'cadvisor' ? 4700 * MiB : 0),
  ];
}

const file = seriesFile([
  ...['cadvisor', 'exporter'].flatMap((source) =>
    ['slab', 'host', 'pod', 'cache'].flatMap((part) =>
      nodeLines(`${source}-${part}`, source, { [part]: 300 }),
    ),
  ),
  ...nodeLines('unseen', 'none', { slab: 300 }),
]);

const stores = {
  Prometheus: async (t) => startPrometheus(t, { dataFolder: await prometheusData(file) }),
  VictoriaMetrics: (t) => startVictoriaMetrics(t, file),
};

for (const [store, startStore] of Object.entries(stores))
  t.test(`${store} shows which nodes drain, and the limits in force`, async (t) => {
    const { url } = await startStore(t);
    const { findings, unknown } = await lookBack(
      url,
      '--since=12h',
      `--until=${formatTime(start + LENGTH)}`,
      '--step=4m',
    );
    const of = (cause) =>
      findings
        .filter((finding) => finding.cause === cause)
        .sort((a, b) => a.subject.node.localeCompare(b.subject.node));
    t.strictSame(
      of('node-leak').map(({ subject, culprit }) => `${subject.node}: ${culprit}`),
      ['cadvisor', 'exporter'].flatMap((source) => [
        `${source}-host: the host's processes`,
        `${source}-slab: kernel memory or tmpfs`,
      ]),
    );
    t.strictSame(named(of('container-leak')), [
      'container-leak cadvisor-pod-0',
      'container-leak exporter-pod-0',
    ]);
    t.strictSame(
      of('container-leak').map(({ evidence }) => evidence.limitBytes / MiB),
      [4700, 4800],
    );
    t.match(
      unknown.filter(({ cause }) => cause === 'node-leak'),
      [{ subject: { node: 'unseen' }, detail: /root cgroup, nor node-exporter/ }],
    );
  });
