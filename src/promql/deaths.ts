import type { Query, RecordedStep } from '../model/guide.js';
import { labelsOf } from './series.js';
import { containerLabels, RECENT_KILLS, NEAR_LIMIT } from './containers.js';

// Rules-only mode: whether a death was the node's doing or the container's own.

/** Recorded, with `node`, for each container or pod that died within the hour on a node that was short of memory. */
const VICTIM = 'container:kubeleak_node_victims:present1h';
/** A little longer than a kill is remembered, so that what came just before it is too. */
const BEFORE_KILL = '70m';

export function nodesUnderPressure({ cluster, select }: Query, span?: string): string {
  const condition = select(
    'kubeStateMetrics',
    'kube_node_status_condition',
    'condition="MemoryPressure", status="true"',
  );
  return `max by (${cluster}, node) (${span ? `max_over_time(${condition}[${span}])` : condition}) == 1`;
}

export function victimSteps(query: Query): RecordedStep[] {
  const { cluster, select } = query;
  const pod = `${cluster}, namespace, pod`;
  const evicted = (offset: string): string =>
    `max by (${pod}) (${select('kubeStateMetrics', 'kube_pod_status_reason', 'reason="Evicted"')}${offset} == 1)`;
  const lately = 'pod:kubeleak_evictions:present1h';
  const placed = `max by (${pod}, node) (${select('kubeStateMetrics', 'kube_pod_info')}\n  and on (${cluster}, node) ${nodesUnderPressure(query, BEFORE_KILL)})`;
  return [
    { record: lately, expr: `${evicted('')}\nunless ${evicted(' offset 1h')}` },
    {
      record: VICTIM,
      expr: `(${RECENT_KILLS} or ${lately})\n* on (${pod}) group_left (node) topk by (${pod}) (1, ${placed})`,
    },
  ];
}

export function deathsOnShortNodes(query: Query): string {
  return `count by (${labelsOf(query, 'process')}) (label_replace(${VICTIM}, "component", "kubelet", "", ""))`;
}

/** The kills that were not the node's doing. */
export function ownKills(query: Query): string {
  return `${RECENT_KILLS} unless on (${containerLabels(query)}) ${VICTIM}`;
}

export function killedNearLimit(query: Query): string {
  return `${ownKills(query)} and on (${containerLabels(query)}) present_over_time(${NEAR_LIMIT}[${BEFORE_KILL}])`;
}
