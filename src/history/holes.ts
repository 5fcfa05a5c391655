import { DAY, HOUR, MINUTE } from '../model/units.js';
import type { ClusterHistory } from './cluster.js';
import { HISTORY_SECONDS, read, type Series } from './series.js';

/** An ordinary restart leaves less. */
const MIN_HOLE_SECONDS = 15 * MINUTE;
/** Older history is coarser, so each of these ages is read apart, in the finest buckets that reach back to it. */
const AGES = [HISTORY_SECONDS, 8 * DAY, 2.5 * DAY, 23 * HOUR, 8 * HOUR, 2 * HOUR];

export interface Span {
  from: number;
  until: number;
}

/** The exporter was running whenever this has a sample. */
function oldestSeries({ targets }: ClusterHistory): Series | undefined {
  let oldest: Series | undefined;
  for (const { signals } of targets.values()) {
    const series = signals.residentBytes ?? signals.cgroupBytes;
    if (series && series.since < (oldest?.since ?? Infinity)) oldest = series;
  }
  return oldest;
}

function covered(series: Series, now: number): Span[] {
  return AGES.flatMap((age, index) => {
    const end = now - (AGES[index + 1] ?? 0);
    const { times, width } = read(series, now - age, Math.min(end, series.time));
    return times.map((from) => ({ from, until: Math.min(from + width, end, series.time) }));
  });
}

/**
 * The times for which the history has room and no samples, oldest first: before it began, and while the exporter
 * was away. Each is widened by `margin` at both ends, and those that then meet are one.
 */
export function findHoles(cluster: ClusterHistory, now: number, margin: number): Span[] {
  const series = oldestSeries(cluster);
  const holes: Span[] = [];
  let reached = now - HISTORY_SECONDS;
  for (const { from, until } of [...(series ? covered(series, now) : []), { from: now, until: now }]) {
    if (from - reached >= MIN_HOLE_SECONDS) {
      const joined = reached - margin <= (holes.at(-1)?.until ?? -Infinity) ? holes.pop() : undefined;
      holes.push({ from: joined?.from ?? reached - margin, until: Math.min(now, from + margin) });
    }
    reached = Math.max(reached, until);
  }
  return holes;
}
