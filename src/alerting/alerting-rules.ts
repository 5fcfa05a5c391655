import type { Alert } from '../model/guide.js';
import { DUE, SCOPE_LABELS } from '../promql/series.js';
import { allAsText, annotationsOf } from './annotations.js';
import { describe, describeFleet } from './description.js';
import { withOwners } from './owners.js';
import { outranking } from './precedence.js';
import type { AlertingRule, RuleSet } from './rule-types.js';
import type { RuleSettings } from './settings.js';

/** The rules that fire an alert that is due: one for each subject and, for processes, one for many nodes. */
export function alertingRules(alert: Alert, set: RuleSet, settings: RuleSettings): AlertingRule[] {
  const { name, scope, by = [] } = alert;
  const { clusterLabel: cluster, manyNodes } = settings;
  const tuning = settings.alerts[name] ?? {};
  const rule = (expr: string, description: string, labels = {}): AlertingRule => ({
    alert: name,
    expr,
    for: tuning.for ?? alert.for,
    labels: { severity: tuning.severity ?? alert.severity, ...labels, ...allAsText(tuning.labels) },
    annotations: annotationsOf(alert, set, description, settings),
  });

  const subject = [cluster, ...SCOPE_LABELS[scope], ...by].join(', ');
  const due = (matchers = ''): string => dueAndNotIgnored(alert, set, matchers, settings);
  const fires = (matchers = ''): string => `ALERTS{alertname="${name}", ${matchers}alertstate="firing"}`;
  const higher = outranking(alert, set);
  const unlessOutranked = higher ? `\nunless on (${subject}) ${DUE}{${higher}}` : '';
  const goesOn = `\nor ${due()} and on (${subject}) ${fires()}`;
  if (scope !== 'process') {
    const expr = higher ? due() + unlessOutranked + goesOn : due();
    return [rule(scope === 'workload' ? withOwners(expr, set, settings) : expr, describe(alert, cluster))];
  }

  const fleet = `${cluster}, cause, component`;
  const kubelets = due(', component="kubelet", node!=""');
  const many = `count by (${fleet}) (${kubelets}${unlessOutranked.replace('\n', ' ')}) >= ${manyNodes}`;
  const fleetFires = `on (${fleet}) ${fires('scope="fleet", ')}`;
  return [
    // Once it fires it stays to the last node, or a fleet that is being repaired would notify anew for each.
    rule(
      `count by (${fleet}) (${kubelets}) and ${fleetFires}\nor ${many}`,
      describeFleet(alert, set, cluster),
      { scope: 'fleet' },
    ),
    rule(
      `(\n${due()}${unlessOutranked}\nunless on (${fleet}) ${many}${goesOn}\n)\nunless ${fleetFires}`,
      describe(alert, cluster),
    ),
  ];
}

/** An ignored alert stays due, so that its fault does not come back under another name. The exporter ignores for its own set. */
function dueAndNotIgnored(
  { name, cause }: Alert,
  set: RuleSet,
  more: string,
  settings: RuleSettings,
): string {
  const due = (matchers: string): string => `${DUE}{alertname="${name}"${matchers}}`;
  if (set === 'exporter' || !cause) return due(more);
  const ignored = settings.eachIgnore(cause)(
    ({ matchers, conditions }) => ` unless (${due(matchers)}${conditions})`,
  );
  return `(${due(more)}${ignored})`;
}
