import { at, differences, neverFalling, sum } from './statistics.js';

/** How a run of levels rises. Unless it says otherwise, each is a share of the rise. */
export interface Shape {
  rise: number;
  /** How far the levels stray from never falling. */
  scatter: number;
  largestJump: number;
  /** What is left without the two largest jumps: nothing for a step or a burst, 0.64 for a straight line. */
  spread: number;
  /** The rise in the last sixth (0.18 for a line), and in the last third (0.36). */
  last: number;
  recent: number;
  /** The longest standstill after the rise begins, as a share of the window. Steps that keep coming have none for long. */
  longestPause: number;
  /** The last level before the rise begins. */
  onset: number;
}

/** The least `spread` of a rise that is not a few steps. */
export const EVEN_SPREAD = 0.45;

export function shapeOf(levels: readonly number[]): Shape {
  const fit = neverFalling(levels);
  const rise = at(fit, -1) - at(fit, 0);
  const steps = differences(fit).map((step) => step / rise);
  const onset = fit.findLastIndex((level) => level <= at(fit, 0) + 0.03 * rise);
  const sixth = Math.ceil(steps.length / 6);
  return {
    rise,
    scatter:
      Math.sqrt(sum(levels.map((level, index) => (level - at(fit, index)) ** 2)) / levels.length) / rise,
    largestJump: 1 - sum(withoutLargestJump(steps)),
    spread: sum(withoutLargestJump(withoutLargestJump(steps))),

    last: sum(steps.slice(-sixth)),
    recent: sum(steps.slice(-Math.ceil(steps.length / 3))),
    longestPause: longestPause(steps.slice(onset)) / steps.length,
    onset,
  };
}

function longestPause(steps: number[]): number {
  let pause = 0;
  return Math.max(0, ...steps.map((step) => (pause = step < 0.02 ? pause + 1 : 0)));
}

// A jump inside a slice shows on both sides of it, so neighbours go together.
function withoutLargestJump(steps: number[]): number[] {
  const pairs = steps.slice(1).map((step, index) => step + at(steps, index));
  const largest = pairs.indexOf(Math.max(...pairs));
  return steps.map((step, index) => (index === largest || index === largest + 1 ? 0 : step));
}
