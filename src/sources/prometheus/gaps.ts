import type { Report, Subject, Unknown } from '../../model/report.js';
import { subjectOf, type TargetId } from '../../model/target.js';

/** What a look back never found in Prometheus. */
export interface Gaps {
  limits: boolean;
  statuses: boolean;
  pageSizes: TargetId[];
}

const ONLY_METRICS = 'Prometheus does not scrape /stats/summary, so a hang shows only if /metrics hung too.';

// What causes miss in the summary, a look back misses in cAdvisor's series.
const WITHOUT_SUMMARY: Partial<Record<string, string>> = {
  'stats-hang': ONLY_METRICS,
  'container-leak': "Prometheus has no container_memory_rss or working set from this node's cAdvisor.",
  'runtime-leak':
    "Prometheus has no container_memory_rss for the runtime's cgroup. kube-prometheus-stack drops it by default.",
};

function gap(cause: string, detail: string, subject: Subject = {}): Unknown {
  return { cause, subject, reason: 'no-signal', detail };
}

/** The report in Prometheus's terms, with the gaps that the causes cannot tell for themselves. */
export function withGaps(report: Report, gaps: Gaps): Report {
  return { ...report, unknown: unknownWith(report.unknown, gaps) };
}

function unknownWith(unknown: Unknown[], { limits, statuses, pageSizes }: Gaps): Unknown[] {
  const lacks = (metric: string): string =>
    `Prometheus has no ${metric}, which comes from kube-state-metrics.`;
  const killsAreUnknown = unknown.some(
    ({ cause, reason }) => cause === 'oom-spike' && reason === 'no-signal',
  );
  return [
    gap('stats-hang', ONLY_METRICS),
    ...(limits ? [gap('container-leak', lacks('memory limit in kube_pod_container_resource_limits'))] : []),
    ...(statuses && !killsAreUnknown
      ? [gap('oom-spike', lacks('kube_pod_container_status_restarts_total'))]
      : []),
    ...pageSizes.map((target) =>
      gap('series-leak', 'Prometheus has no scrape_samples_scraped for it.', subjectOf(target)),
    ),
    ...unknown.map((entry) =>
      entry.reason === 'no-signal'
        ? { ...entry, detail: WITHOUT_SUMMARY[entry.cause] ?? entry.detail }
        : entry,
    ),
  ];
}
