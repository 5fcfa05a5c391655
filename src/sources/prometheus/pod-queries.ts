import { labelName } from '../../model/owner.js';
import { MINUTE } from '../../model/units.js';
import { matchers, type Scope } from './scope.js';
import type { Queries } from './table.js';

export type PodQuery =
  'pods' | 'tolerating' | 'limits' | 'images' | 'statuses' | 'kills' | 'killedAt' | 'evicted' | 'labels';

/** In the answer for `pods`, the value of one that is still there, as against one that went since the last step. */
export const PRESENT = 2;

/** In the answer for `evicted`, the value of a pod whose node is short of memory. The reason's text is not stored. */
export const SHORT_OF_MEMORY = 2;

export function storedLabel(key: string): string {
  return `label_${labelName(key)}`;
}

export function podQueries({ selectors, ownerLabels }: Scope, step: number): Queries<PodQuery> {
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
  const sidecars = `label_replace(${select('init_container_info')}, "init", "true", "init", ".*")`;
  const evicted = `${select('info')} and on (namespace, pod) ${select('status_reason', 'reason="Evicted"')} == 1`;
  const pressure = `kube_node_status_condition{${matchers(selectors.kubeStateMetrics, 'condition="MemoryPressure", status="true"')}}`;
  const pressed = `max_over_time(${pressure}[${step + 2 * MINUTE}s]) == 1`;
  const inForce = `container_spec_memory_limit_bytes{${matchers(selectors.cadvisor, 'pod!="", container!~"POD|"')}}`;
  const owners = ownerLabels.map(storedLabel).join(', ');
  return {
    labels: (owners ? ['pod', 'namespace'] : []).map(
      (kind) =>
        `max by (namespace, ${kind === 'pod' ? 'pod, ' : ''}${owners}) (kube_${kind}_labels{${selectors.kubeStateMetrics}})`,
    ),
    pods: `max by (namespace, pod, uid, node, created_by_kind, created_by_name) (${select('info')} * ${PRESENT} or ${sinceLastStep(select('info'))})`,
    tolerating: `max by (namespace, pod) (${sinceLastStep(tolerations)} or ${tolerations})`,
    // kube-state-metrics has only the spec's, which is not in force during a resize, and not the pod's own.
    limits: `${each(`${inForce} > 0`)} or ${each(ofContainers('resource_limits', 'resource="memory"'))}`,
    images: `max by (namespace, pod, container, image_spec, image, init) (${select('container_info')} or ${sidecars})`,
    statuses: `count(${select('container_status_restarts_total')})`,
    // How many times it has ended: a restart is counted only once the back-off is over.
    kills: `((${restarts} + ${stopped} or ${restarts}) and ${killed}) or ${killed}`,
    killedAt: `${each(select('container_status_last_terminated_timestamp'))} and ${each(killedBefore)}`,
    evicted: `max by (namespace, pod) (((${evicted}) and on (node) ${pressed}) * ${SHORT_OF_MEMORY} or (${evicted}))`,
  };
}
