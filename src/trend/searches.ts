// How large a rise must be. The less history there is to set it against, the straighter and larger.
import { DAY, HOUR, MINUTE } from '../model/units.js';
import { NOT_SLOWING, STEADY, STRAIGHT, UNEVEN } from './shape.js';
import type { Search } from './trend.js';

/** By now a series has shown what it does by day, by night and on a working day. */
const SETTLED = 3 * DAY;
/** A series that is still settling drifts by this share of its size, beyond `minShare`. */
const DRIFT = 0.2;
/** A shorter rise in steps is one busy spell. */
const MIN_UNEVEN = 5 * HOUR;
/** A rise must be this many times what the series' record stands above its start: over the shortest time, and over days. */
const RECORD_MARGIN = { short: 6, long: 1.5 };
/** A day's traffic rises straight for less than this. From then on, a container's memory must have doubled. */
const MAX_UPSWING = 10 * HOUR;
/** Before then it must gain this many times its size, which traffic does not. */
const MANYFOLD = 4;
/** A healthy process moves by a few percent, so no other evidence makes a leak of less than this share. */
export const UNREST = 0.05;
/** What has not yet outlasted a day's traffic is followed ahead for three fifths of its length, and at most this far. */
const NEAR = 75 * MINUTE;
/** A shorter rise cannot be told from the start of a process, or from one busy moment. */
export const MIN_RISE_SECONDS = 10 * MINUTE;

/** Growth counts from `minGrowth` over `window`, or `fastGrowth` over `fastWindow`, and in proportion between. */
export interface ProcessThresholds {
  window: number;
  minGrowth: number;
  fastWindow: number;
  fastGrowth: number;
  /** Over longer times, the slowest growth that counts. */
  minPerHour: number;
  minShare: number;
}

export type ContainerThresholds = Record<
  'minClimb' | 'minGrowth' | 'minShare' | 'minShareOfLimit' | 'lookAhead',
  number
>;

/** What a series runs into, and how much is left. */
export interface Ceiling {
  limit: number;
  room: number;
}

/** Goes from one value to another as the time does, by equal factors. */
export function between(
  seconds: number,
  [from, first]: [number, number],
  [to, last]: [number, number],
): number {
  if (seconds >= to || from >= to) return last;
  const progress = Math.max(0, Math.log(seconds / from) / Math.log(to / from));
  return first ** (1 - progress) * last ** progress;
}

/** A series that has shown its habits, and now breaks its own record, may do so unevenly and by little. */
function beyondRecord(minShare: number, shortest: number, minimum: (seconds: number) => number): Search {
  return {
    ground: 'record',
    shape: UNEVEN,
    mayPause: true,
    shortest: Math.max(shortest, MIN_UNEVEN),
    required(seconds, level, past) {
      if (past.seconds + (seconds >= DAY ? seconds : 0) < SETTLED) return Infinity;
      const share = minShare + DRIFT * Math.max(0, 1 - past.seconds / SETTLED) ** 2;
      const margin = between(seconds, [MIN_UNEVEN, RECORD_MARGIN.short], [SETTLED, RECORD_MARGIN.long]);
      // The first floor and the last are a part closer than the window is long.
      return Math.max(minimum(seconds), (share * level) / (1 - 1 / UNEVEN.parts), margin * past.record);
    },
  };
}

/** For a signal of a process, which shows a leak at `scale` times the thresholds' sizes. */
export function processSearches(thresholds: ProcessThresholds, scale: number): Search[] {
  const { window, minGrowth, fastWindow, fastGrowth, minPerHour, minShare } = thresholds;
  const shortest = Math.min(fastWindow, window);
  const minimum = (seconds: number): number => {
    const size = between(seconds, [fastWindow, fastGrowth], [window, minGrowth]);
    return scale * Math.max(size, seconds > window ? (minPerHour * seconds) / HOUR : 0);
  };
  const required = (seconds: number, level: number): number =>
    Math.max(minimum(seconds), seconds > DAY ? (minShare + DRIFT) * level : 0);
  return [{ ground: 'steady', shape: STEADY, shortest, required }, beyondRecord(minShare, shortest, minimum)];
}

/** For a process that is too young for the other searches, and would not live to see them. */
export function youngProcessSearch({ limit, room }: Ceiling): Search {
  return {
    ground: 'limit',
    shape: STRAIGHT,
    shortest: MIN_RISE_SECONDS,
    required: (seconds) => Math.max(UNREST * limit, (room * seconds) / NEAR),
  };
}

/** What is known of a container beside its history. */
export interface ContainerFacts extends Ceiling {
  wasKilled: boolean;
  /** What any growth must reach. */
  minimum: number;
}

/** The share of its size that a container must gain, in a straight line, in so many seconds. */
export function requiredShare(seconds: number, minShare: number): number {
  return Math.max(minShare + DRIFT, seconds < MAX_UPSWING ? MANYFOLD : MAX_UPSWING / seconds);
}

export function bySize(minimum: number, minShare: number): Search['required'] {
  return (seconds, level) => Math.max(minimum, level * requiredShare(seconds, minShare));
}

/** Nothing is known of what a container runs, so only shares of its size and of its limit have a meaning. */
export function containerSearches(
  { limit, room, wasKilled, minimum }: ContainerFacts,
  { minClimb, minShare, lookAhead }: ContainerThresholds,
): Search[] {
  const toLimit = (seconds: number): number => {
    const ahead = lookAhead * (wasKilled || seconds >= DAY / 2 ? seconds : Math.min(0.6 * seconds, NEAR));
    return Math.max(minimum, UNREST * limit, (room * seconds) / ahead);
  };
  const nearLimit: Search = { ground: 'limit', shape: NOT_SLOWING, shortest: minClimb, required: toLimit };
  return [
    ...(room < Infinity ? [nearLimit] : []),
    {
      ground: 'steady',
      shape: STRAIGHT,
      mayPause: true,
      shortest: minClimb,
      required: bySize(minimum, minShare),
    },
    beyondRecord(minShare, minClimb, () => minimum),
  ];
}
