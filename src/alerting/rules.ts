import { ALERTS } from './alerts/catalogue.js';
import { COMPLETE, indent, labelsOf } from '../promql/promql.js';
import type { AlertingSettings } from '../model/alerting-settings.js';
import type { Alert, Query } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { asText, describe, describeFleet } from './annotations.js';
import { COVERED, holdingRules, type RecordingRule } from './holding.js';
import { createQuery } from './query.js';

export type RuleSet = keyof typeof ALERTS;

export interface AlertingRule {
  alert: string;
  expr: string;
  for: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

export interface RuleGroup {
  name: string;
  interval: string;
  rules: (RecordingRule | AlertingRule)[];
}

/** Recorded for each alert and subject while the alert is due, with the value that its description quotes. */
const DUE = 'subject:kubeleak_alert:due';

export const SET_NAMES: Record<RuleSet, string> = { exporter: 'kubeleak', rulesOnly: 'kubeleak-rules-only' };

const VERSIONS: Record<RuleSet, string> = {
  exporter: `${METRICS.targetInfo.name}{component="kubelet"}`,
  rulesOnly: 'label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")',
};

/** One group in order of rank, so that each rule sees what those above it have just decided. */
export function ruleGroups(set: RuleSet, settings: AlertingSettings): RuleGroup[] {
  const query = createQuery(settings);
  const rules = ALERTS[set]
    .filter(({ name }) => settings.alerts[name]?.enabled !== false)
    .sort((a, b) => (a.precedence?.rank ?? 0) - (b.precedence?.rank ?? 0))
    .flatMap((alert) => [
      dueRule(alert, set, query, settings),
      ...alertingRules(alert, set, query, settings),
    ]);
  return [
    {
      name: SET_NAMES[set],
      interval: settings.interval,
      rules: [...(set === 'exporter' ? holdingRules(query) : []), ...rules],
    },
  ];
}

function dueRule(alert: Alert, set: RuleSet, query: Query, settings: AlertingSettings): RecordingRule {
  const { name, cause, scope, by = [] } = alert;
  const labels = labelsOf(query, scope, ...by);
  const threshold = String(settings.alerts[name]?.threshold ?? alert.threshold?.default);
  const { when, holdWhile } = alert.condition({ ...query, threshold });
  const last = `or on (${labels}) ${DUE}{alertname="${name}"}`;
  const holds = holdWhile ? [`${last} and on (${labels}) (${indent(holdWhile)})`] : [];
  // Findings have a memory of their own. The rest stay as they are while kubeleak is away or just back.
  if (set === 'exporter' && scope === 'process' && !by.includes('cause')) {
    holds.push(`${last} unless on (${query.cluster}) (${COMPLETE} and ${COMPLETE} offset 5m)`);
  }
  const condition = holds.length > 0 ? [`(${indent(when)})`, ...holds].join('\n') : when;
  const exceptions = superseding(alert, set, query).map(
    (others) => `unless on (${labels}) (${indent(others)})`,
  );
  if (set === 'rulesOnly') {
    const covered = scope === 'process' ? `${query.cluster}, component` : query.cluster;
    exceptions.push(`unless on (${covered}) present_over_time(${COVERED}[30m])`);
  }
  return {
    record: DUE,
    expr: exceptions.length > 0 ? [`(${indent(condition)})`, ...exceptions].join('\n') : condition,
    labels: { alertname: name, ...(cause && { cause }) },
  };
}

/** The subjects of alerts that outrank this one. Only an alert that fires counts, so a fault is never left with none. */
function superseding({ scope, precedence }: Alert, set: RuleSet, { cluster }: Query): string[] {
  const names = ALERTS[set]
    .filter(
      (other) => other.scope === scope && (other.precedence?.rank ?? Infinity) < (precedence?.rank ?? 0),
    )
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const matcher = `alertname=~"${names.join('|')}"`;
  const lately = (series: string): string =>
    precedence?.quietFor ? `present_over_time(${series}[${precedence.quietFor}])` : series;
  const fires = (more = ''): string => lately(`ALERTS{${matcher}, ${more}alertstate="firing"}`);
  if (scope !== 'process') return [fires()];
  const inFleet = `${lately(`${DUE}{${matcher}}`)}\n  and on (${cluster}, alertname, cause, component) ${fires('scope="fleet", ')}`;
  return [`${fires()}\nor ${inFleet}`];
}

function alertingRules(
  alert: Alert,
  set: RuleSet,
  { cluster }: Query,
  settings: AlertingSettings,
): AlertingRule[] {
  const { name } = alert;
  const tuning = settings.alerts[name] ?? {};
  const rule = (expr: string, description: string, labels = {}): AlertingRule => ({
    alert: name,
    expr,
    for: tuning.for ?? alert.for,
    labels: { severity: tuning.severity ?? alert.severity, ...labels, ...allAsText(tuning.labels) },
    annotations: {
      summary: alert.summary,
      description,
      ...allAsText({ runbook_url: runbookUrl(settings, name), ...tuning.annotations }),
    },
  });
  const due = `${DUE}{alertname="${name}"}`;
  if (alert.scope !== 'process') return [rule(due, describe(alert, cluster))];

  const fleet = `${cluster}, cause, component`;
  const nodes = `count by (${fleet}) (${DUE}{alertname="${name}", component="kubelet"})`;
  const fleetFires = `on (${fleet}) ALERTS{alertname="${name}", scope="fleet", alertstate="firing"}`;
  const members = (subject: string): string => `${DUE}{alertname="${name}", ${subject}}`;
  return [
    // Once it fires it stays to the last node, or a fleet that is being repaired would notify anew for each.
    rule(
      `${nodes} >= ${settings.manyNodes}\nor ${nodes} and ${fleetFires}`,
      describeFleet(alert, cluster, members, VERSIONS[set]),
      { scope: 'fleet' },
    ),
    rule(`${due}\nunless ${fleetFires}`, describe(alert, cluster)),
  ];
}

function allAsText(texts: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, asText(text)]));
}

function runbookUrl({ runbookUrl: url }: AlertingSettings, alert: string): string {
  return url.includes('{alert}') ? url.replaceAll('{alert}', alert) : url + alert;
}
