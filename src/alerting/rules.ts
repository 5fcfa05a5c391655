import type { Alert } from '../model/guide.js';
import { killRecord, limitRecords } from '../promql/containers.js';
import { victimRecord } from '../promql/deaths.js';
import { alertingRules } from './alerting-rules.js';
import { ALERTS } from './alerts/catalogue.js';
import { dueRules } from './due.js';
import { holdingRules } from './holding.js';
import { ownerRule } from './owners.js';
import { createQuery } from './query.js';
import type { Rule, RuleGroup, RuleSet } from './rule-types.js';
import type { RuleSettings } from './settings.js';

export const SET_NAMES: Record<RuleSet, string> = { exporter: 'kubeleak', rulesOnly: 'kubeleak-rules-only' };

/** Mimir refuses a larger group by default. */
const MOST_RULES = 20;

const rankOf = ({ precedence }: Alert): number => precedence?.rank ?? 0;

/**
 * No rule needs another to have run just before it: groups run at their own times, and vmalert sees no result at once.
 * The order of rank only saves time. What is switched off is dropped last, so that no other alert moves to another
 * group, where it would start anew.
 */
export function ruleGroups(set: RuleSet, settings: RuleSettings): RuleGroup[] {
  const query = createQuery(settings);
  const alerts = ALERTS[set].toSorted((a, b) => rankOf(a) - rankOf(b));
  const owner = ownerRule(set, query, settings);
  // The rules that read every container's memory are the dearest, and have a group to themselves.
  const groups: Rule[][] =
    set === 'exporter'
      ? [[...holdingRules(query), owner]]
      : [limitRecords(query), [killRecord(query), victimRecord(query), owner]];
  for (const alert of alerts) {
    const rules = [...dueRules(alert, set, query, settings), ...alertingRules(alert, set, settings)];
    const last = groups.at(-1) ?? [];
    if (last.length + rules.length <= MOST_RULES) last.push(...rules);
    else groups.push(rules);
  }
  const isOn = (rule: Rule): boolean =>
    rule.expr !== '' &&
    settings.alerts['alert' in rule ? rule.alert : (rule.labels?.alertname ?? '')]?.enabled !== false;
  return groups
    .map((rules, index) => ({
      name: index === 0 ? SET_NAMES[set] : `${SET_NAMES[set]}-${index + 1}`,
      interval: settings.interval,
      rules: rules.filter(isOn),
    }))
    .filter(({ rules }) => rules.length > 0);
}
