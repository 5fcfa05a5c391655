// The groups of a set of rules. No rule needs another to have run just before it: groups run at their own times, and
// vmalert sees no result at once. Their order only saves time.
import type { Alert, RecordedStep } from '../model/guide.js';
import { killSteps, limitSteps } from '../promql/containers.js';
import { victimSteps } from '../promql/deaths.js';
import { alertingRule } from './alerting-rules.js';
import { ALERTS } from './alerts/catalogue.js';
import { dueSteps } from './due.js';
import { holdingRules } from './holding.js';
import { ownerRule } from './owners.js';
import { firingRule, processRules } from './raising.js';
import type { RecordingRule, Rule, RuleGroup, RuleSet } from './rule-types.js';
import { createQuery, type RuleSettings } from './settings.js';

export const SET_NAMES: Record<RuleSet, string> = { exporter: 'kubeleak', rulesOnly: 'kubeleak-rules-only' };

/** Mimir refuses a larger group by default. */
const MAX_RULES = 20;

/** What each group of rules does, for whoever reviews the file. */
const GROUP_COMMENTS = {
  findings: `Remembers each finding of the exporter (held) until it is clear or its node is removed (ended), so that no
alert resolves because kubeleak could not look.`,
  urgency: `Decides which findings in processes are too slow to alert on. Urgency is the rate over the alert's threshold.
A finding is urgent from 1, or with under a week left, until its urgency is under a half and two weeks are left.`,
  limits: `Finds the containers that are near their memory limit, or growing. These two rules read every container's
memory, and cost the most.`,
  kills: `Finds the containers that were OOM-killed and the pods that were evicted within the hour, and those of them
whose node was short of memory (victims).`,
  floors: `For each check, records the floor of a gauge, its lowest value in a window: now, one to three steps ago, and
perhaps a day ago. A kubelet is recorded only while its latest step is not flat.`,
  growth: `Takes the differences between the floors, for every check at once, and counts the pods gained in a mean step.`,
  conditions: `Records for whom each warning about a process is due. Growth is fast if every step passes the threshold and new
pods do not explain it. An alert gives way to one of lower rank about the same subject, so one fault gives one alert.`,
  critical: `The alerts that page, with their conditions. For every alert about processes, it also decides whether to raise
it for each process, or once for a fleet of kubelets.`,
  warnings: 'The warnings about one process or node.',
  fleets: 'The same warnings, for when many nodes have them. Each stays until its last node is clear.',
  containers: "The alerts about containers, with their conditions. A workload's pods give one alert.",
  self: 'The alerts about kubeleak itself.',
};

type GroupName = keyof typeof GROUP_COMMENTS;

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
