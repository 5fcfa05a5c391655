import { COMPLETE, HELD, labelsOf, own } from '../promql/series.js';
import type { Query } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { HOUR } from '../model/units.js';
import type { RecordingRule } from './rule-types.js';

const POLLED = 'process:kubeleak_target:polled';
const LISTED = 'cluster:kubeleak_nodes:listed';
/** For a finding that kubeleak lost in a cold start and has not made again: when it was last warming up. */
const LOST = 'process:kubeleak_finding:lost';
/** Warming up ends after half of a cause's window, and a leak at the least rate is found in a whole one. */
const SECONDS_TO_FIND_AGAIN = 5 * HOUR;
/** 1 for each component and named target that the exporter covers. The rules-only set leaves those to it. */
export const COVERED = 'component:kubeleak_target:covered';

const IN_CONTAINER = 'container!=""';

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
  const container = labelsOf(query, 'workload', 'node', 'cause');
  const finding = (matchers: string): string => own(query, METRICS.finding, matchers);
  // These two reasons are about some other container's kill.
  const unjudged = own(query, METRICS.unknown, 'reason!~"no-limit|few-samples"');
  return [
    {
      record: COMPLETE,
      expr: `group by (${cluster}) (${shards} or ${up})\nunless count by (${cluster}) (group by (${cluster}, shard) (${shards})) < min by (${cluster}) (${shards})`,
    },
    {
      record: LISTED,
      expr: `${COMPLETE} unless max by (${cluster}) (${own(query, METRICS.sourceUp, 'source="nodes"')}) == 0`,
    },
    { record: POLLED, expr: `group by (${process}) (${up} or ${resident})` },
    {
      record: LOST,
      expr: [
        `((${HELD.process} and on (${process}, cause) ${own(query, METRICS.unknown, 'reason="warming-up"')}) * time()`,
        `or ${LOST} > time() - ${SECONDS_TO_FIND_AGAIN})`,
        `unless on (${process}, cause) ${own(query, METRICS.finding)}`,
      ].join('\n'),
    },
    {
      record: HELD.process,
      expr: [
        `group by (${process}, cause) (${finding('component!="", container=""')} == 1)`,
        `or ${HELD.process} and on (${process}, cause) ${own(query, METRICS.unknown)} == 1`,
        `or ${HELD.process} and ${LOST} and on (${process}) ${POLLED}`,
        unreported(query, HELD.process, process, POLLED),
      ].join('\n'),
    },
    {
      record: HELD.workload,
      expr: [
        `group by (${container}) (${asContainerLeak(finding(IN_CONTAINER))} == 1)`,
        '# Unknown is by node, and may be about another container, so it holds for a limited time.',
        `or ${HELD.workload}`,
        `  and on (${container}) ${asContainerLeak(`present_over_time(${finding(IN_CONTAINER)}[6h])`)}`,
        `  and (${HELD.workload} and on (${cluster}, node, cause) ${unjudged} == 1 or ${HELD.workload} and on (${cluster}, cause) ${own(query, METRICS.unknown, 'node=""')} == 1)`,
        unreported(query, HELD.workload, `${cluster}, node`, `${POLLED}{component="kubelet"}`),
      ].join('\n'),
    },
    {
      record: COVERED,
      expr: `group by (${cluster}, component, target) (${up} == 1 or ${resident} or ${HELD.process})`,
    },
  ];
}

function unreported({ cluster }: Query, held: string, labels: string, polled: string): string {
  return [
    '# A target that is not reported counts as removed only after a while, and only if kubeleak is whole.',
    `or ${held} unless on (${labels}) ${polled} unless (`,
    `  ${held} and on (${cluster}) (${LISTED} and ${LISTED} offset 10m)`,
    `  unless on (${labels}) present_over_time(${polled}[15m])`,
    ')',
  ].join('\n');
}
