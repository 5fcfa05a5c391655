// From the subjects that are due to the alerts that are raised. These rules are the same for every alert.
import type { Alert, Query } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { labelsOf, own, SCOPE_LABELS } from '../promql/series.js';
import { ALERTS } from './alerts/catalogue.js';
import { COVERED } from './holding.js';
import { withOwners } from './owners.js';
import { type RecordingRule, RECORDS, type RuleSet } from './rule-types.js';
import type { RuleSettings } from './settings.js';

/** Recorded in rules-only mode: the processes that are due, not ignored, and not covered by the exporter. */
const WANTED = 'process:kubeleak_suspect:wanted';

const fires = (matchers = ''): string => `ALERTS{alertname=~"Kubeleak.+", ${matchers}alertstate="firing"}`;
const fleetLabels = ({ cluster }: Query): string => `${cluster}, alertname, cause, component`;
const fleetFires = (query: Query): string => `on (${fleetLabels(query)}) ${fires('scope="fleet", ')}`;

export function firingRule(set: RuleSet, query: Query): RecordingRule {
  const { due, firing } = RECORDS[set];
  const subject = labelsOf(query, 'process', ...SCOPE_LABELS.workload, 'alertname', 'cause');
  return {
    record: firing,
    expr: `${due} and on (${subject}) ${fires()}\nor ${due} and ${fleetFires(query)}`,
  };
}

/** Once a fleet's alert fires it stays to the last node, or a fleet that is being repaired would notify anew for each. */
export function processRules(set: RuleSet, query: Query, settings: RuleSettings): RecordingRule[] {
  const { due, process, fleet, versions, examples } = RECORDS[set];
  const { cluster } = query;
  const wanted = set === 'exporter' ? due : WANTED;
  const processes = `${wanted}{component!=""}`;
  const kubelets = `${wanted}{component="kubelet", node!=""}`;
  const nodes = `count by (${fleetLabels(query)}) (${kubelets})`;
  const many = `${nodes} >= ${settings.manyNodes}`;
  const info =
    set === 'exporter'
      ? own(query, METRICS.targetInfo, 'component="kubelet"')
      : `label_replace(${query.select('kubelet', 'kubernetes_build_info')}, "version", "$1", "git_version", "(.*)")`;
  const subject = labelsOf(query, 'process', 'alertname', 'cause');
  return [
    ...(set === 'rulesOnly' ? [wantedRule(query, settings)] : []),
    { record: fleet, expr: `${many}\nor ${nodes}\n  and ${fleetFires(query)}` },
    {
      record: process,
      expr: [
        `max without (rank) (`,
        `  ${processes} unless on (${fleetLabels(query)}) ${many}`,
        `  or ${processes} and on (${subject}) ${fires()}`,
        `) unless ${fleetFires(query)}`,
      ].join('\n'),
    },
    { record: examples, expr: `topk by (${fleetLabels(query)}) (5, ${kubelets})` },
    {
      record: versions,
      expr: `count by (${fleetLabels(query)}, version) (\n  ${kubelets}\n  * on (${cluster}, node) group_left (version) topk by (${cluster}, node) (1, ${info})\n)`,
    },
  ];
}

/** The exporter covers a process of no known kind only if it has the job's name. */
function wantedRule(query: Query, settings: RuleSettings): RecordingRule {
  const ignored = ALERTS.rulesOnly.flatMap((alert) =>
    alert.scope === 'process' ? unlessIgnored(alert, settings) : [],
  );
  const covered =
    unlessCovered(`${query.cluster}, component`, 'component!="process"') +
    unlessCovered(`${query.cluster}, target`, 'target!=""');
  return { record: WANTED, expr: `${RECORDS.rulesOnly.due}{component!=""}${covered}${ignored.join('')}` };
}

/** What the rule of an alert about a workload or the cluster selects. The exporter covers containers through kubelets. */
export function raisedAlone(alert: Alert, set: RuleSet, settings: RuleSettings): string {
  const exceptions =
    set === 'rulesOnly'
      ? unlessCovered(settings.clusterLabel, 'component="kubelet"') + unlessIgnored(alert, settings)
      : '';
  const due = `${RECORDS[set].due}{alertname="${alert.name}"}${exceptions}`;
  const expr = alert.precedence ? `max without (rank) (${due})` : due;
  return alert.scope === 'workload' ? withOwners(expr, set, settings) : expr;
}

function unlessCovered(labels: string, matcher: string): string {
  return `\nunless on (${labels}) present_over_time(${COVERED}{${matcher}}[30m])`;
}

/** An ignored alert stays due, so that its fault does not come back under another name. The exporter ignores for its own set. */
function unlessIgnored({ name, cause }: Alert, settings: RuleSettings): string {
  if (!cause) return '';
  return settings.eachIgnore(cause)(
    ({ matchers, conditions }) =>
      `\nunless (${RECORDS.rulesOnly.due}{alertname="${name}"${matchers}}${conditions})`,
  );
}
