import type { Alert } from '../model/guide.js';
import { SCOPE_LABELS } from '../promql/series.js';
import { describe, describeFleet } from './description.js';
import { raisedAlone } from './raising.js';
import { type AlertingRule, RECORDS, type RuleSet } from './rule-types.js';
import type { RuleSettings } from './settings.js';

/** An alert's rule for one subject or, with `fleet`, the one that stands for many nodes. */
export function alertingRule(
  alert: Alert,
  set: RuleSet,
  settings: RuleSettings,
  fleet = false,
): AlertingRule {
  const { name, scope } = alert;
  const tuning = settings.alerts[name] ?? {};
  return {
    alert: name,
    expr:
      scope === 'process'
        ? `${RECORDS[set][fleet ? 'fleet' : 'process']}{alertname="${name}"}`
        : raisedAlone(alert, set, settings),
    for: tuning.for ?? alert.for,
    labels: {
      severity: tuning.severity ?? alert.severity,
      ...(fleet && { scope: 'fleet' }),
      ...allAsText(tuning.labels),
    },
    annotations: annotationsOf(alert, set, fleet, settings),
  };
}

/** Keeps a user's text from being read as a Prometheus template. */
function allAsText(texts: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(texts).map(([key, text]) => [key, text.replaceAll('{{', '{{ "{{" }}')]),
  );
}

function annotationsOf(
  alert: Alert,
  set: RuleSet,
  fleet: boolean,
  settings: RuleSettings,
): Record<string, string> {
  const tuning = settings.alerts[alert.name] ?? {};
  const subject = subjectQuery(alert, set, fleet);
  // The exporter, which serves the runbooks, may be missing or be what has failed.
  const standsAlone = set === 'rulesOnly' || alert.scope === 'cluster';
  return {
    summary: alert.summary,
    description: fleet
      ? describeFleet(alert, set, settings.clusterLabel)
      : describe(alert, settings.clusterLabel),
    ...(set === 'exporter' &&
      alert.by?.includes('cause') && { finding_url: `${settings.page}/finding${subject}` }),
    ...(standsAlone && allAsText({ runbook: inBrief(alert) })),
    ...runbookLink(alert, set, subject, settings),
    ...settings.annotationTemplates,
    ...allAsText(tuning.annotations),
    ...tuning.annotationTemplates,
  };
}

/** The exporter fills the subject into a runbook's commands. In rules-only mode, nothing serves runbooks until the user says what does. */
function runbookLink(
  { name }: Alert,
  set: RuleSet,
  subject: string,
  { runbookUrl: own, url, page }: RuleSettings,
): Record<string, string> {
  if (own)
    return allAsText({ runbook_url: own.includes('{alert}') ? own.replaceAll('{alert}', name) : own + name });
  return set === 'exporter' || url ? { runbook_url: `${page}/runbooks/${name}${subject}` } : {};
}

/** The query by which the status page knows an alert's subject. */
function subjectQuery({ scope, cause, by }: Alert, set: RuleSet, fleet: boolean): string {
  if (scope === 'cluster') return '';
  const value = (label: string): string => `${label}={{ $labels.${label} }}`;
  // A workload's finding may have a closer cause than its alert. Kubernetes' names need no escaping.
  if (scope === 'workload') return `?${SCOPE_LABELS.workload.map(value).join('&')}`;
  const start = by?.includes('cause') ? `?${cause ? `cause=${cause}` : value('cause')}&` : '?';
  if (fleet) return `${start}component=kubelet`;
  // Without the exporter, a controller-manager's `node` is its address.
  const node =
    set === 'exporter' ? 'with $labels.node' : 'with and (eq $labels.component "kubelet") $labels.node';
  return `${start}{{ ${node} }}node={{ urlquery . }}&{{ end }}${value('component')}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}`;
}

function inBrief({ name, runbook }: Alert): string {
  const steps = runbook.mitigation
    .filter(({ only }) => only !== 'finding')
    .map(({ text }) => (typeof text === 'string' ? text : text(undefined)))
    .join(' ');
  return `${steps} Commands: runbooks/${name}.md of \`kubeleak generate\`.`;
}
