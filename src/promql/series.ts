import type { Query, Scope } from '../model/guide.js';
import type { MetricDefinition } from '../model/metrics.js';

// kubeleak's own series, scraped or recorded, and the labels that tell their subjects apart.

/** Recorded: 1 for each finding, from when it is detected until it is known to be clear. */
export const HELD = { process: 'process:kubeleak_finding:held', workload: 'container:kubeleak_finding:held' };
/** Recorded: 1 while every shard of kubeleak is scraped. */
export const COMPLETE = 'cluster:kubeleak_shards:complete';

export const SCOPE_LABELS: Record<Scope, string[]> = {
  process: ['node', 'component', 'target'],
  workload: ['namespace', 'workload', 'container'],
  cluster: [],
};

export function labelsOf({ cluster }: Query, scope: Scope, ...more: string[]): string {
  return [cluster, ...SCOPE_LABELS[scope], ...more].join(', ');
}

/** Selects one of kubeleak's own metrics. */
export function own(query: Query, metric: MetricDefinition, matchers?: string): string {
  return query.select('kubeleak', metric.name, matchers);
}
