// Stage 2: take the floor. A stretch of a series becomes a few levels, each the lower quartile of its slice.
// That follows the bottom of a collector's sawtooth, and one low outlier cannot move it.
import { read, valuesAt, type Series } from '../history/series.js';
import { DAY } from '../model/units.js';
import { join, runsOf, type Restarts, type Runs } from './runs.js';
import { at, medianSlope, quantileOf, sorted } from './statistics.js';

export const SLICES = 13;
const FLOOR = 0.25;

export interface Window {
  levels: number[];
  /** When each level was. */
  times: number[];
  /** The same on a clock that stops during restarts and warm-ups. */
  clock: number[];
  /** Real time from its first point to its last. */
  seconds: number;
  /** Its levels are hours apart on the clock's own grid, so that each can be set against the same hours of another day. */
  byDay: boolean;
  runs: Runs;
  /** The levels of another series over the same slices. */
  levelsOf(other: Series): number[];
}

/** From this length a window holds enough days to compare them with each other. */
export const DAYS_FROM = 3 * DAY;

export function windowOf(
  series: Series,
  from: number,
  restarts: Restarts,
  until?: number,
): Window | undefined {
  const points = read(series, from, until);
  const runs = runsOf(points, restarts);
  const { times } = runs;
  if (times.length === 0) return undefined;
  const seconds = at(times, -1) - at(times, 0);
  const byDay = seconds + points.width >= DAYS_FROM;
  const count = byDay ? times.length : Math.min(SLICES, times.length);
  // Slices are of one size, and overlap if need be: a larger one would have a lower floor.
  const size = Math.round(times.length / count);
  const starts: number[] = [];
  for (let index = 0; index < count; index++)
    starts.push(Math.round((index * (times.length - size)) / (count - 1)));
  const slice = (values: number[]): number[] =>
    starts.map((start) =>
      size === 1 ? at(values, start) : quantileOf(sorted(values, start, start + size), FLOOR),
    );
  const timesOfLevels = slice(times);
  return {
    levels: slice(join(runs, runs.values)),
    times: timesOfLevels,
    clock: runs.spans.length === 1 ? timesOfLevels : slice(join(runs, times)),
    seconds,
    byDay,
    runs,
    levelsOf: (other) => slice(join(runs, valuesAt(other, times))),
  };
}

/** The robust rate of change per second since `from`, or nothing when there is too little to tell. */
export function paceOf(
  series: Series | undefined,
  from: number,
  restarts: Restarts,
  until?: number,
): number | undefined {
  const window = series && windowOf(series, from, restarts, until);
  return window && medianSlope(window.clock, window.levels);
}
