import type { Condition } from '../model/guide.js';
import { HOUR, MiB } from '../model/units.js';
import { duration } from './text.js';

/** The memory that rules put down to one more pod on a kubelet. */
export const BYTES_PER_POD = 3 * MiB;
// A pod costs the controller-manager a cached object, and its kubelet workers and cgroup statistics.
export const CONTROLLER_SHARE = 1 / 32;

/** The level of something, some seconds ago. */
export type Level = (secondsAgo: number) => string;

/** The lowest value in a window, which collection cycles and bursts do not move. */
export function floorOf(aggregation: string, series: string, window: number, pick = 'min'): Level {
  return (ago) =>
    `${aggregation} (${pick}_over_time(${series}[${duration(window)}]${ago ? ` offset ${duration(ago)}` : ''}))`;
}

export type Climbing = Condition & { holdWhile: string };

export interface Climb {
  level: Level;
  /** The labels that `level` keeps. */
  labels: string;
  /** Seconds in each of the three steps. */
  step: number;
  /** The least growth in an hour, as PromQL. */
  perHour: string;
  /** The pod count, the labels to match it on, and how much each new pod may add. */
  pods: { level: Level; labels: string; each: number };
}

/**
 * Growth in each of three steps in a row, valued per hour. A restart, a warm-up or one step up
 * fills only one or two of them. It holds until the latest step is seen to be flat.
 */
export function climbing({ level, labels, step, perHour, pods }: Climb): Climbing {
  const hours = step % HOUR === 0 ? `/ ${step / HOUR}` : `* ${HOUR / step}`;
  const pace = (ago: number): string => `(${level(ago)} - ${level(ago + step)}) ${hours}`;
  const when = [
    `${pace(0)} > ${perHour}`,
    `and ${pace(step)} > ${perHour}`,
    `and ${pace(2 * step)} > ${perHour}`,
    '# New pods could explain half of it.',
    `unless on (${pods.labels}) (${pods.level(0)} - ${pods.level(3 * step)}) * ${pods.each} ${hours} / 3 > ${perHour} / 2`,
  ];
  if (step >= HOUR && 3 * step < 24 * HOUR) {
    when.push(
      '# It was as high at this time yesterday.',
      `unless abs(${level(0)} - ${level(24 * HOUR)}) ${hours} < ${perHour}`,
    );
  }
  return {
    when: when.join('\n'),
    holdWhile: `${level(0)}\nunless on (${labels}) ${pace(0)} < ${perHour} / 2`,
  };
}

/** The least growth over three steps, as a ratio, in a process whose load is not known. */
const LEAST_RISE = 1.1;

/** How many seconds ago `climbingEvenly` reads the level. */
export const evenClimbReads = (step: number): number[] => [0, step, 2 * step, 3 * step, 24 * HOUR];

/**
 * `climbing` for a process of any size, whose load is not known. Its noise may pass any fixed pace three times
 * in a row, so the rise must also be a share of its size, even, and above yesterday's level.
 */
export function climbingEvenly({
  level,
  step,
  perHour,
}: Pick<Climb, 'level' | 'step' | 'perHour'>): Climbing {
  const rise = `(${level(0)} - ${level(3 * step)})`;
  const when = [
    `${rise} / ${(3 * step) / HOUR} > ${perHour}`,
    `and ${level(0)} > ${level(3 * step)} * ${LEAST_RISE}`,
    ...[0, step, 2 * step].map((ago) => `and ${level(ago)} - ${level(ago + step)} > ${rise} / 4`),
    `unless ${level(0)} < ${level(24 * HOUR)} * ${LEAST_RISE}`,
  ];
  return {
    when: when.join('\n'),
    holdWhile: `${level(0)} unless ${level(0)} - ${level(step)} < ${level(0)} / 100`,
  };
}
