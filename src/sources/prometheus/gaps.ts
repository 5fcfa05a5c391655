import type { Gap } from '../../model/report.js';
import { subjectOf, type TargetId } from '../../model/target.js';

/** What a look back never found in Prometheus. */
export interface Missing {
  limits: boolean;
  statuses: boolean;
  pageSizes: TargetId[];
}

const NO_SUMMARY = 'Prometheus does not scrape /stats/summary, so a hang shows only if /metrics hung too.';

// What causes miss in the summary, a look back misses in cAdvisor's series.
const ALWAYS: Gap[] = [
  { cause: 'stats-hang', detail: NO_SUMMARY },
  { cause: 'stats-hang', subject: {}, detail: NO_SUMMARY },
  {
    cause: 'container-leak',
    detail: "Prometheus has no container_memory_rss or working set from this node's cAdvisor.",
  },
  {
    cause: 'runtime-leak',
    detail:
      "Prometheus has no container_memory_rss for the runtime's cgroup. kube-prometheus-stack drops it by default.",
  },
  {
    cause: 'node-leak',
    detail:
      "Prometheus has neither cAdvisor's series for this node's root cgroup, nor node-exporter's for a host of its name.",
  },
];

/** What that leaves unjudged, in Prometheus's terms. */
export function gapsOf({ limits, statuses, pageSizes }: Missing): Gap[] {
  const lacks = (cause: string, metric: string): Gap => ({
    cause,
    subject: {},
    detail: `Prometheus has no ${metric}, which comes from kube-state-metrics.`,
  });
  return [
    ...ALWAYS,
    ...(limits ? [lacks('container-leak', 'memory limit in kube_pod_container_resource_limits')] : []),
    ...(statuses ? [lacks('oom-spike', 'kube_pod_container_status_restarts_total')] : []),
    ...pageSizes.map((target) => ({
      cause: 'series-leak',
      subject: subjectOf(target),
      detail: 'Prometheus has no scrape_samples_scraped for it.',
    })),
  ];
}
