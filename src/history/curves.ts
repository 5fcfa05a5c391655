import type { Points } from './series.js';
import { at, fitLine, sum } from './statistics.js';

/** How far a rise has come, so many seconds after it began. Its height is fitted. */
export type Curve = (seconds: number) => number;

export const LINE: Curve = (seconds) => seconds;

export function settling(timeConstant: number): Curve {
  return (seconds) => 1 - Math.exp(-seconds / timeConstant);
}

export function filling(length: number): Curve {
  return (seconds) => Math.min(seconds, length);
}

export interface Fit {
  onset: number;
  /** The sum of squared misses. */
  error: number;
}

/** The onset at which "flat, then this curve" follows the points best. */
export function fitOnset({ times, values }: Points, curve: Curve, onsets = times): Fit {
  let best: Fit = { onset: NaN, error: Infinity };
  for (const onset of onsets) {
    const heights = times.map((time) => curve(Math.max(0, time - onset)));
    const line = fitLine(heights, values);
    const error = sum(heights.map((height, index) => (at(values, index) - line.valueAt(height)) ** 2));
    if (line.slope > 0 && error < best.error) best = { onset, error };
  }
  return best;
}
