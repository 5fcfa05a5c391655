import type { Alert } from '../model/guide.js';
import { allAsText, annotationsOf } from './annotations.js';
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
