// How fast a floor rises, and how sure that is.
import type { Series } from '../history/series.js';
import type { Restarts } from './runs.js';
import { at, medianSlope, sum } from './statistics.js';
import { windowOf, type Window } from './window.js';

/** Standard errors each way: about 19 in 20. */
const RANGE_ERRORS = 2.2;

export interface Rate {
  perSecond: number;
  /** The rate over a much longer time is likely to lie between these. */
  low: number;
  high: number;
}

/** The rate per second from each floor to the one `steps` later. */
export function ratesIn({ floors, clock }: Window, steps = 1): number[] {
  return floors
    .slice(steps)
    .map((floor, index) => (floor - at(floors, index)) / (at(clock, index + steps) - at(clock, index)));
}

/** From the first floor to the last. */
export function meanRate({ floors, clock }: Window): number {
  return (at(floors, -1) - at(floors, 0)) / (at(clock, -1) - at(clock, 0));
}

/**
 * Memory stays near where it was, so samples are not independent, and an error worked out from them is far too
 * small. This one comes from the steps between floors, as it would for a random walk.
 */
export function rateIn(window: Window): Rate {
  const [perSecond, rates] = [medianSlope(window.clock, window.floors), ratesIn(window)];
  const variance = sum(rates.map((rate) => (rate - perSecond) ** 2)) / (rates.length - 1);
  const margin = RANGE_ERRORS * Math.sqrt(variance / rates.length);
  return { perSecond, low: perSecond - margin, high: perSecond + margin };
}

/** The rate of any series since `from`, such as that of a growth, or nothing for too few samples. */
export function rateSince(series: Series | undefined, from: number, restarts: Restarts): Rate | undefined {
  const window = series && windowOf(series, from, restarts);
  return window && rateIn(window);
}
