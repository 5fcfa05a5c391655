// How far off a forecast may be. Neither the rate nor the height of the next burst is known exactly.
import type { Rate } from './rate.js';

/**
 * The factor by which the time left may be wrong: `min` for a straight line, and more as the rate is less sure. With
 * these, four in five kills or more fall inside the range, for each way of adding a leak to real series.
 */
const ERROR = { min: 1.15, perMargin: 2, max: 10 };

/**
 * The soonest and the latest end, as multiples of the time left at the leak's own rate. `burstShare` is the share of
 * the room that the largest burst so far would fill.
 */
export function timeLeftRange({ perSecond, high }: Rate, burstShare = 0): [soonest: number, latest: number] {
  const error = Math.min(ERROR.max, ERROR.min + ERROR.perMargin * (high / perSecond - 1));
  return [Math.max(0, 1 - burstShare) / error, error];
}
