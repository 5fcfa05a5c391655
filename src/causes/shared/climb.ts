import type { Growth } from '../../history/growth.js';
import { read, type Series } from '../../history/series.js';
import { at, fitLine } from '../../history/statistics.js';
import type { Window } from '../../history/window.js';
import { MINUTE } from '../../model/units.js';

/** The pace of the second half of a climb, as a share of the first. */
const LEAST_LATE_PACE = 0.78;
const START_UP = 15 * MINUTE;

/** Tells a container's climb that will go on from a heap that fills and from the upswing of a cycle. */
export function willGoOn(memory: Series, growth: Growth, window: Window, onset: number): boolean {
  return keepsPace(window, onset) && !wasFaster(memory, growth) && isNewHigh(memory, growth);
}

/** A heap that fills slows down as it goes, and one that has only just begun is flat at first. */
function keepsPace({ clock, levels }: Window, onset: number): boolean {
  const middle = Math.ceil((onset + levels.length) / 2);
  const pace = (start: number, end?: number): number =>
    fitLine(clock.slice(start, end), levels.slice(start, end)).slope;
  return (
    pace(middle) >= LEAST_LATE_PACE * pace(onset + 1, middle + 1) &&
    Math.min(pace(onset, onset + 5), pace(-3)) >= 0.7 * pace(onset)
  );
}

/** The tail of a heap that fills can pass for a line, but not beside what came just before it. */
function wasFaster(memory: Series, { from, seconds, perSecond }: Growth): boolean {
  const start = Math.max(memory.since + START_UP, from - seconds / 2);
  const { times, values } = read(memory, start);
  const end = times.findLastIndex((time) => time <= from) + 1;
  return end >= 4 && fitLine(times.slice(0, end), values.slice(0, end)).slope > 1.5 * perSecond;
}

/** A level that this life has reached before, and come down from, is the top of a cycle. */
function isNewHigh(memory: Series, { from }: Growth): boolean {
  const { times, values, width } = read(memory, -Infinity);
  return values.every((value, index) => value < memory.value || at(times, index) + width >= from);
}
