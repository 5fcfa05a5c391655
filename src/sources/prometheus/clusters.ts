import type { Prometheus } from './api.js';
import { jobsOf, type Scope } from './scope.js';
import { inParts, LOOK_BACK_DELTA, stretchesOf } from './steps.js';

const MAX_LOOKS = 360;

/**
 * The clusters, in order of name, if there are several. They are judged apart, since names repeat
 * and one's churn says nothing of another's memory. The empty name is that of series without the label.
 */
export async function findClusters(
  prometheus: Prometheus,
  scope: Scope,
  from: number,
  until: number,
): Promise<string[]> {
  const { clusterLabel } = scope;
  const query = jobsOf({ ...scope, jobs: [] })
    .flatMap(({ matchers }) => [`up{${matchers}}`, `process_resident_memory_bytes{${matchers}}`])
    .map((series) => `count by (${clusterLabel}) (${series})`)
    .join(' or ');
  const step = LOOK_BACK_DELTA * Math.ceil((until - from) / MAX_LOOKS / LOOK_BACK_DELTA);
  const stretches = [
    ...stretchesOf(from, until, [{ age: Infinity, step }]),
    { start: until, step, steps: 1 },
  ];
  const names = new Set<string>();
  const parts = inParts(stretches, Infinity, async (part) => ({
    points: 0,
    results: await prometheus.range(query, part),
  }));
  for await (const { results } of parts)
    for (const { labels } of results) names.add(labels[clusterLabel] ?? '');
  // Beside one cluster's, series without the label are its own, from before the label was added.
  return names.size - Number(names.has('')) > 1 ? [...names].sort() : [];
}
