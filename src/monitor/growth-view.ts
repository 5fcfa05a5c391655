// The growth of a process or a container, for the page's tables.
import { residentSeries } from '../causes/evidence/memory.js';
import type { TargetHistory } from '../history/target.js';
import { subjectOf } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import { roughRate } from '../trend/rising.js';
import { growingOf, isStale, type Riser } from './growing.js';

/** Over less than this, a steady level says nothing. */
const SHORTEST = 10 * MINUTE;

/** Bytes a second: 0 if no rise stands out from the noise, and nothing if it is too soon to say. */
export function growthOf(riser: Riser, now: number): number | undefined {
  const { series } = riser;
  if (isStale(series, now) || series.time - series.since < SHORTEST) return undefined;
  return (roughRate(series) > 0 ? growingOf(riser)?.bytesPerSecond : undefined) ?? 0;
}

export function targetGrowth(target: TargetHistory, now: number, of?: 'runtimeBytes'): number | undefined {
  const series = of ? target.signals[of] : residentSeries(target);
  const restarts = of ? undefined : { starts: target.starts.times, warmUp: 0 };
  return series && growthOf({ subject: () => subjectOf(target), series, restarts }, now);
}
