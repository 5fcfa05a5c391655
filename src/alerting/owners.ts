import type { AlertingSettings } from '../model/alerting-settings.js';
import type { Each, Query } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { withWorkload } from '../promql/containers.js';
import { own } from '../promql/series.js';
import { indent } from '../promql/text.js';
import { type RecordingRule, RECORDS, type RuleSet } from './rule-types.js';

export interface OwnerSettings extends Pick<AlertingSettings, 'clusterLabel'> {
  /** The names of the owner labels. `comma` is empty for the first. */
  eachOwner: Each<{ label: string; comma: string }>;
  /** The text if there is any owner label, or else nothing. */
  ifOwners: (text: string) => string;
}

/** Recorded: 1, with the owner labels, for each workload that has an alert due. Each set has its own. */
export const OWNER: Record<RuleSet, string> = {
  exporter: 'workload:kubeleak_finding:owner',
  rulesOnly: 'workload:kubeleak_suspect:owner',
};

export const workloadLabels = (cluster: string): string => `${cluster}, namespace, workload`;

const listOf = ({ eachOwner }: OwnerSettings, prefix = ''): string =>
  eachOwner(({ label, comma }) => comma + prefix + label);

/** Empty without owner labels. The first owner found stays, because an alert whose labels change notifies again. */
export function ownerRule(set: RuleSet, query: Query, settings: OwnerSettings): RecordingRule {
  const workload = workloadLabels(query.cluster);
  const due = `group by (${workload}) (${RECORDS[set].due}{container!=""})`;
  const labelled =
    set === 'exporter'
      ? `${own(query, METRICS.finding, 'container!=""')}\nor on (${workload}) ${due}`
      : fromState(due, query, settings);
  const found = `topk by (${workload}) (1, group by (${workload}, ${listOf(settings)}) (${indent(labelled)}))`;
  return {
    record: OWNER[set],
    expr: settings.ifOwners(`(${OWNER[set]} or on (${workload}) ${found})\nand on (${workload}) ${due}`),
  };
}

/** Each label is the pod's, or else its namespace's. A workload with neither keeps its series. */
function fromState(due: string, { cluster, select }: Query, settings: OwnerSettings): string {
  const join = (left: string, labels: string, right: string): string =>
    settings.eachOwner(() => 'label_replace(') +
    indent(
      `${left}\n* on (${labels}) group_left (${listOf(settings, 'label_')}) topk by (${labels}) (1, ${right} or on (${labels}) ${due})`,
    ) +
    settings.eachOwner(({ label }) => `, "${label}", "$1", "label_${label}", "(.+)")`);
  const namespace = `${cluster}, namespace`;
  const pods = withWorkload(`${select('kubeStateMetrics', 'kube_pod_labels')} and on (${namespace}) ${due}`);
  return join(
    join(due, namespace, select('kubeStateMetrics', 'kube_namespace_labels')),
    workloadLabels(cluster),
    pods,
  );
}

/** Adds the owner labels to the series of workloads. */
export function withOwners(promql: string, set: RuleSet, settings: OwnerSettings): string {
  const join = `\n* on (${workloadLabels(settings.clusterLabel)}) group_left (${listOf(settings)}) ${OWNER[set]}`;
  return settings.ifOwners('(') + promql + settings.ifOwners(`)${join}`);
}
