// A file does not say when a process restarted, and a container does not say when its workers did. Memory that rises
// all the time and falls back at once does.
import { read, type Series } from '../history/series.js';
import { DAY, HOUR } from '../model/units.js';
import type { Restarts } from './runs.js';
import { STEADY } from './shape.js';
import { at, differences } from './statistics.js';
import { findGrowth, isDue, type Growth, type Search, type TrendInput } from './trend.js';
import { FEW_PARTS } from './window.js';

/** A restart takes away at least this share of the memory, and at most this share of the steps before it fell. */
const MIN_FALL = 0.15;
/**
 * As far as three resolutions of the history reach, since a short run shows only in a fine one. It must fall further,
 * because a collector's sawtooth that is polled at about its own period looks like short runs too.
 */
const SPANS = [
  { span: 15 * HOUR, minFall: 1 / 3 },
  { span: 2.5 * DAY, minFall: MIN_FALL },
  { span: 8 * DAY, minFall: MIN_FALL },
];

/** The restarts that a series shows since `from`. */
export function restartsIn(series: Series, from: number, minFall = MIN_FALL): Restarts {
  const { times, values } = read(series, from);
  const starts: number[] = [];
  for (let index = 1, first = 0; index < values.length; index++) {
    const [before, after] = [at(values, index - 1), at(values, index)];
    if (after > (1 - minFall) * before) continue;
    const run = values.slice(first, index);
    const falls = differences(run).filter((step) => step <= 0).length;
    // The evening of a daily cycle goes on falling, and a restart does not.
    const isAtOnce = after <= (before + at(run, 0)) / 2 && !(at(values, index + 1) < after);
    if (run.length >= FEW_PARTS && falls <= MIN_FALL * run.length && isAtOnce) starts.push(at(times, index));
    first = index;
  }
  return { starts, warmUp: 0 };
}

/** Growth that shows when three runs or more are joined. `required` is what one run as long would have to gain. */
export function growthAcrossRestarts(input: TrendInput, required: Search['required']): Growth | undefined {
  const { series, notBefore = -Infinity } = input;
  for (const { span, minFall } of SPANS) {
    if (!isDue(series, span)) break;
    const from = Math.max(notBefore, series.since, series.time - span);
    const restarts = restartsIn(series, from, minFall);
    const search: Search = { ground: 'restarts', shape: STEADY, shortest: series.time - from, required };
    const growth =
      restarts.starts.length >= 2 && findGrowth({ series, restarts, notBefore: from }, [search], true);
    if (growth) return growth;
  }
  return undefined;
}
