import type { Alert, Query } from '../model/guide.js';
import { COMPLETE, DUE, labelsOf } from '../promql/series.js';
import { indent } from '../promql/text.js';
import { COVERED } from './holding.js';
import { superseded } from './precedence.js';
import type { RecordingRule, RuleSet } from './rule-types.js';
import type { RuleSettings } from './settings.js';

/** Records the subjects for which an alert is due: its condition holds, and no other alert has taken its place. */
export function dueRules(alert: Alert, set: RuleSet, query: Query, settings: RuleSettings): RecordingRule[] {
  const { name, cause, scope, by = [] } = alert;
  const labels = labelsOf(query, scope, ...by);
  const threshold = String(settings.alerts[name]?.threshold ?? alert.threshold?.default);
  const { when, holdWhile, reads } = alert.condition({ ...query, threshold });
  const last = `or on (${labels}) ${DUE}{alertname="${name}"}`;
  const holds = holdWhile ? [`${last} and on (${labels}) (${indent(holdWhile)})`] : [];
  // Findings have a memory of their own. The rest stay as they are while kubeleak is away or just back.
  if (set === 'exporter' && scope === 'process' && !by.includes('cause')) {
    holds.push(`${last} unless on (${query.cluster}) (${COMPLETE} and ${COMPLETE} offset 5m)`);
  }
  const condition = holds.length > 0 ? [`(${indent(when)})`, ...holds].join('\n') : when;
  const others = superseded(alert, set, query);
  const exceptions = [
    ...(others ? [`unless on (${labels}) (${indent(others)})`] : []),
    ...(set === 'rulesOnly' ? unlessCovered(alert, query) : []),
  ];
  const due = {
    record: DUE,
    expr: exceptions.length > 0 ? [`(${indent(condition)})`, ...exceptions].join('\n') : condition,
    labels: { alertname: name, ...(cause && { cause }) },
  };
  return reads ? [{ ...reads, labels: { alertname: name } }, due] : [due];
}

/** The exporter covers containers through kubelets, and a process of no known kind only if it has the job's name. */
function unlessCovered({ scope }: Alert, { cluster }: Query): string[] {
  const unless = (labels: string, matcher: string): string =>
    `unless on (${labels}) present_over_time(${COVERED}{${matcher}}[30m])`;
  return scope === 'process'
    ? [unless(`${cluster}, component`, 'component!="process"'), unless(`${cluster}, target`, 'target!=""')]
    : [unless(cluster, 'component="kubelet"')];
}
