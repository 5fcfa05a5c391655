import type { Condition, Query, RuleQuery } from '../model/guide.js';
import { MINUTE } from '../model/units.js';
import { POD_NAME } from '../model/workload-names.js';
import { floorOf, type Level } from './climb.js';
import { labelsOf } from './series.js';
import { duration, indent } from './text.js';

// Rules-only mode: containers as cAdvisor and kube-state-metrics show them.

/** Leaves out cAdvisor's series for whole pods and for their sandboxes. */
export const CONTAINERS = 'container!="", container!="POD"';

// Kubernetes makes its suffixes from an alphabet without vowels.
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
const KILLED = 'reason="OOMKilled"';

/** The restarts of each container whose last end was an OOM kill. */
function restartsOfKilled(query: Query): string {
  const labels = containerLabels(query);
  const restarts = withSidecars(
    query,
    (state) =>
      `${state('status_restarts_total')} and on (${labels}) ${state('status_last_terminated_reason', KILLED)} == 1`,
  );
  return `max by (${labels}) (${indent(restarts)})`;
}

// A selector over every container is what these rules cost, so what is needed twice is recorded, for few of them.

/** Recorded for each container that was OOM-killed within the last hour. */
export const KILLED_LATELY = 'container:kubeleak_oom_kills:present1h';
/** Recorded for each container that is rising: the share of its limit that the last step added. */
export const RISE = 'container:kubeleak_limit_share:rise20m';
/** Recorded for each container that is within a tenth of its limit: the share that it holds. */
export const NEAR_LIMIT = 'container:kubeleak_limit_share:high';
const STEP = 20 * MINUTE;

export function limitRecords(query: Query): { record: string; expr: string }[] {
  const level = levelOf(query);
  return [
    { record: NEAR_LIMIT, expr: nearLimit(query) },
    { record: RISE, expr: `(${level(0)} - ${level(STEP)}) / ${limitOf(query)} > 1 / 200` },
  ];
}

function nearLimit(query: Query): string {
  return `${levelOf(query)(0)} / ${limitOf(query)} > 0.9`;
}

export function killRecord(query: Query): { record: string; expr: string } {
  const { cluster, select } = query;
  const by = `max by (${containerLabels(query)})`;
  const state = (write: Parameters<typeof withSidecars>[1]): string =>
    `${by} (${indent(withSidecars(query, write))})`;
  const hourAgo = state((metric) => `${metric('status_restarts_total')} offset 1h`);
  const killed = state((metric) => metric('status_last_terminated_reason', KILLED));
  const isNew = `on (${cluster}, namespace, pod) ${select('kubeStateMetrics', 'kube_pod_created')} > time() - 3600`;
  const ended = (offset: string): string =>
    state((metric) => `${metric('status_terminated_reason', KILLED)}${offset} == 1`);
  return {
    record: KILLED_LATELY,
    expr: `${restartsOfKilled(query)} > (${hourAgo} or ${killed} * 0 and ${isNew})\nor ${ended('')} unless ${ended(' offset 1h')}`,
  };
}

/** A steady climb that reaches the limit within the threshold, in hours. Its value is the seconds left. */
export function nearingLimit(query: RuleQuery): Condition {
  const steady = [
    `round((1 - (${levelOf(query)(0)} / ${limitOf(query)} > 0.5)) / ${RISE} * ${STEP}, 60) < ${query.threshold} * 3600`,
    ...[STEP, 2 * STEP].map((ago) => `and abs(${RISE} offset ${duration(ago)} / ${RISE} - 1) < 0.35`),
  ];
  return {
    when: byWorkload(query, 'min', steady.join('\n')),
    holdWhile: byWorkload(query, 'group', `${RISE} or ${KILLED_LATELY}`),
  };
}

function levelOf(query: Query): Level {
  const rss = query.select('cadvisor', 'container_memory_rss', CONTAINERS);
  return floorOf(`max by (${containerLabels(query)})`, rss, 2 * MINUTE);
}

function limitOf(query: Query): string {
  const limits = withSidecars(query, (state) => state('resource_limits', 'resource="memory"'));
  return `max by (${containerLabels(query)}) (${indent(limits)})`;
}
