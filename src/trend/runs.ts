// Stage 1: cut out each warm-up, and let each run carry on from the level at which the last one ended.
// A restart then neither hides growth nor looks like it.
import type { Points } from '../history/series.js';
import { MINUTE } from '../model/units.js';
import { at, fitLine, sum } from './statistics.js';

/** When a process started, oldest first, and how long after each start its samples say nothing of a leak. */
export interface Restarts {
  starts: readonly number[];
  warmUp: number;
}

export const NO_RESTARTS: Restarts = { starts: [], warmUp: 0 };

/** A line needs a third point before it says anything. */
const MIN_POINTS = 3;
/** The level at which a run starts or ends is read off a line through this much of it. */
const SECONDS_AT_A_JOIN = 40 * MINUTE;

/** The points that are left, and the indexes at which each run starts and ends. */
export interface Runs {
  times: number[];
  values: number[];
  spans: [start: number, end: number][];
}

export function runsOf(points: Points, { starts, warmUp }: Restarts): Runs {
  const { times, values } = points;
  if (starts.length === 0 && times.length >= MIN_POINTS) return { times, values, spans: [[0, times.length]] };
  const runs: Runs = { times: [], values: [], spans: [] };
  let index = 0;
  for (let run = -1; run < starts.length; run++) {
    const [begin, end] = [(starts[run] ?? -Infinity) + warmUp, starts[run + 1] ?? Infinity];
    while (at(points.times, index) < begin && at(points.times, index) + points.width <= end) index++;
    const first = index;
    // A bucket that holds a restart mixes two runs.
    while (at(points.times, index) + points.width <= end) index++;
    if (index - first < MIN_POINTS) continue;
    runs.spans.push([runs.times.length, runs.times.length + index - first]);
    runs.times.push(...points.times.slice(first, index));
    runs.values.push(...points.values.slice(first, index));
  }
  return runs;
}

/** Shifts each run of `values` so that it starts where the one before it ended. */
export function join({ times, spans }: Runs, values: number[]): number[] {
  if (spans.length === 1) return values;
  const levelAt = (index: number, start: number, end: number): number => {
    const seen = values.slice(start, end);
    const level = fitLine(times.slice(start, end), seen).valueAt(at(times, index));
    // A line through a step overshoots at both ends, which would make three steps of one.
    return Math.min(Math.max(level, Math.min(...seen)), Math.max(...seen));
  };
  const points = Math.max(MIN_POINTS, Math.round(SECONDS_AT_A_JOIN / (at(times, 2) - at(times, 1))));
  const joined: number[] = [];
  let reached: number | undefined;
  for (const [start, end] of spans) {
    const shift = reached === undefined ? 0 : reached - levelAt(start, start, Math.min(end, start + points));
    reached = shift + levelAt(end - 1, Math.max(start, end - points), end);
    for (let index = start; index < end; index++) joined.push(at(values, index) + shift);
  }
  return joined;
}

/**
 * How much of the joined rise may be the tails of warm-ups, which add up over many runs. A tail shows as more growth
 * in the first half of a run than in the second.
 */
export function warmUpTails({ times, values, spans }: Runs): number {
  const rise = (start: number, end: number): number =>
    fitLine(times.slice(start, end), values.slice(start, end)).slope *
    (at(times, end - 1) - at(times, start));
  const slowing = ([start, end]: [number, number]): number => {
    const middle = Math.floor((start + end - 1) / 2);
    return rise(start, middle + 1) - rise(middle, end);
  };
  return Math.max(0, 2 * sum(spans.slice(1).map(slowing)));
}

/** The share of a stretch of time that is not in a warm-up. */
export function settledShare({ starts, warmUp }: Restarts, from: number, to: number): number {
  let warming = 0;
  for (const [index, start] of starts.entries()) {
    warming += Math.max(0, Math.min(start + warmUp, starts[index + 1] ?? to, to) - Math.max(start, from));
  }
  return 1 - warming / (to - from);
}
