import type { Condition, Query, RecordedStep, RuleQuery } from '../model/guide.js';
import { MINUTE } from '../model/units.js';
import { POD_NAME } from '../model/workload-names.js';
import { labelsOf } from './series.js';
import { duration, floorOf, indent } from './text.js';

// Rules-only mode: containers as cAdvisor and kube-state-metrics show them.

/** Leaves out cAdvisor's series for whole pods and for their sandboxes. */
export const CONTAINERS = 'container!="", container!="POD"';

/** Adds the workload that each pod's name gives away. */
export function withWorkload(promql: string): string {
  return `label_replace(${indent(promql)}, "workload", "$1", "pod", "${POD_NAME}")`;
}

export function byWorkload(query: Query, aggregate: string, promql: string): string {
  return `${aggregate} by (${labelsOf(query, 'workload')}) (${withWorkload(promql)})`;
}

/** Selects a metric of kube-state-metrics by the end of its name. */
type SelectState = (name: string, matchers?: string) => string;

/** kube-state-metrics lists a native sidecar only among the init containers. */
export function withSidecars({ select }: Query, write: (state: SelectState) => string): string {
  const among = (kind: string): string =>
    write((name, matchers) => select('kubeStateMetrics', `kube_pod_${kind}_${name}`, matchers));
  return `${among('container')}\nor ${among('init_container')}`;
}

export const containerLabels = ({ cluster }: Query): string => `${cluster}, namespace, pod, container`;

// A selector over every container is what these rules cost, so what is needed twice is recorded, for few of them.

/** Recorded for each container that was OOM-killed within the last hour. */
export const RECENT_KILLS = 'container:kubeleak_oom_kills:present1h';
/** Recorded for each container that grows: the share of its limit that the last step added. */
export const LIMIT_GAIN = 'container:kubeleak_limit_share:rise20m';
/** Recorded for each container that is within a tenth of its limit: the share that it holds. */
export const NEAR_LIMIT = 'container:kubeleak_limit_share:high';
const STEP = 20 * MINUTE;

/** A value for each container, sidecars too, from kube-state-metrics. */
function fromState(query: Query, write: (state: SelectState) => string): string {
  return `max by (${containerLabels(query)}) (${indent(withSidecars(query, write))})`;
}

function memoryOf(query: Query, ago: number): string {
  const rss = query.select('cadvisor', 'container_memory_rss', CONTAINERS);
  return `max by (${containerLabels(query)}) (${floorOf(rss, 2 * MINUTE, ago)})`;
}

function asShareOfLimit(query: Query, bytes: string): string {
  return `${bytes}\n/ ${fromState(query, (state) => state('resource_limits', 'resource="memory"'))}`;
}

export function limitSteps(query: Query): RecordedStep[] {
  const gained = `(${memoryOf(query, 0)}\n- ${memoryOf(query, STEP)})`;
  return [
    { record: NEAR_LIMIT, expr: `${asShareOfLimit(query, memoryOf(query, 0))} > 0.9` },
    { record: LIMIT_GAIN, expr: `${asShareOfLimit(query, gained)} > 1 / 200` },
  ];
}

export function killSteps(query: Query): RecordedStep[] {
  const { cluster, select } = query;
  const killed = 'reason="OOMKilled"';
  const restarts = 'container:kubeleak_oom_kills:restarts';
  const ended = 'container:kubeleak_oom_kills:ended1h';
  const ofKilled = fromState(
    query,
    (state) =>
      `${state('status_restarts_total')}\n  and on (${containerLabels(query)}) ${state('status_last_terminated_reason', killed)} == 1`,
  );
  const endedBy = (offset: string): string =>
    fromState(query, (state) => `${state('status_terminated_reason', killed)}${offset} == 1`);
  const hourAgo = fromState(query, (state) => `${state('status_restarts_total')} offset 1h`);
  const isNew = `on (${cluster}, namespace, pod) ${select('kubeStateMetrics', 'kube_pod_created')} > time() - 3600`;
  return [
    { record: restarts, expr: ofKilled },
    { record: ended, expr: `${endedBy('')}\nunless ${endedBy(' offset 1h')}` },
    {
      record: RECENT_KILLS,
      expr: `${restarts} > (${hourAgo}\nor ${restarts} * 0 and ${isNew})\nor ${ended}`,
    },
  ];
}

/** Steady growth that reaches the limit within the threshold, in hours. Its value is the seconds left. */
export function nearingLimit(query: RuleQuery): Condition {
  const left = 'container:kubeleak_limit:seconds_left';
  const [soon, growing] = ['workload:kubeleak_limit:seconds_left', 'workload:kubeleak_limit:growing'];
  const share = `${asShareOfLimit(query, memoryOf(query, 0))} > 0.5`;
  const steady = [
    `${left} < ${query.threshold} * 3600`,
    ...[STEP, 2 * STEP].map((ago) => `abs(${LIMIT_GAIN} offset ${duration(ago)} / ${LIMIT_GAIN} - 1) < 0.35`),
  ];
  return {
    when: soon,
    holdWhile: growing,
    steps: [
      { record: left, expr: `round((1 - (${indent(share)})) / ${LIMIT_GAIN} * ${STEP}, 60)` },
      { record: growing, expr: byWorkload(query, 'group', `${LIMIT_GAIN} or ${RECENT_KILLS}`) },
      { record: soon, expr: byWorkload(query, 'min', steady.join('\nand ')) },
    ],
  };
}
