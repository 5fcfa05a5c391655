import { HOUR } from '../model/units.js';
import { read, valuesAt, type Series } from './series.js';
import { at, fitLine, medianSlope, quantile, sum } from './statistics.js';

/** When a process started, oldest first, and how long after each start its samples say nothing of a leak. */
export interface Lives {
  starts: readonly number[];
  warmUp: number;
}

export const ONE_LIFE: Lives = { starts: [], warmUp: 0 };

/** The share of a stretch of time that is not in a warm-up. */
export function settledShare({ starts, warmUp }: Lives, from: number, to: number): number {
  let warming = 0;
  for (const [index, start] of starts.entries()) {
    warming += Math.max(0, Math.min(start + warmUp, starts[index + 1] ?? to, to) - Math.max(start, from));
  }
  return 1 - warming / (to - from);
}

export const SLICES = 12;
const POINTS_AT_A_JOIN = 10;
const SHORT_LIFE = 2 * HOUR;

/**
 * A stretch of a series, cut into slices of equally many points. Warm-ups are cut out and each life carries on
 * from the level at which the last one ended, so that a restart neither hides growth nor looks like it.
 */
export interface Window {
  /** The floor of each slice. */
  levels: number[];
  /** The time of each level, on a clock that stops during restarts and warm-ups. */
  clock: number[];
  /** When each slice starts, in real time. */
  times: number[];
  /** Real time covered, and the share of it that is left after warm-ups. */
  seconds: number;
  settledShare: number;
  /** The levels of another series over the same slices. */
  levelsOf(other: Series): number[];
  shortLives(): ShortLives;
}

type Run = [start: number, end: number];

export function windowOf(series: Series, from: number, lives: Lives): Window | undefined {
  const { times, values, runs } = settledPoints(series, from, lives);
  if (times.length < 2) return undefined;
  const count = Math.min(SLICES, times.length);
  const edges = Array.from({ length: count + 1 }, (_, index) => Math.round((index * times.length) / count));

  // The lower quartile follows the floor of a sawtooth, yet one low outlier cannot move it.
  const levelsOf = (all: number[]): number[] => {
    const joined = join(times, all, runs);
    return edges.slice(1).map((end, index) => quantile(joined.slice(at(edges, index), end), 0.25));
  };
  const clock = join(times, times, runs);
  const seconds = at(times, -1) - at(times, 0);
  return {
    levels: levelsOf(values),
    clock: edges.slice(1).map((end, index) => 0.75 * at(clock, at(edges, index)) + 0.25 * at(clock, end - 1)),
    times: edges.slice(0, -1).map((edge) => at(times, edge)),
    seconds,
    settledShare: (at(clock, -1) - at(clock, 0)) / seconds,
    levelsOf: (other) => levelsOf(valuesAt(other, times)),
    shortLives: () => describeShortLives(times, values, runs),
  };
}

/** What the lives of a process that is often restarted have in common. */
export interface ShortLives {
  /** Growth in their first and in their second halves. A warm-up that runs long shows as more in the first. */
  early: number;
  late: number;
  /** How much of a rise chance could make, since each join adds an error of its own. */
  noise: number;
  /** Their levels, added up. */
  size: number;
}

function describeShortLives(times: number[], values: number[], runs: Run[]): ShortLives {
  const short = runs.filter(
    ([start, end]) => runs.length > 1 && at(times, end - 1) - at(times, start) < SHORT_LIFE,
  );
  const rise = (start: number, end: number): number =>
    fitLine(times.slice(start, end), values.slice(start, end)).slope *
    (at(times, end - 1) - at(times, start));
  const middle = ([start, end]: Run): number => Math.floor((start + end - 1) / 2);
  // The oldest life is left out of the noise, because the window opens at an unknown age of it.
  const whole = short.filter(([start]) => start > 0);
  const ages = whole.flatMap(([start, end]) =>
    times.slice(start, end).map((time) => time - at(times, start)),
  );
  const levels = whole.flatMap(([start, end]) => values.slice(start, end));
  const usual = fitLine(ages, levels);
  const variance =
    sum(levels.map((level, index) => (level - usual.valueAt(at(ages, index))) ** 2)) /
    Math.max(1, levels.length);
  return {
    early: sum(short.map((run) => rise(run[0], middle(run) + 1))),
    late: sum(short.map((run) => rise(middle(run), run[1]))),
    noise: Math.sqrt(variance * short.length),
    size: sum(short.map(([start]) => at(values, start))),
  };
}

/** The robust rate of change per second since `from`, or nothing when there is too little to tell. */
export function paceOf(series: Series | undefined, from: number, lives: Lives): number | undefined {
  const window = series && windowOf(series, from, lives);
  return window && medianSlope(window.clock, window.levels);
}

function settledPoints(
  series: Series,
  from: number,
  { starts, warmUp }: Lives,
): { times: number[]; values: number[]; runs: Run[] } {
  const points = read(series, from);
  const settled = { times: [] as number[], values: [] as number[], runs: [] as Run[] };
  let index = 0;
  for (let life = -1; life < starts.length; life++) {
    const [begin, end] = [(starts[life] ?? -Infinity) + warmUp, starts[life + 1] ?? Infinity];
    while (at(points.times, index) < begin && at(points.times, index) + points.width <= end) index++;
    const first = index;
    // A bucket that holds a restart mixes two lives.
    while (at(points.times, index) + points.width <= end) index++;
    if (index - first < 3) continue;
    settled.runs.push([settled.times.length, settled.times.length + index - first]);
    settled.times.push(...points.times.slice(first, index));
    settled.values.push(...points.values.slice(first, index));
  }
  return settled;
}

/** Shifts each run so that it starts where the one before it ended. */
function join(times: number[], values: number[], runs: Run[]): number[] {
  if (runs.length === 1) return values;
  const levelAt = (index: number, start: number, end: number): number =>
    fitLine(times.slice(start, end), values.slice(start, end)).valueAt(at(times, index));
  const joined: number[] = [];
  let reached: number | undefined;
  for (const [start, end] of runs) {
    const shift =
      reached === undefined ? 0 : reached - levelAt(start, start, Math.min(end, start + POINTS_AT_A_JOIN));
    reached = shift + levelAt(end - 1, Math.max(start, end - POINTS_AT_A_JOIN), end);
    for (let index = start; index < end; index++) joined.push(at(values, index) + shift);
  }
  return joined;
}
