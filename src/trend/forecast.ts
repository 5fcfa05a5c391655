// How far off a forecast may be. Neither the rate nor the height of the next burst is known exactly.
import type { Growth } from './trend.js';

/**
 * The factor by which the time left may be wrong: at least, for a steady leak and for one that pauses, and at most.
 * With these, about four in five kills fall inside the range when leaks are added to real series.
 */
const ERROR = { steady: 1.15, uneven: 2, max: 3 };

/**
 * The soonest and the latest end, as multiples of the time left at the leak's own rate. `burstShare` is the share of
 * the room that the largest burst so far would fill.
 */
export function timeLeftRange(
  { perSecond, high, mayPause }: Growth,
  burstShare = 0,
): [soonest: number, latest: number] {
  const error = Math.min(ERROR.max, Math.max(mayPause ? ERROR.uneven : ERROR.steady, high / perSecond));
  return [Math.max(0, 1 - burstShare) / error, error];
}
