import { METRICS, SELF_METRICS } from '#src/model/metrics.js';
import { code, table, withSections } from './doc-sections.js';

/** Each metric goes in the first table whose labels it has, and shows only its further ones. */
const GROUPS = [
  ['Findings', METRICS.finding.labels],
  ['Containers of workloads with a finding', METRICS.containerMemory.labels],
  ['Polls', METRICS.targetUp.labels],
  ['Targets', METRICS.residentMemory.labels],
  ['Nodes, the cluster and kubeleak', []],
];

function metricRow({ name, type, labels, help }, shared) {
  const own = labels.filter((label) => !shared.includes(label));
  return [
    code(own.length > 0 ? `${name}{${own.join(',')}}` : name) + (type === 'gauge' ? '' : ` (${type})`),
    help,
  ];
}

export async function metricsPage() {
  const all = [...Object.values(METRICS), ...Object.values(SELF_METRICS)];
  const groupOf = ({ labels }) =>
    GROUPS.find(([, shared]) => shared.every((label) => labels.includes(label)));
  const sections = GROUPS.flatMap((group) => {
    const [title, shared] = group;
    const rows = all.filter((metric) => groupOf(metric) === group).map((metric) => metricRow(metric, shared));
    const labels = shared.length > 0 ? [`Labels: ${shared.map(code).join(', ')}.`] : [];
    return [`## ${title}`, ...labels, table(['Metric', 'Meaning'], rows)];
  });
  return [await withSections('docs/metrics.md', { metrics: sections.join('\n\n') })];
}
