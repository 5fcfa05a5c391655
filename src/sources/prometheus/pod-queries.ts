import { matchers, type Scope } from './scope.js';

export type PodQuery = 'pods' | 'tolerating' | 'limits' | 'images' | 'statuses' | 'kills' | 'killedAt';

/** In the answer for `pods`, the value of one that is still there, as against one that went since the last step. */
export const PRESENT = 2;

export function podQueries({ selectors }: Scope, step: number): Record<PodQuery, string> {
  const select = (metric: string, more = ''): string =>
    `kube_pod_${metric}{${matchers(selectors.kubeStateMetrics, more)}}`;
  // A native sidecar is an init container.
  const ofContainers = (metric: string, more = ''): string =>
    `(${select(`container_${metric}`, more)} or ${select(`init_container_${metric}`, more)})`;
  const sinceLastStep = (series: string): string => `last_over_time(${series}[${step}s])`;
  const each = (expression: string): string => `max by (namespace, pod, container) (${expression})`;
  const killedBefore = `${ofContainers('status_last_terminated_reason', 'reason="OOMKilled"')} == 1`;
  const killedNow = `${ofContainers('status_terminated_reason', 'reason="OOMKilled"')} == 1`;
  const killed = each(`${killedBefore} or ${killedNow}`);
  const restarts = each(ofContainers('status_restarts_total'));
  const stopped = each(`${ofContainers('status_waiting')} == 1 or ${killedNow}`);
  const tolerations = select('tolerations', 'key!~"node.kubernetes.io/(not-ready|unreachable)"');
  return {
    pods: `max by (namespace, pod, uid, node, created_by_kind, created_by_name) (${select('info')} * ${PRESENT} or ${sinceLastStep(select('info'))})`,
    tolerating: `max by (namespace, pod) (${sinceLastStep(tolerations)} or ${tolerations})`,
    limits: each(ofContainers('resource_limits', 'resource="memory"')),
    images: `max by (namespace, pod, container, image_spec, image) ${ofContainers('info')}`,
    statuses: `count(${select('container_status_restarts_total')})`,
    // How many times it has ended: a restart is counted only once the back-off is over.
    kills: `((${restarts} + ${stopped} or ${restarts}) and ${killed}) or ${killed}`,
    killedAt: `${each(select('container_status_last_terminated_timestamp'))} and ${each(killedBefore)}`,
  };
}
