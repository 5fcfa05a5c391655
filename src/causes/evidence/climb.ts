// Growth in a container, or in a time series. Nothing is known of what it runs, so a climb must rule out traffic
// and filling caches by its own length and size, unless the limit is near or its replicas have shown the same.
import { kubeletOf } from '../../history/cluster.js';
import type { Life } from '../../history/container.js';
import { HISTORY_SECONDS, lowest, read } from '../../history/series.js';
import { DAY, HOUR, MiB, MINUTE } from '../../model/units.js';
import { followGrowth } from '../../trend/follow.js';
import { policyFor } from '../../trend/policies.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import { findGrowth, isDue, type Growth, type Search } from '../../trend/trend.js';
import { DAYS_FROM, paceOf, SLICES } from '../../trend/window.js';
import { CLEAR, RECOVERING, type Container, type Context, type FollowUp, type Verdict } from '../cause.js';
import { defaultsOf, option } from '../option.js';
import { FEW_SAMPLES, isFading, LEAST_IN_SOAK, SHORT_SOAK } from './growth.js';
import { LEAST_RUN_SHARE, pacesShown, START_UP } from './replicas.js';
import { between, MIN_SHARE, soakSearch } from './thresholds.js';

export const CLIMB_OPTIONS = {
  minClimb: option(
    'duration',
    80 * MINUTE,
    'How long memory must climb, without slowing, before a kill is foreseen.',
  ),
  minGrowth: option('bytes', 8 * MiB, 'The least growth that is a finding.'),
  minShare: MIN_SHARE,
  minShareOfLimit: option('ratio', 0, 'The least growth that is a finding, as a share of the limit.'),
  lookAhead: option(
    'ratio',
    1,
    'How near a kill must be for a smaller or shorter climb to count, as a multiple of the time that the climb has lasted (a first climb of under 16 hours counts as two thirds of its length, and at most 75 minutes).',
  ),
};
export type ClimbOptions = Record<keyof typeof CLIMB_OPTIONS, number>;
export const CLIMB_DEFAULTS = defaultsOf(CLIMB_OPTIONS);

/** Daily traffic climbs for half a day. A climb only just longer must be this many times `minShare`. */
const LONGEST_UPSWING = 16 * HOUR;
const JUST_LONGER = 2.5;
/** A container that is still filling, or that wanders, drifts by this many times `minShare` within days. */
const DRIFT = 1.5;
/** One that has been level for this long does neither. */
const SETTLED = 12 * HOUR;
/** Within that half day, a container must gain this many times its size, for longer than a cache takes to fill. */
const MANYFOLD = { times: 3, bytes: 256 * MiB, seconds: 4 * HOUR };
/** A first climb is followed this far ahead: a share of its length, and no more than `CLOSE`. */
const FIRST_CLIMB_SHARE = 0.66;
const CLOSE = 75 * MINUTE;
/** Even beside the limit, less than this share of it is drift. */
const LEAST_NEAR_LIMIT = 0.05;
/** A climb too short to set one day against another is the one most easily mistaken, so it must be the straightest. */
const SHORT_CLIMB_STRICTNESS = 1.3;
/** Nor may a part of it be this many times as steep as the rest: that is a step in a drift. */
const STEEPEST = 3;
/** An application's memory is less even than a kubelet's, so a pause says less. */
const PATIENCE = 1.5;
/** The share of a climb by which it must pass an earlier top, since no two tops are equal. */
const NEW_HIGH_MARGIN = 0.1;

export type Climb = { state: 'climbing'; growth: Growth; followUp: FollowUp } | Verdict;

export function climbing(growth: Growth, confirmedAt: number, more: FollowUp = {}): Climb {
  return { state: 'climbing', growth, followUp: { growth, confirmedAt, fading: isFading(growth), ...more } };
}

/** Finds a climb, or follows the one that is open. */
export function judgeClimb(container: Container, options: ClimbOptions, context: Context): Climb {
  const { life } = container;
  const { open, now, newsAt } = context;
  if (policyFor(context, 'container').steadyLoad && life) {
    const search = soakSearch(life.memory, LEAST_IN_SOAK.bytes);
    const trend =
      search && findGrowth({ series: life.memory, restarts: NO_RESTARTS, stepsFrom: 0 }, search, true);
    return !trend || trend.state === 'insufficient'
      ? SHORT_SOAK
      : trend.state === 'growing'
        ? climbing(trend.growth, now)
        : CLEAR;
  }
  if (open?.growth) return follow(container, open, open.growth, options, context);
  if (!life || life.memory.time !== newsAt || life.memory.value - life.lowest < options.minGrowth)
    return CLEAR;
  const watch = { series: life.memory, restarts: NO_RESTARTS };
  const search = ownSearch(container, life, options, context);
  // Beside the limit minutes count, so it is looked at more often.
  const isUrgent = search.shortest === options.minClimb && isDue(life.memory, options.minClimb / 4);
  const own = findGrowth(watch, search, isUrgent);
  if (own.state === 'growing') return climbing(own.growth, now);
  const shown = pacesShown(container, options, context);
  if (!shown) return CLEAR;
  const alike = findGrowth(watch, {
    shortest: options.minClimb,
    notBefore: Math.max(context.notBefore, life.memory.since + START_UP),
    required: (_, level) => Math.max(least(container, options), LEAST_RUN_SHARE * level),
    accept: ({ perSecond }) => perSecond >= shown.low && perSecond <= shown.high,
  });
  return alike.state === 'growing' ? climbing(alike.growth, now, { borrowed: true }) : CLEAR;
}

function least({ limitBytes = 0 }: Container, { minGrowth, minShareOfLimit }: ClimbOptions): number {
  return Math.max(minGrowth, minShareOfLimit * limitBytes);
}

function ownSearch(container: Container, life: Life, options: ClimbOptions, context: Context): Search {
  const { limitBytes, kills, pod } = container;
  const { minClimb, minShare, lookAhead } = options;
  const { memory } = life;
  const available =
    limitBytes === undefined ? kubeletOf(context.cluster, pod.node)?.signals.availableBytes : undefined;
  const room = limitBytes === undefined ? (available?.value ?? Infinity) : limitBytes - life.peak;
  const byItself = (seconds: number, level: number, drift = 1): number => {
    // One that idles far below its own record is not as small as it looks.
    const size = level + Math.max(0, life.highest - life.peak);
    if (seconds >= LONGEST_UPSWING)
      return size * minShare * between(seconds, [LONGEST_UPSWING, JUST_LONGER], [2 * DAY, drift]);
    return seconds >= MANYFOLD.seconds ? Math.max(MANYFOLD.times * size, MANYFOLD.bytes) : Infinity;
  };
  const nearLimit = (seconds: number): number => {
    const isFirst = kills === undefined && seconds < LONGEST_UPSWING;
    const ahead = lookAhead * (isFirst ? Math.min(FIRST_CLIMB_SHARE * seconds, CLOSE) : seconds);
    return Math.max(LEAST_NEAR_LIMIT * (limitBytes ?? life.peak), (room * seconds) / ahead);
  };
  const mayBeDrift = (growth: Growth): boolean => {
    const { from, seconds, perSecond } = growth;
    const rise = perSecond * seconds;
    const drifted = Math.min(
      byItself(seconds, lowest(memory, from, from + seconds / SLICES), DRIFT),
      nearLimit(seconds),
    );
    return seconds >= LONGEST_UPSWING && rise < drifted && (seconds >= 7 * DAY || !wasLevel(life, growth));
  };
  // Most containers have not risen enough for any short window, which are the ones that are often due.
  const risen = memory.value - life.lowest;
  const shortest =
    risen >= nearLimit(minClimb)
      ? minClimb
      : risen >= byItself(MANYFOLD.seconds, life.lowest)
        ? MANYFOLD.seconds
        : LONGEST_UPSWING;
  return {
    shortest: Math.max(minClimb, shortest),
    notBefore: context.notBefore,
    required: (seconds, level) =>
      Math.max(least(container, options), Math.min(byItself(seconds, level), nearLimit(seconds))),
    strictness: (seconds) => (seconds < DAYS_FROM ? SHORT_CLIMB_STRICTNESS : 1),
    accept: (growth) =>
      !hasStep(growth) &&
      !mayBeDrift(growth) &&
      isNewHigh(life, growth) &&
      !wasFaster(life, growth) &&
      fillsWindow(life, growth),
  };
}

/** Whether it moved, just before the climb, by under a quarter of what the climb adds in such a time. */
function wasLevel({ memory }: Life, { from, perSecond }: Growth): boolean {
  const { values } = read(memory, from - SETTLED, from);
  const moved = Math.max(...values) - Math.min(...values);
  return from - SETTLED >= memory.since && values.length > 1 && moved < (perSecond * SETTLED) / 4;
}

function hasStep({ seconds, perSecond, high }: Growth): boolean {
  return seconds >= LONGEST_UPSWING && seconds < DAYS_FROM && high > STEEPEST * perSecond;
}

/** A level that this life has lately reached, and come down from, is no news. */
function isNewHigh({ memory }: Life, { from, seconds, perSecond }: Growth): boolean {
  const { times, values, width } = read(memory, from - 5 * DAY);
  const beaten = Math.max(...values.slice(-2), memory.value) - NEW_HIGH_MARGIN * perSecond * seconds;
  return values.every((value, index) => value < beaten || (times[index] ?? 0) + width >= from);
}

/** The tail of a heap that fills can pass for a line, but not beside what came just before it. */
function wasFaster({ memory }: Life, { from, seconds, perSecond }: Growth): boolean {
  const start = Math.max(memory.since + START_UP, from - seconds / 2);
  return (
    seconds < LONGEST_UPSWING &&
    (paceOf(memory, start, NO_RESTARTS, from + seconds / 8) ?? 0) > 1.5 * perSecond
  );
}

/** A cache that fills evenly for an hour is level at one end or the other of the shortest windows. */
function fillsWindow({ memory }: Life, { from, seconds, perSecond }: Growth): boolean {
  if (seconds > 2 * HOUR) return true;
  const end = seconds / 6;
  const paces = [
    paceOf(memory, from, NO_RESTARTS, from + end),
    paceOf(memory, memory.time - end, NO_RESTARTS),
  ];
  return paces.every((pace = perSecond) => pace >= perSecond / 3);
}

/** The finding lasts through a restart, until the next life has shown that it does not climb. */
function follow(
  container: Container,
  open: FollowUp,
  growth: Growth,
  options: ClimbOptions,
  { now }: Context,
): Climb {
  const { life, kills } = container;
  const { confirmedAt = now, borrowed } = open;
  const killedAt = kills?.at(-1)?.time ?? -Infinity;
  // What was killed by its leak starts again with the same code.
  const expected = killedAt > growth.from && now - killedAt < options.minClimb;
  const unproven = expected ? climbing(growth, confirmedAt, { borrowed, fading: true }) : RECOVERING;
  if (!life) return now - confirmedAt > HOUR ? CLEAR : unproven;
  const search = {
    shortest: options.minClimb,
    patience: PATIENCE,
    // A pace that the longest window would pass as drift is no longer a leak.
    required: (seconds: number) =>
      Math.max(
        least(container, options),
        (life.memory.value * options.minShare * DRIFT * seconds) / HISTORY_SECONDS,
      ),
  };
  const next = followGrowth({ series: life.memory, restarts: NO_RESTARTS }, growth, search);
  if (next.state === 'growing') return climbing(next.growth, life.memory.time, { borrowed });
  if (next.state === 'recovering') return unproven;
  if (next.state === 'flat') return CLEAR;
  return expected ? unproven : FEW_SAMPLES;
}
