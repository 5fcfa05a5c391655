import { COMPLETE, HELD, labelsOf, own } from '../promql/series.js';
import type { Query } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { HOUR } from '../model/units.js';
import type { RecordingRule } from './rule-types.js';

const POLLED = 'process:kubeleak_target:polled';
const LISTED = 'cluster:kubeleak_nodes:listed';
/** 1 while every shard is scraped, and was 5 minutes ago too. */
export const SETTLED = 'cluster:kubeleak_shards:settled';
/** For a finding that kubeleak lost in a cold start and has not made again: when it was last warming up. */
const LOST = 'process:kubeleak_finding:lost';
/** Warming up ends after half of a cause's window, and a leak at the slowest rate is found in a whole one. */
const SECONDS_TO_FIND_AGAIN = 5 * HOUR;
/** 1 for each component and named target that the exporter covers. The rules-only set leaves those to it. */
export const COVERED = 'component:kubeleak_target:covered';

/** A closer look at a leaking container names a process's cause. Its alert stays the same one. */
function asContainerLeak(findings: string): string {
  return `label_replace(${findings}, "cause", "container-leak", "component", ".+")`;
}

/** Remembers findings, so that no alert resolves because kubeleak could not look. */
export function holdingRules(query: Query): RecordingRule[] {
  const { cluster } = query;
  const [up, shards, resident] = [
    own(query, METRICS.targetUp),
    own(query, METRICS.shards),
    own(query, METRICS.residentMemory),
  ];
  const process = labelsOf(query, 'process');
  return [
    {
      record: COMPLETE,
      expr: `group by (${cluster}) (${shards} or ${up})\nunless count by (${cluster}) (group by (${cluster}, shard) (${shards})) < min by (${cluster}) (${shards})`,
    },
    { record: SETTLED, expr: `${COMPLETE} and ${COMPLETE} offset 5m` },
    {
      record: LISTED,
      expr: `${COMPLETE} unless max by (${cluster}) (${own(query, METRICS.sourceUp, 'source="nodes"')}) == 0`,
    },
    { record: POLLED, expr: `group by (${process}) (${up} or ${resident})` },
    ...processRules(query),
    ...containerRules(query),
    {
      record: COVERED,
      expr: `group by (${cluster}, component, target) (${up} == 1 or ${resident} or ${HELD.process})`,
    },
  ];
}

function processRules(query: Query): RecordingRule[] {
  const process = labelsOf(query, 'process');
  const same = `on (${process}, cause)`;
  const found = own(query, METRICS.finding, 'component!="", container=""');
  const lost = [
    `((${HELD.process} and ${same} ${own(query, METRICS.unknown, 'reason="warming-up"')}) * time()`,
    `or ${LOST} > time() - ${SECONDS_TO_FIND_AGAIN})`,
    `unless ${same} ${own(query, METRICS.finding)}`,
  ];
  const clear = [
    `${HELD.process} and on (${process}) ${POLLED}`,
    `${same} ${found}`,
    `${same} ${own(query, METRICS.unknown)} == 1`,
    LOST,
  ];
  return [
    { record: LOST, expr: lost.join('\n') },
    ...heldUntil(HELD.process, `group by (${process}, cause) (${found} == 1)`, {
      clear: clear.join('\nunless '),
      removed: removed(query, HELD.process, process, POLLED),
    }),
  ];
}

function containerRules(query: Query): RecordingRule[] {
  const { cluster } = query;
  const container = labelsOf(query, 'workload', 'node', 'cause');
  const found = own(query, METRICS.finding, 'container!=""');
  const kubelets = `${POLLED}{component="kubelet"}`;
  const gone = (findings: string): string =>
    `${HELD.workload} and on (${cluster}, node) ${kubelets}\nunless on (${container}) ${asContainerLeak(findings)}`;
  // These reasons are about some other container.
  const onNode = own(query, METRICS.unknown, 'reason!~"few-samples|ambiguous"');
  const everywhere = own(query, METRICS.unknown, 'node=""');
  return heldUntil(HELD.workload, `group by (${container}) (${asContainerLeak(found)} == 1)`, {
    clear: `${gone(found)}\nunless on (${cluster}, node, cause) ${onNode} == 1\nunless on (${cluster}, cause) ${everywhere} == 1`,
    // Unknown is by node, and may be about another container, so it holds for a limited time.
    expired: gone(`present_over_time(${found}[6h])`),
    removed: removed(query, HELD.workload, `${cluster}, node`, kubelets),
  });
}

/** A finding is held until a reason to end it is recorded. So a result that comes late can only delay the end. */
function heldUntil(held: string, found: string, reasons: Record<string, string>): RecordingRule[] {
  const ended = held.replace(':held', ':ended');
  return [
    ...Object.entries(reasons).map(([reason, expr]) => ({ record: ended, expr, labels: { reason } })),
    { record: held, expr: `${found}\nor ${held} unless ignoring (reason) ${ended}` },
  ];
}

/** A target that is not reported counts as removed only after a while, and only if kubeleak is whole. */
function removed({ cluster }: Query, held: string, labels: string, polled: string): string {
  return `${held} and on (${cluster}) (${LISTED} and ${LISTED} offset 10m)\nunless on (${labels}) present_over_time(${polled}[15m])`;
}
