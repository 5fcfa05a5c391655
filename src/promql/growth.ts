// A gauge grows steadily if it grows in each of three steps in a row. A restart, a warm-up or one jump fills only two.
//
// Every floor is read from the gauge's own history, so the rules work as soon as they are loaded. Floors are
// recorded only for a process that grew in its latest step, so a healthy one adds no series.
import type { Condition, RecordedStep, RuleQuery } from '../model/guide.js';
import { DAY, HOUR, MiB, MINUTE } from '../model/units.js';
import { labelsOf } from './series.js';
import { duration, floorOf, indent } from './text.js';

/** The memory that rules put down to one more pod on a kubelet. */
export const BYTES_PER_POD = 3 * MiB;
/** A pod costs the controller-manager only a cached object, so this many cost it what one costs a kubelet. */
const PODS_FOR_ONE = 32;

/** The components whose load is known: it follows the number of pods. */
export type KnownLoad = 'kubelet' | 'controller-manager';
export const KNOWN_LOAD: KnownLoad[] = ['kubelet', 'controller-manager'];

export type Growth = Required<Condition>;

/** Where a set of rules keeps its floors. */
export interface FloorSeries {
  /** The first part of their names. */
  level: string;
  /** The labels that tell one process from another. */
  labels: string;
  /** The number of pods on each node. */
  pods: string;
  /** Whether some of its steps are short enough for three to be one side of a daily cycle. */
  checksYesterday: boolean;
}

export interface GrowthRule {
  /** Seconds in each of the three steps. */
  step: number;
  /** The gauge's units in one unit of the threshold. */
  scale?: number;
  /** The seconds that the threshold, and the value of the condition, are for. By default an hour. */
  per?: number;
  /** How much each new pod may add to a kubelet's gauge. */
  perPod: number;
  components: KnownLoad[];
  /** For each kind of process: its floor now, unless it is seen to have grown by less than this in the latest step. */
  growing: (minGrowth: string) => Pick<RecordedStep, 'expr' | 'labels'>[];
  /** The floors of some seconds ago. `ifGrowing` leaves out the processes that are not growing. */
  earlier: (ago: number, ifGrowing: string) => string;
}

/** The names of the recorded floors: now, at the start of each step, and at this time yesterday. */
export function floorNames({
  level,
}: FloorSeries): Record<'now' | 'ago1' | 'ago2' | 'ago3' | 'yesterday', string> {
  const name = (when: string): string => `${level}:kubeleak_floor:${when}`;
  return {
    now: name('now'),
    ago1: name('ago1'),
    ago2: name('ago2'),
    ago3: name('ago3'),
    yesterday: name('ago1d'),
  };
}

/** The names of what is worked out from the floors. Each has the labels of the floor now. */
export function growthNames({
  level,
}: FloorSeries): Record<'rate' | 'slowest' | 'fast' | 'continues', string> {
  const name = (what: string): string => `${level}:kubeleak_growth:${what}`;
  return { rate: name('rate'), slowest: name('slowest'), fast: name('fast'), continues: name('continues') };
}

export const windowOf = (step: number): number => Math.min(step / 4, 30 * MINUTE);

/** Its value is the latest step's growth in the threshold's unit. It holds until that step is seen to be flat. */
export function steadyGrowth(query: RuleQuery, series: FloorSeries, rule: GrowthRule): Growth {
  const { check, threshold } = query;
  const { step, scale, per = HOUR, perPod } = rule;
  const { rate, slowest, fast } = growthNames(series);
  const pods = `${series.level}:kubeleak_growth:pods${duration(step)}`;
  // One unit of the threshold, as growth of the gauge in one step.
  const unit = `${scale ? `${scale} * ` : ''}${step >= per ? step / per : `1 / ${per / step}`}`;
  const allowed = `${threshold} * ${unit}`;
  const steady = [
    `${rate}{check="${check}"} / (${unit})`,
    `and ${slowest} > ${allowed}`,
    `unless ${pods} * ${perPod} > ${allowed} / 2`,
  ];
  return {
    when: `max by (${labelsOf(query, 'process')}) (${fast}{check="${check}"})`,
    holdWhile: `${floorNames(series).now}{check="${check}"}`,
    steps: [
      ...floors(query, series, rule, `${allowed} / 2`),
      ...rule.components.map((component) => newPods(query, series, step, component, pods)),
      ...differences(series),
      { record: fast, expr: steady.join('\n'), labels: { check } },
    ],
  };
}

/** Yesterday's comes before the others, so that no growth is ever seen without it. */
function floors(
  { check }: RuleQuery,
  series: FloorSeries,
  rule: GrowthRule,
  minGrowth: string,
): RecordedStep[] {
  const { step, growing, earlier } = rule;
  const { now, ago1, ago2, ago3, yesterday } = floorNames(series);
  const mayBeCycle = series.checksYesterday && step >= HOUR && 3 * step < DAY;
  const agos = { ...(mayBeCycle && { [yesterday]: DAY }), [ago3]: 3 * step, [ago2]: 2 * step, [ago1]: step };
  const all: RecordedStep[] = [
    ...growing(minGrowth).map((floor) => ({ record: now, ...floor })),
    ...Object.entries(agos).map(([record, ago]) => ({ record, expr: earlier(ago, `and on (node) ${now}`) })),
  ];
  return all.map((floor) => ({ ...floor, labels: { check, ...floor.labels }, stage: 'floors' }));
}

/** The same for every gauge: the growth in the latest step, and the smallest of it and the other differences. */
function differences(series: FloorSeries): RecordedStep[] {
  const { now, ago1, ago2, ago3, yesterday } = floorNames(series);
  const { rate, slowest } = growthNames(series);
  const difference = `${series.level}:kubeleak_growth:difference`;
  const join = `on (${series.labels}, check) group_left ()`;
  const over = {
    ...(series.checksYesterday && { day: `abs(${now} - ${join} ${yesterday})` }),
    step3: `${now} * 0 + ${join} (${ago2} - ${ago3})`,
    step2: `${now} * 0 + ${join} (${ago1} - ${ago2})`,
    step1: `${now} - ${join} ${ago1}`,
  };
  const steps: RecordedStep[] = [
    ...Object.entries(over).map(([name, expr]) => ({ record: difference, expr, labels: { over: name } })),
    { record: rate, expr: `${now} - ${join} ${ago1}` },
    {
      record: slowest,
      expr: `min without (over) (${difference})\nand count without (over) (${difference}{over=~"step."}) == 3`,
    },
  ];
  return steps.map((step) => ({ ...step, stage: 'growth' }));
}

/** For each growing process of a component, the pods that it gained in a mean step, as if it were a kubelet. */
function newPods(
  { cluster }: RuleQuery,
  series: FloorSeries,
  step: number,
  component: KnownLoad,
  record: string,
): RecordedStep {
  const kubelet = component === 'kubelet';
  const count = (ago: number): string => {
    const byNode = `max by (${cluster}, node) (${floorOf(series.pods, windowOf(step), ago)})`;
    return kubelet ? byNode : `sum by (${cluster}) (${byNode})`;
  };
  const processes = `${floorNames(series).now}{component="${component}"} * 0`;
  const gained = `(${indent(`${count(0)}\n- ${count(3 * step)}`)}) / 3${kubelet ? '' : ` / ${PODS_FOR_ONE}`}`;
  return {
    record,
    expr: `${processes} + on (${cluster}${kubelet ? ', node' : ''}) group_left () ${gained}`,
    labels: { component },
    stage: 'growth',
  };
}
