// Stage 5: test for a lasting rise. Every stretch of the window must rise (a sign test), at a good part of the usual
// pace, up to its very end. A step, a burst, a cache that fills and a random wander each fail one of these.
import { at, differences, median, quantile, sum } from './statistics.js';

const E = (name: string, value: number): number => Number(process.env[name] ?? value);
/** The slow end of the range, and the latest pace, as shares of the median pace. */
const LEAST_EVENNESS = E('RHO', 0.45);
const LEAST_LATEST = E('LAST', 0.5);
const LEAST_LATE_PACE = E('LATE', 0.6);
const LEAST_SPREAD = E('SPREAD', 0.2);
const RANGE = E('RANGE', 0.1);

export interface Rate {
  perSecond: number;
  /** Four in five stretches of the window rose at a pace between these. */
  low: number;
  high: number;
}

export function rateOf(paces: readonly number[]): Rate {
  return { perSecond: median(paces), low: quantile(paces, RANGE), high: quantile(paces, 1 - RANGE) };
}

export function isLasting(levels: number[], paces: number[], rate: Rate, strictness = 1): boolean {
  const latest = median(paces.slice(-Math.ceil(paces.length / 9)));
  return (
    rate.low >= strictness * LEAST_EVENNESS * rate.perSecond &&
    latest >= strictness * LEAST_LATEST * rate.perSecond &&
    latePace(paces) >= strictness * LEAST_LATE_PACE &&
    // Where many stretches fit in the window, two steps cannot lift them all.
    (paces.length > 0.73 * levels.length || spreadOf(levels) >= LEAST_SPREAD)
  );
}

/** The pace of the last third as a share of that of the first. A heap that fills slows down as it goes. */
export function latePace(paces: number[]): number {
  const third = Math.ceil(paces.length / 3);
  return sum(paces.slice(-third)) / sum(paces.slice(0, third));
}

/** The share of the rise that is left without its two largest jumps. A jump inside a slice shows on both its sides. */
export function spreadOf(levels: number[]): number {
  const steps = differences(levels);
  for (let jump = 0; jump < 2; jump++) {
    const pairs = steps.slice(1).map((step, index) => step + at(steps, index));
    const largest = pairs.indexOf(Math.max(...pairs));
    steps.fill(0, largest, largest + 2);
  }
  return sum(steps) / (at(levels, -1) - at(levels, 0));
}
