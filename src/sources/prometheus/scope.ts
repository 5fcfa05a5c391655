import type { ScrapedJob } from '../../model/alerting-settings.js';
import { escapeRegex } from '../../text/escape.js';

/** PromQL label matchers, without braces, for each source of series. */
export interface Selectors {
  kubelet: string;
  cadvisor: string;
  controllerManager: string;
  kubeStateMetrics: string;
  nodeExporter: string;
}

/** The labels of kube-prometheus-stack, and those of plain Prometheus's example config. */
export const USUAL_SELECTORS: Selectors = {
  kubelet: 'job=~"kubelet|kubernetes-nodes", metrics_path=~"/metrics|"',
  cadvisor: 'job=~"kubelet|.*cadvisor", metrics_path=~"/metrics/cadvisor|"',
  controllerManager: 'job="kube-controller-manager"',
  kubeStateMetrics: '',
  nodeExporter: '',
};

/** A scrape job of processes. The targets of one with no name are known by their nodes. */
export interface Job extends Omit<ScrapedJob, 'name'> {
  name?: string;
  /** Nobody asked for it, so it is no fault if it is missing or was never reachable. */
  optional?: boolean;
}

/** Which series to read. */
export interface Scope {
  selectors: Selectors;
  /** Those besides the kubelets' and the controller-managers'. */
  jobs: Job[];
  clusterLabel: string;
  ownerLabels: string[];
}

export function matchers(...parts: string[]): string {
  return parts.filter(Boolean).join(', ');
}

/** A JSON string is a PromQL string, so the value stays text. */
export function equals(label: string, value: string): string {
  return `${label}=${JSON.stringify(value)}`;
}

export function oneOf(label: string, values: string[]): string {
  return `${label}=~${JSON.stringify(values.map(escapeRegex).join('|'))}`;
}

/** The kubelets' job comes first. */
export function jobsOf({ selectors, jobs }: Scope): Job[] {
  return [
    { component: 'kubelet', matchers: selectors.kubelet },
    { component: 'controller-manager', matchers: selectors.controllerManager },
    ...jobs,
  ];
}

/** Only the series that also match `extra`. */
export function narrowed(scope: Scope, extra: string): Scope {
  const selectors = { ...scope.selectors };
  for (const name of Object.keys(selectors) as (keyof Selectors)[])
    selectors[name] = matchers(selectors[name], extra);
  return {
    ...scope,
    selectors,
    jobs: scope.jobs.map((job) => ({ ...job, matchers: matchers(job.matchers, extra) })),
  };
}

/** Only what runs on `nodes`, the jobs that were asked for, and the controller-managers, which their pods' churn bears on. */
export function onNodes(scope: Scope, nodes: string[]): Scope {
  if (nodes.length === 0) return scope;
  // A series without a `node` label goes by its `instance`, which only we can match against the names.
  const { kubelet, cadvisor } = narrowed(scope, oneOf('node', [...nodes, ''])).selectors;
  return {
    ...scope,
    selectors: { ...scope.selectors, kubelet, cadvisor },
    jobs: scope.jobs.filter(({ optional }) => !optional),
  };
}
