// Stage 3: the floor must rise in several separate stretches, up to the latest. One step, a burst, and a cache that
// has filled each fail that.
import { meanRate, ratesIn } from './rate.js';
import { at, sorted, sum } from './statistics.js';
import { FEW_PARTS, MAX_PARTS, settledWeight, type Window } from './window.js';

/** How a window is cut up, and the bounds on the rate in its stretches, as shares of its mean rate. */
export interface Shape {
  parts: number;
  /** Each point is already the lowest of its minutes. Of two or three, the lowest would jump about with a sawtooth. */
  byMedian?: true;
  /** The share of the window that a stretch spans. One begins at each floor. */
  stretch: number;
  min: number;
  /** The bound for the last stretch, in which a cache that is levelling off has slowed. */
  minLast: number;
}

/** A stretch rises if it has this share of the mean rate. Less is the drift between two steps. */
const MIN_RISING = 0.25;
/** A stretch with more than this many times the mean rate is one step: a quarter then has two thirds of the rise. */
const MAX_RISING = 2.5;

/** Steps and bursts: no quarter gives back much. */
export const UNEVEN: Shape = { parts: 9, stretch: 1 / 4, min: -0.25, minLast: MIN_RISING };
/** The same, for a run of a few samples. */
export const BRIEF: Shape = { ...UNEVEN, parts: FEW_PARTS };
/** Every quarter rises, and the last is not much slower. That allows for batches, and not for a warm-up. */
export const STEADY: Shape = { parts: MAX_PARTS, stretch: 1 / 4, min: 0.45, minLast: 0.6 };
/** Stricter, for the hour or two in which a cache that fills looks much like a leak. */
export const NOT_SLOWING: Shape = {
  ...STEADY,
  parts: UNEVEN.parts,
  byMedian: true,
  min: 0.65,
  minLast: 0.85,
};
/** A line to its very ends, which the upswing of a day's traffic is not. */
export const STRAIGHT: Shape = { ...STEADY, stretch: 1 / 6, min: 0.6, minLast: 0.85 };

/** The even growth per second that a window lacks to have a shape. At 0 or below, it has it. */
export function shortfall(window: Window, shape: Shape): number {
  const ratesOver = (share: number): number[] =>
    ratesIn(window, Math.max(1, Math.round(share * (window.floors.length - 1))));
  // To be seen to rise, a stretch needs as much settled time as with no restart, or the error of a join would decide.
  const rates = ratesOver(shape.stretch / settledWeight(window));
  const [mean, smaller] = [meanRate(window), sorted(ratesIn(window)).slice(0, -2)];
  const toReach = (bound: number, rate: number): number => (rate - bound * mean) / (bound - 1);
  return Math.max(
    toReach(shape.min, Math.min(...rates)),
    toReach(shape.minLast, at(rates, -1)),
    toReach(MAX_RISING, Math.max(...ratesOver(shape.stretch))),
    // Where a stretch may be flat, two steps would do, so it must rise without its two largest.
    shape.min < MIN_RISING ? toReach(MIN_RISING, sum(smaller) / smaller.length) : -Infinity,
  );
}
