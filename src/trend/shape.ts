// Stage 3: the floor must rise in several separate stretches, up to the latest. One step, a burst, and a cache that
// has filled each fail that.
import { meanRate, ratesIn } from './rate.js';
import { at } from './statistics.js';
import { MAX_PARTS, type Window } from './window.js';

/** How a window is cut up, and the bounds on the rate in its stretches, as shares of its mean rate. */
export interface Shape {
  parts: number;
  /** The share of the window that a stretch spans. One begins at each floor. */
  stretch: number;
  min: number;
  max: number;
  /** The last stretch has a bound of its own, against a cache that is levelling off. */
  minLast: number;
}

/** Steps and bursts: nothing given back, something kept lately, and no quarter with much over half of the rise. */
export const UNEVEN: Shape = { parts: 5, stretch: 1 / 4, min: 0, max: 2.2, minLast: 0.3 };
/** Every quarter rises, and the last is not much slower. That allows for batches, and not for a warm-up. */
export const STEADY: Shape = { parts: MAX_PARTS, stretch: 1 / 4, min: 0.45, max: Infinity, minLast: 0.6 };
/** Stricter, for the hour or two in which a cache that fills looks much like a leak. */
export const NOT_SLOWING: Shape = { ...STEADY, min: 0.65, minLast: 0.9 };
/** A line to its very ends, which the upswing of a day's traffic is not. */
export const STRAIGHT: Shape = { ...STEADY, stretch: 1 / 6, min: 0.6, minLast: 0.85 };

/** The even growth per second that a window lacks to have a shape. At 0 or below, it has it. */
export function shortfall(window: Window, shape: Shape): number {
  const steps = Math.max(1, Math.round(shape.stretch * (window.floors.length - 1)));
  const [mean, rates] = [meanRate(window), ratesIn(window, steps)];
  const toReach = (bound: number, rate: number): number => (rate - bound * mean) / (bound - 1);
  return Math.max(
    toReach(shape.min, Math.min(...rates)),
    shape.max < Infinity ? toReach(shape.max, Math.max(...rates)) : -Infinity,
    toReach(shape.minLast, at(rates, -1)),
  );
}
