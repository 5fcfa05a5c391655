// What rises, though not yet by enough to be a leak. Someone who waits for a verdict should see figures.
import { lowest, type Series } from '../history/series.js';
import { DAY, HOUR, MiB, WEEK } from '../model/units.js';
import { MIN_RISE_SECONDS } from './searches.js';
import { BRIEF, STEADY } from './shape.js';
import { growthsIn, secondsHeld, type Growth, type Search, type TrendInput } from './trend.js';

/** Less than this share of its size, or a MiB, is not worth a line. */
const MIN_SHARE = 0.01;

const required = (_: number, level: number): number => Math.max(MiB, MIN_SHARE * level);

/** Of all the windows in which memory rises, the one that is surest of a high rate. */
export function risingIn(input: TrendInput): Growth | undefined {
  const shortest = Math.min(MIN_RISE_SECONDS, secondsHeld(input));
  const searches = [STEADY, BRIEF].map((shape): Search => ({ ground: 'steady', shape, shortest, required }));
  return [...growthsIn(input, searches, true)].sort((a, b) => b.low - a.low)[0];
}

/** Cheap enough to ask of every container, to choose those that are worth `risingIn`. */
export function roughRate(series: Series): number {
  const rates = [HOUR, DAY, WEEK].map((span) => {
    const seconds = Math.min(span, series.time - series.since);
    const from = series.time - seconds;
    const level = lowest(series, from, from + seconds / 4);
    const rise = Math.min(series.value, lowest(series, series.time - seconds / 4)) - level;
    return rise >= required(seconds, level) / 2 ? rise / seconds : 0;
  });
  return Math.max(...rates);
}
