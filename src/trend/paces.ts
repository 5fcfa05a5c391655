// The seasonal Sen estimator: a window's rate is the median of the paces between levels a fixed time apart.
// Over several days that time is a whole number of days or weeks, which takes the cycle out.
import { DAY } from '../model/units.js';
import { at } from './statistics.js';
import type { Window } from './window.js';

const WEEK = 7 * DAY;

/** Gives the pace per second between each level and the one a lag before it, oldest first. */
export type Paces = (levels: readonly number[]) => number[];

/** `share` is about how much of the window a lag spans. */
export function pacesIn({ times, clock, seconds, byDay }: Window, share: number): Paces {
  const unit = seconds * share > 4.5 * DAY ? WEEK : DAY;
  const lag = unit * Math.max(1, Math.round((seconds * share) / unit));
  const slices = Math.max(1, Math.round(share * (times.length - 1)));
  const pairs: [earlier: number, later: number][] = [];
  let earlier = -1;
  for (const [later, time] of times.entries()) {
    if (!byDay) earlier = later - slices;
    else while (at(times, earlier + 1) <= time - lag) earlier++;
    if (earlier >= 0) pairs.push([earlier, later]);
  }
  return (levels) =>
    pairs.map(([from, to]) => (at(levels, to) - at(levels, from)) / (at(clock, to) - at(clock, from)));
}
