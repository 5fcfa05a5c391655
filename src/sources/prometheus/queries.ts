import { MINUTE } from '../../model/units.js';
import { escapeRegex } from '../../text/escape.js';

/** PromQL label matchers, without braces, for each source of series. */
export interface Selectors {
  kubelet: string;
  cadvisor: string;
  controllerManager: string;
  kubeStateMetrics: string;
}

/** The labels of kube-prometheus-stack, and those of plain Prometheus's example config. */
export const USUAL_SELECTORS: Selectors = {
  kubelet: 'job=~"kubelet|kubernetes-nodes", metrics_path=~"/metrics|"',
  cadvisor: 'job=~"kubelet|.*cadvisor", metrics_path=~"/metrics/cadvisor|"',
  controllerManager: 'job="kube-controller-manager"',
  kubeStateMetrics: '',
};

/** One lost scrape is not a hang, so every scrape of this long must have failed. */
const HANG_SECONDS = 3 * MINUTE;

const VITALS = [
  'process_(resident_memory_bytes|open_fds|max_fds|start_time_seconds)',
  'go_(gc_heap_live_bytes|memstats_next_gc_bytes|memstats_heap_(inuse|alloc)_bytes|goroutines|threads)',
  'kubelet_(running_pods|running_pod_count|http_inflight_requests)',
  'kubernetes_build_info',
].join('|');
const VITAL_LABELS = '__name__, path, method, long_running, server_type, name, git_version, gitVersion';

export function matchers(...parts: string[]): string {
  return parts.filter(Boolean).join(', ');
}

/** A matcher for any of `values`. A JSON string is a PromQL string, so they stay text. */
export function oneOf(label: string, values: string[]): string {
  return `${label}=~${JSON.stringify(values.map(escapeRegex).join('|'))}`;
}

export type Component = 'kubelet' | 'controller-manager';

export function selectorOf(selectors: Selectors, component: Component): string {
  return component === 'kubelet' ? selectors.kubelet : selectors.controllerManager;
}

type Queries<Name extends string> = Record<Name, string>;
export type TargetQuery = 'up' | 'failing' | 'seconds' | 'series' | 'vitals';
export type ContainerQuery = 'up' | 'memory' | 'started' | 'runtime' | 'available';
export type PodQuery = 'pods' | 'tolerating' | 'limits' | 'statuses' | 'kills' | 'killedAt';

// Every query takes a `max`, which folds the copies that replicas of Prometheus make.

export function targetQueries(
  selectors: Selectors,
  component: Component,
  clusterLabel: string,
): Queries<TargetQuery> {
  const selector = selectorOf(selectors, component);
  const by = `max by (${clusterLabel}, node, instance)`;
  const names = component === 'kubelet' ? VITALS : `${VITALS}|leader_election_master_status|workqueue_depth`;
  const recent = `up{${selector}}[${HANG_SECONDS}s]`;
  return {
    up: `${by} (up{${selector}})`,
    failing: `${by} (max_over_time(${recent})) == 0 and ${by} (count_over_time(${recent})) > 1`,
    seconds: `${by} (scrape_duration_seconds{${selector}})`,
    series: `${by} (scrape_samples_scraped{${selector}})`,
    vitals: `max by (${clusterLabel}, node, instance, ${VITAL_LABELS}) ({${matchers(`__name__=~"${names}"`, selector)}})`,
  };
}

/** For data without `scrape_samples_scraped`. Costly, as it touches every series. */
export function storedSeriesQuery(selector: string): string {
  return `count by (node, instance) ({${matchers('__name__=~".+"', selector)}})`;
}

export function containerQueries({ cadvisor }: Selectors): Queries<ContainerQuery> {
  const ofNode = (metric: string, more = ''): string =>
    `max by (node, instance) (${metric}{${matchers(cadvisor, more)}})`;
  const ofContainer = (metric: string): string =>
    `max by (node, instance, namespace, pod, container, id) (${metric}{${matchers(cadvisor, 'pod!="", container!~"POD|"')}})`;
  return {
    up: ofNode('up'),
    memory: `${ofContainer('container_memory_rss')} > 0 or ${ofContainer('container_memory_working_set_bytes')}`,
    started: ofContainer('container_start_time_seconds'),
    runtime: ofNode('container_memory_rss', 'id=~"/system.slice/(containerd|crio).service"'),
    available: `${ofNode('machine_memory_bytes')} - ${ofNode('container_memory_working_set_bytes', 'id="/"')}`,
  };
}

export function podQueries({ kubeStateMetrics }: Selectors, step: number): Queries<PodQuery> {
  const select = (metric: string, more = ''): string =>
    `kube_pod_${metric}{${matchers(kubeStateMetrics, more)}}`;
  // With the pods that came and went between two steps.
  const everSeen = (series: string): string => `last_over_time(${series}[${step}s]) or ${series}`;
  const each = (expression: string): string => `max by (namespace, pod, container) (${expression})`;
  const killedBefore = `${select('container_status_last_terminated_reason', 'reason="OOMKilled"')} == 1`;
  const killedNow = `${select('container_status_terminated_reason', 'reason="OOMKilled"')} == 1`;
  const killed = each(`${killedBefore} or ${killedNow}`);
  const restarts = each(select('container_status_restarts_total'));
  const stopped = each(`${select('container_status_waiting')} == 1 or ${killedNow}`);
  const ownToleration = 'key!~"node.kubernetes.io/(not-ready|unreachable)"';
  return {
    pods: `max by (namespace, pod, uid, node, created_by_kind, created_by_name) (${everSeen(select('info'))})`,
    tolerating: `max by (namespace, pod) (${everSeen(select('tolerations', ownToleration))})`,
    limits: each(select('container_resource_limits', 'resource="memory"')),
    statuses: `count(${select('container_status_restarts_total')})`,
    // How many times it has ended: a restart is counted only once the back-off is over.
    kills: `((${restarts} + ${stopped} or ${restarts}) and ${killed}) or ${killed}`,
    killedAt: `${each(select('container_status_last_terminated_timestamp'))} and ${each(killedBefore)}`,
  };
}
