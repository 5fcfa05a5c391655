// Stage 4: take out the daily and the weekly cycle. What a series gave back after about this time yesterday, or last
// week, it may gain again today without leaking.
import { read, type Series } from '../history/series.js';
import { DAY, HOUR } from '../model/units.js';
import type { Restarts } from './runs.js';
import { at } from './statistics.js';

/** Traffic does not keep to the minute. */
const LEAST_SLACK = 2 * HOUR;

/** The largest fall from about a day or a week before the end of a window this long. A restart is no fall. */
export function swingOf(series: Series, seconds: number, { starts }: Restarts): number {
  // A window that holds the whole period shows the cycle itself.
  const periods = [DAY, 7 * DAY].filter((period) => seconds < period);
  const swings = periods.map((period) => {
    const slack = Math.min(
      Math.max(LEAST_SLACK, 2 * seconds),
      Math.max(period - seconds, LEAST_SLACK),
      2 * DAY,
    );
    const then = series.time - period;
    const { times, values, width } = read(series, then - Math.min(slack, DAY));
    let [peak, swing] = [-Infinity, 0];
    for (const [index, time] of times.entries()) {
      const before = times[index - 1] ?? time;
      if (starts.some((start) => start >= before && start < time + width)) peak = -Infinity;
      else if (time <= Math.min(then + slack, series.time - seconds))
        peak = Math.max(peak, at(values, index));
      swing = Math.max(swing, peak - at(values, index));
    }
    return swing;
  });
  return Math.max(0, ...swings);
}
