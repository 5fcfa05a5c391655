// What the detector could have seen in a series, worked out from the same stages that it judges by.
import { pastOf } from './movement.js';
import { meanRate } from './rate.js';
import { shortfall } from './shape.js';
import { requiredRate, secondsHeld, windowFor, type Search, type TrendInput } from './trend.js';

/**
 * The slowest even leak, per second, that would be found if it had run through the whole history. It is never below
 * the rate that the series has, since that rate was not found. Nothing if there is too little to judge.
 */
export function slowestVisible(input: TrendInput, searches: readonly Search[]): number | undefined {
  const seconds = secondsHeld(input);
  const rates = searches.map((search) => {
    const window = seconds >= search.shortest ? windowFor(input, search, seconds) : undefined;
    if (!window) return Infinity;
    const required = requiredRate(input, search, window, pastOf(input.series, input.restarts, window));
    const own = meanRate(window);
    return Math.max(required - Math.min(0, own), shortfall(window, search.shape), own);
  });
  const slowest = Math.min(...rates);
  return slowest < Infinity ? slowest : undefined;
}
