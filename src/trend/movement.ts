// Stage 4: the rise must be more than the series moves by itself. Its own history says how much that is.
import { readEach, type Series } from '../history/series.js';
import { DAY, WEEK } from '../model/units.js';
import type { Restarts } from './runs.js';
import { at } from './statistics.js';
import type { Window } from './window.js';

/** A cycle counts as one once a window holds it this many times. */
const MIN_CYCLES = 3;

/** What a series did before a window, since it last started. */
export interface Past {
  seconds: number;
  /** The most that it rose and then gave back. */
  swing: number;
  /** How far its record lies above the window's first floor. */
  record: number;
}

export function secondsBefore(series: Series, { starts }: Restarts, from: number): number {
  return Math.max(0, from - Math.max(series.since, starts.findLast((start) => start <= from) ?? -Infinity));
}

export function pastOf(series: Series, restarts: Restarts, { runs, floors, width }: Window): Past {
  const [from, level] = [at(runs.times, 0), at(floors, 0)];
  const past = { seconds: secondsBefore(series, restarts, from), swing: 0, record: 0 };
  // Older history is coarser, and has lost its short peaks, so each resolution is read as far back as it goes.
  for (const { values } of readEach(series, from - past.seconds, from, width)) {
    let lowest = Infinity;
    const lowestBefore = values.map((value) => (lowest = Math.min(lowest, value)));
    let lowestAfter = level;
    for (let index = values.length - 1; index >= 0; index--) {
      const value = at(values, index);
      lowestAfter = Math.min(lowestAfter, value);
      past.swing = Math.max(past.swing, value - Math.max(at(lowestBefore, index), lowestAfter));
      past.record = Math.max(past.record, value - level);
    }
  }
  return past;
}

/**
 * The mean amount that a window's points hold and later give back. Over several days or weeks, each is set against
 * the same time of later ones, since a cycle that repeats is no noise.
 */
export function noiseIn({ values, runs: { times }, seconds, width }: Window): number {
  const period = [WEEK, DAY].find((cycle) => seconds + width >= MIN_CYCLES * cycle) ?? width;
  const lowestLater: number[] = [];
  let total = 0;
  for (let index = values.length - 1; index >= 0; index--) {
    const [value, phase] = [at(values, index), Math.floor((at(times, index) % period) / width)];
    total += value - (lowestLater[phase] = Math.min(lowestLater[phase] ?? Infinity, value));
  }
  return total / values.length;
}
