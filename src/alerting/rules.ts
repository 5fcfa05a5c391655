// The groups of a set of rules. No rule needs another to have run just before it: groups run at their own times, and
// vmalert sees no result at once. Their order only saves time.
import type { Alert, RecordedStep } from '../model/guide.js';
import { killSteps, limitSteps } from '../promql/containers.js';
import { victimSteps } from '../promql/deaths.js';
import { alertingRule } from './alerting-rules.js';
import { ALERTS } from './alerts/catalogue.js';
import { dueSteps } from './due.js';
import { GROUP_COMMENTS, type GroupName } from './group-comments.js';
import { holdingRules } from './holding.js';
import { ownerRule } from './owners.js';
import { firingRule, processRules } from './raising.js';
import type { RecordingRule, Rule, RuleGroup, RuleSet } from './rule-types.js';
import { createQuery, type RuleSettings } from './settings.js';

export const SET_NAMES: Record<RuleSet, string> = { exporter: 'kubeleak', rulesOnly: 'kubeleak-rules-only' };

/** Mimir refuses a larger group by default. */
const MAX_RULES = 20;

const rankOf = ({ precedence }: Alert): number => precedence?.rank ?? 0;

/** What is switched off is dropped last, so that no other alert moves to another group, where it would start anew. */
export function ruleGroups(set: RuleSet, settings: RuleSettings): RuleGroup[] {
  const isOn = (rule: Rule): boolean =>
    rule.expr !== '' &&
    settings.alerts[('alert' in rule ? rule.alert : rule.serves) ?? '']?.enabled !== false;
  return Object.entries(rulesByGroup(set, settings))
    .flatMap(([group, rules]) =>
      inParts(rules).map((part, index) => {
        const name = `${SET_NAMES[set]}-${group}`;
        return {
          comment:
            index === 0
              ? GROUP_COMMENTS[group as GroupName]
              : `More of ${name}, since Mimir takes ${MAX_RULES} rules a group.`,
          name: index === 0 ? name : `${name}-${index + 1}`,
          interval: settings.interval,
          rules: part.filter(isOn),
        };
      }),
    )
    .filter(({ rules }) => rules.length > 0);
}

function rulesByGroup(set: RuleSet, settings: RuleSettings): Partial<Record<GroupName, Rule[]>> {
  const query = createQuery(settings);
  const alerts = ALERTS[set].toSorted((a, b) => rankOf(a) - rankOf(b));
  const steps = sharedOnce(alerts.map((alert) => [alert, dueSteps(alert, set, query, settings)]));
  const staged = (...stages: RecordedStep['stage'][]): RecordingRule[] =>
    stages.flatMap((wanted) => steps.filter(({ stage }) => stage === wanted).map(({ rule }) => rule));
  const conditions = (some: Alert[]): RecordingRule[] =>
    steps.filter(({ alert, stage }) => !stage && some.includes(alert)).map(({ rule }) => rule);
  const rules = (some: Alert[], fleet?: boolean): Rule[] =>
    some.map((alert) => alertingRule(alert, set, settings, fleet));

  const [processes, workloads, own] = ['process', 'workload', 'cluster'].map((wanted) =>
    alerts.filter(({ scope }) => scope === wanted),
  ) as [Alert[], Alert[], Alert[]];
  const critical = processes.filter(({ severity }) => severity === 'critical');
  const warnings = processes.filter((alert) => !critical.includes(alert));
  return {
    ...(set === 'exporter'
      ? { findings: holdingRules(query), urgency: staged('figures', 'urgency', 'urgent') }
      : { limits: limitSteps(query), kills: [...killSteps(query), ...victimSteps(query)] }),
    floors: staged('floors'),
    growth: staged('growth'),
    conditions: [firingRule(set, query), ...conditions(warnings)],
    critical: [
      ...conditions(critical),
      ...processRules(set, query, settings),
      ...rules(critical),
      ...rules(critical, true),
    ],
    warnings: rules(warnings),
    fleets: rules(warnings, true),
    containers: [...conditions(workloads), ownerRule(set, query, settings), ...rules(workloads)],
    self: [...conditions(own), ...rules(own)],
  };
}

interface Placed extends Pick<RecordedStep, 'stage'> {
  /** The first that needs it. */
  alert: Alert;
  rule: RecordingRule;
}

/** A step that several alerts need is written once, and stays when one of them is switched off. */
function sharedOnce(stepsByAlert: [Alert, RecordedStep[]][]): Placed[] {
  const placed = new Map<string, Placed>();
  for (const [alert, steps] of stepsByAlert) {
    for (const { stage, ...rule } of steps) {
      const key = JSON.stringify(rule);
      const earlier = placed.get(key);
      if (earlier) delete earlier.rule.serves;
      else placed.set(key, { alert, stage, rule: { ...rule, serves: alert.name } });
    }
  }
  return [...placed.values()];
}

/** Cuts rules into parts that Mimir takes, between one alert's steps and the next's. */
function inParts(rules: Rule[]): Rule[][] {
  if (rules.length <= MAX_RULES) return [rules];
  const serves = (at: number): unknown => (rules[at] as Partial<RecordingRule>).serves ?? at;
  let end = MAX_RULES;
  while (serves(end) === serves(end - 1)) end--;
  return [rules.slice(0, end), ...inParts(rules.slice(end))];
}
