// Which findings alert, and which can wait. Waiting needs evidence, so a finding with no figures alerts.
import type { CauseAlert, Condition, Evidence, Query, RecordedStep, RuleQuery } from '../model/guide.js';
import { type MetricDefinition, METRICS } from '../model/metrics.js';
import { DAY, HOUR, MiB } from '../model/units.js';
import { HELD, labelsOf, own } from './series.js';

type Urgency = Required<Pick<CauseAlert, 'threshold' | 'urgency'>>;
type Scope = CauseAlert['scope'];

export const DAYS_OF_WARNING = 7;
/** Slower than this, memory takes over a week to gain a gibibyte. */
export const SLOW_MIB_AN_HOUR = 5;

/** What the description of a leak says of how urgent it is. */
export const GROWTH_EVIDENCE: Evidence[] = [
  {
    query: (subject) => `${METRICS.findingMemoryGrowth.name}{${subject}} * 3600 > 0`,
    say: 'Memory grows by {{ .Value | humanize1024 }}B an hour.',
  },
  {
    query: (subject) => `round(min(${METRICS.findingExhaustion.name}{${subject}}) - time(), 60) > 0`,
    say: 'Memory runs out in about {{ .Value | humanizeDuration }}.',
  },
];

/** A leak in a process can wait if it is slower than `perHour` and its node has a week left. */
export function waitsIfSlower(perHour: number, unit: string): Urgency {
  return {
    threshold: { default: perHour, unit: `${unit} an hour` },
    urgency: unit === 'MiB' ? 'memory-rate' : 'item-rate',
  };
}

export const waitsIfMemoryIsSlow = (): Urgency => waitsIfSlower(SLOW_MIB_AN_HOUR, 'MiB');

/** A leak in a container can wait if no kill is near, ahead or behind. With no forecast, its rate decides. */
export const waitsIfKillIsFar: Urgency = {
  threshold: { default: DAYS_OF_WARNING, unit: 'days left' },
  urgency: 'days-left',
};

/**
 * The condition of a cause's alert. A finding's urgency is its figure over the threshold. The alert starts at 1 and
 * ends under a half, so it does not flap. `others` are the causes whose findings in a container are not this alert's.
 */
export function whileFound(query: RuleQuery, cause: string, alert: CauseAlert, others: string[]): Condition {
  const { scope, urgency } = alert;
  const held = `${HELD[scope]}{cause="${cause}"}`;
  const count = `count by (${labelsOf(query, scope, 'cause')})`;
  if (scope === 'process') {
    if (urgency) return whileProcessIsUrgent(query, cause, urgency);
    // The finding itself is read too, so that the alert starts without waiting for another group.
    const found = own(query, METRICS.finding, `cause="${cause}", container=""`);
    return { when: `group by (${labelsOf(query, scope, 'cause')}) (${held} or ${found})` };
  }
  if (!urgency) return { when: `${count} (${held})` };

  const { daysLeft, daysSinceKill, memoryRate } = figures(query, scope);
  const record = 'container:kubeleak_finding:urgency';
  const onNode = labelsOf(query, scope, 'node');
  // A closer look may have given the finding a process's cause.
  const ours = ({ record: figure }: RecordedStep): string => `${figure}{cause!~"${others.join('|')}"}`;
  const expr = [
    `max by (${onNode}) (`,
    `  (${ours(daysSinceKill)} < ${query.threshold}) * 0 + Inf`,
    `  or ${query.threshold} / ${ours(daysLeft)}`,
    `  or ${ours(memoryRate)} / ${SLOW_MIB_AN_HOUR}`,
    ')',
  ].join('\n');
  return {
    when: `${count} (${held} and on (${onNode}) ${record} >= 1)`,
    holdWhile: `${held} unless on (${onNode}) ${record} < 0.5`,
    steps: [daysSinceKill, daysLeft, memoryRate, { record, expr }],
  };
}

function whileProcessIsUrgent(query: RuleQuery, cause: string, kind: CauseAlert['urgency']): Condition {
  const { daysLeft, memoryRate, itemRate } = figures(query, 'process');
  const rate = kind === 'memory-rate' ? memoryRate : itemRate;
  const [urgency, urgent] = ['process:kubeleak_finding:urgency', 'process:kubeleak_finding:urgent'];
  const days = daysLeft.record;
  const expr = [
    `group by (${labelsOf(query, 'process', 'cause')}) (${urgency} >= 1 or ${days} < ${DAYS_OF_WARNING})`,
    `or ${urgent} and ${HELD.process}`,
    `  unless (${urgency} < 0.5 unless ${days} < ${2 * DAYS_OF_WARNING})`,
  ].join('\n');
  return {
    when: `${urgent}{cause="${cause}"}`,
    steps: [
      daysLeft,
      rate,
      {
        record: urgency,
        expr: `${rate.record}{cause="${cause}"} / ${query.threshold}`,
        labels: { cause },
        stage: 'urgency',
      },
      { record: urgent, expr, stage: 'urgent' },
    ],
  };
}

type Figures = Record<'daysLeft' | 'daysSinceKill' | 'memoryRate' | 'itemRate', RecordedStep>;

/** The figures of each open finding, or its last ones while a restart leaves it without. */
function figures(query: Query, scope: Scope): Figures {
  const inPod = scope === 'workload';
  const labels = labelsOf(query, scope, 'cause', ...(inPod ? ['node', 'pod'] : []));
  const select = (metric: MetricDefinition): string =>
    own(query, metric, inPod ? 'container!=""' : 'container=""');
  const each = (promql: string): string => `max by (${labels}) (${promql})`;
  const last = (metric: MetricDefinition): string =>
    `(${each(select(metric))}\nor ${each(`last_over_time(${select(metric)}[1d])`)})`;
  const open = `and on (${labels}) ${select(METRICS.finding)}`;
  const step = (name: string, expr: string): RecordedStep => ({
    record: `${inPod ? 'container' : 'process'}:kubeleak_finding:${name}`,
    expr,
    ...(!inPod && { stage: 'figures' }),
  });
  // A rate that is not known counts as infinite.
  const rate = (name: string, metric: MetricDefinition, unit = ''): RecordedStep =>
    step(name, `${last(metric)} * ${HOUR}${unit}\n${open}\nor ${each(select(METRICS.finding))} * Inf`);
  return {
    // What the exporter calls urgent has no time left.
    daysLeft: step(
      'days_left',
      `${each(select(METRICS.findingUrgent))} * 0\nor clamp_min(${last(METRICS.findingExhaustion)} - time(), 0) / ${DAY}\n${open}`,
    ),
    daysSinceKill: step('days_since_kill', `(time() - ${last(METRICS.findingLastKill)}) / ${DAY}\n${open}`),
    memoryRate: rate('mib_an_hour', METRICS.findingMemoryGrowth, ` / ${MiB}`),
    itemRate: rate('items_an_hour', METRICS.findingItemGrowth),
  };
}
