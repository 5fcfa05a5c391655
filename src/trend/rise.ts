// Stage 5: test for a lasting rise. Every stretch of the window must rise (a sign test), at a good part of the usual
// pace, up to its very end. A step, a burst, a cache that fills and a random wander each fail one of these.
import { at, differences, median, quantileOf, sorted, sum } from './statistics.js';

/** The slow end of the range, as a share of the median pace. Three even steps have a half. */
const LEAST_EVENNESS = 0.45;
/** The latest pace, as a share of the median. */
const LEAST_LATEST = 0.5;
/** The last third against the faster of the others. A curve that halves its pace within the window is levelling off. */
const LEAST_LATE_PACE = 0.6;
/** What three steps leave when two are taken out, less some noise. */
const LEAST_SPREAD = 0.2;
/** The range leaves out this share of the paces at each end. */
const RANGE = 0.1;

export interface Rate {
  perSecond: number;
  /** Four in five stretches of the window rose at a pace between these. */
  low: number;
  high: number;
}

export function rateOf(paces: readonly number[]): Rate {
  const order = sorted(paces);
  return {
    perSecond: quantileOf(order, 0.5),
    low: quantileOf(order, RANGE),
    high: quantileOf(order, 1 - RANGE),
  };
}

/** `strictness` scales each bound on the paces. */
export function isLasting(levels: number[], paces: number[], strictness = 1): boolean {
  const rate = rateOf(paces);
  const latest = median(paces.slice(-Math.ceil(paces.length / 9)));
  return (
    rate.perSecond > 0 &&
    rate.low >= strictness * LEAST_EVENNESS * rate.perSecond &&
    latest >= strictness * LEAST_LATEST * rate.perSecond &&
    latePace(paces) >= strictness * LEAST_LATE_PACE &&
    // Where the lag is about a quarter of the window or less, two steps cannot lift every stretch.
    (paces.length > 0.73 * levels.length || spreadOf(levels) >= LEAST_SPREAD)
  );
}

/** The pace of the last third as a share of the faster of the other two. A heap that fills slows down as it goes. */
function latePace(paces: number[]): number {
  const third = Math.ceil(paces.length / 3);
  return (
    sum(paces.slice(-third)) / Math.max(sum(paces.slice(0, third)), sum(paces.slice(-2 * third, -third)))
  );
}

/** The share of the rise that is left without its two largest jumps. A jump inside a slice shows on both its sides. */
function spreadOf(levels: number[]): number {
  const steps = differences(levels);
  for (let jump = 0; jump < 2; jump++) {
    const pairs = steps.slice(1).map((step, index) => step + at(steps, index));
    const largest = pairs.indexOf(Math.max(...pairs));
    steps.fill(0, largest, largest + 2);
  }
  return sum(steps) / (at(levels, -1) - at(levels, 0));
}
