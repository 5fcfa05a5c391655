// Stage 2: take the floors. A window is cut into parts, and the floor of a part is the level that memory hardly
// went below. Garbage and bursts come and go above it, so only what is kept lifts it.
import { read, valuesAt, type Series } from '../history/series.js';
import { join, runsOf, type Restarts, type Runs } from './runs.js';
import { at, medianSlope, quantileOf, sorted } from './statistics.js';

/** Low enough to follow the bottom of a sawtooth or of a day's traffic, and not so low that one stray sample sets it. */
const FLOOR_QUANTILE = 0.15;
/** The most parts that a window is cut into: twelve steps, which divide into sixths, quarters and thirds. */
export const MAX_PARTS = 13;

/** Enough to tell a rise from one step, and few enough that each part holds several teeth of a sawtooth. */
export const FEW_PARTS = 5;

export interface Window {
  /** Its points, without warm-ups, each run carrying on from where the last one ended. */
  values: number[];
  runs: Runs;
  floors: number[];
  /** When each floor was, on a clock that stops during restarts and warm-ups. */
  clock: number[];
  /** From its first point to its last. */
  seconds: number;
  /** The share of that time for which the clock ran. */
  settled: number;
  /** The time that each point stands for. */
  width: number;
  /** The floors of another series over the same parts. */
  floorsOf(other: Series): number[];
}

export function windowOf(
  series: Series,
  from: number,
  restarts: Restarts,
  { parts = MAX_PARTS, byMedian = false, until = series.time } = {},
): Window | undefined {
  const points = read(series, from, until);
  const runs = runsOf(points, restarts);
  const { times } = runs;
  if (times.length === 0) return undefined;
  // Parts hold equally many points, and overlap if need be: a larger one would have a lower floor.
  const count = Math.min(parts, times.length);
  const size = Math.round(times.length / count);
  const floorsOf = (values: number[]): number[] => {
    const floors: number[] = [];
    for (let part = 0; part < count; part++) {
      const start = Math.round((part * (times.length - size)) / (count - 1));
      const order = sorted(values, start, start + size);
      floors.push(byMedian ? quantileOf(order, 0.5) : at(order, Math.round(FLOOR_QUANTILE * (size - 1))));
    }
    return floors;
  };
  const [values, clock] = [join(runs, runs.values), join(runs, times)];
  const seconds = at(times, -1) - at(times, 0);
  return {
    values,
    runs,
    floors: floorsOf(values),
    clock: floorsOf(clock),
    seconds,
    settled: (at(clock, -1) - at(clock, 0)) / seconds,
    width: points.width,
    floorsOf: (other) => floorsOf(join(runs, valuesAt(other, times))),
  };
}

/** Warm-ups leave a window less time to grow in, so less is asked of it, down to a half. */
export function settledWeight({ settled }: Window): number {
  return Math.max(1 / 2, settled);
}

/** The usual rate of change per second since `from`, which one step does not move, or nothing for too few samples. */
export function perSecondOf(
  series: Series | undefined,
  from: number,
  restarts: Restarts,
  until?: number,
): number | undefined {
  const window = series && windowOf(series, from, restarts, { until });
  return window && medianSlope(window.clock, window.floors);
}
