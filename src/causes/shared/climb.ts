import { filling, fitOnset, LINE, settling } from '../../history/curves.js';
import type { Growth } from '../../history/growth.js';
import { read, type Series } from '../../history/series.js';
import { EVEN_SPREAD, shapeOf } from '../../history/shape.js';
import { at, fitLine } from '../../history/statistics.js';
import { ONE_LIFE, windowOf, type Window } from '../../history/window.js';
import { HOUR, MINUTE } from '../../model/units.js';

/** The pace of the second half of a climb, as a share of the first. */
const LEAST_LATE_PACE = 0.78;
const START_UP = 15 * MINUTE;
/** Heaps and caches that level off within an hour, and how long that takes to show. */
const LEVELLING = [20, 40, 60].flatMap((minutes) => [settling(minutes * MINUTE), filling(minutes * MINUTE)]);
const LEVELLED_AFTER = 2 * HOUR;
/** Among many curves one always fits noise a little better than a line does. */
const CLEARLY_BETTER = 0.9;
/** The share of a climb by which it must pass an earlier top, since no two tops are equal. */
const NEW_HIGH_MARGIN = 0.1;
/** Daily traffic climbs for half a day. */
const LONGEST_UPSWING = 14 * HOUR;

/** Tells a container's climb that will go on from a heap that fills and from the upswing of a cycle. */
export function willGoOn(memory: Series, growth: Growth, window: Window, onset: number): boolean {
  return (
    keepsPace(window, onset) &&
    !wasFaster(memory, growth) &&
    isNewHigh(memory, growth, window) &&
    !levelsOff(memory, growth)
  );
}

/** Whether the climb is too long, and too even, to be a day's traffic or a few steps. */
export function outlastsADay(memory: Series, { from }: Growth): boolean {
  if (memory.time - from <= LONGEST_UPSWING) return false;
  const { onset } = fitOnset(read(memory, from), LINE);
  const climb = memory.time - onset > LONGEST_UPSWING ? windowOf(memory, onset, ONE_LIFE) : undefined;
  return climb !== undefined && shapeOf(climb.levels).spread >= EVEN_SPREAD && keepsPace(climb, 0);
}

/** Slices are too coarse to place the onset of a short climb, so the samples themselves are fitted. */
function levelsOff(memory: Series, { from }: Growth): boolean {
  if (memory.time - from > 1.25 * LEVELLED_AFTER) return false;
  const points = read(memory, Math.max(memory.since + START_UP, memory.time - LEVELLED_AFTER));
  const longAgo = points.times.filter((time, index) => index === 0 || memory.time - time >= HOUR);
  const straight = fitOnset(points, LINE, longAgo).error;
  // A line with a later onset is a fill that is still under way.
  return [LINE, ...LEVELLING].some((curve) => fitOnset(points, curve).error < CLEARLY_BETTER * straight);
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
function isNewHigh(memory: Series, { from }: Growth, { levels }: Window): boolean {
  const { times, values, width } = read(memory, -Infinity);
  const beaten = at(levels, -1) - NEW_HIGH_MARGIN * (at(levels, -1) - at(levels, 0));
  return values.every((value, index) => value < beaten || at(times, index) + width >= from);
}
