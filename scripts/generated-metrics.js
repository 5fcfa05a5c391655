import { METRICS, SELF_METRICS } from '#src/model/metrics.js';
import { table, withSections } from './doc-sections.js';

function metricTable(metrics) {
  const rows = Object.values(metrics).map(({ name, type, labels, help }) => [
    `\`${name}\``,
    type,
    labels.join(', '),
    help,
  ]);
  return table(['Metric', 'Type', 'Labels', 'Meaning'], rows);
}

export async function metricsPage() {
  const sections = { metrics: metricTable(METRICS), self: metricTable(SELF_METRICS) };
  return [await withSections('docs/metrics.md', sections)];
}
