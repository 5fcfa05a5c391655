// Stage 5: take out what is explained. More pods may cost memory, and so may what another cause counts.
import type { Series } from '../history/series.js';
import { medianSlope, quantile, sum } from './statistics.js';
import type { Window } from './window.js';

/** Another quantity, one more of which may cost up to `each` of the one that is judged. */
export interface Load {
  series: Series | undefined;
  each: number;
}

/** What another cause counts. Below `minPerSecond` that cause would never report it, so it explains nothing. */
export interface Claim extends Load {
  minPerSecond: number;
}

/** The most of a window's rate that rising loads could explain. */
export function explainedByLoads(window: Window, loads: readonly Load[] = []): number {
  const rates = loads.map(({ series, each }) => {
    if (!series || each === 0) return 0;
    return (each * Math.max(0, lastingRise(window.floorsOf(series)))) / lastingRise(window.clock);
  });
  return sum(rates);
}

/**
 * From low in the first third to high in the last. Memory is given back long after its pod, so a dip near the end
 * does not undo the rise before it, and a step at the very start cannot explain what grows from then on.
 */
function lastingRise(floors: number[]): number {
  const third = Math.ceil(floors.length / 3);
  return quantile(floors.slice(-third), 3 / 4) - quantile(floors.slice(0, third), 1 / 4);
}

/** The same for other causes. A stream is also goroutines and descriptors, so they do not add up. */
export function explainedByClaims(window: Window, claims: readonly Claim[] = []): number {
  const rates = claims.map(({ series, each, minPerSecond }) => {
    const rate = series && each > 0 ? medianSlope(window.clock, window.floorsOf(series)) : 0;
    return rate >= minPerSecond ? each * rate : 0;
  });
  return Math.max(0, ...rates);
}
