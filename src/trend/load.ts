// Stage 3: take out what load and other causes explain. What follows the load up and down costs what it is seen to
// cost, and a lasting rise in the load, or in what another cause counts, is allowed the most that it could.
import type { Series } from '../history/series.js';
import type { Paces } from './paces.js';
import { at, differences, median, medianSlope, quantile } from './statistics.js';
import type { Window } from './window.js';

/** Another quantity, one more of which may cost up to `each` of the one that is watched. */
export interface Load {
  series: Series | undefined;
  each: number;
}

/** What another cause counts. Below `leastPerSecond` that cause would never report it, so it explains nothing. */
export interface Claim extends Load {
  leastPerSecond: number;
}

export interface Unexplained {
  /** The levels without what follows the loads up and down. */
  levels: number[];
  /** The most of their pace that lasting changes in the loads could explain. A fall makes it negative. */
  byLoads: number;
}

export function withoutLoads(window: Window, loads: readonly Load[] = []): Unexplained {
  let { levels } = window;
  let byLoads = 0;
  for (const { series, each } of loads) {
    if (!series || each === 0) continue;
    const load = window.levelsOf(series);
    const cost = Math.min(each, Math.max(0, medianSlope(differences(load), differences(levels))));
    levels = levels.map((level, index) => level - cost * (at(load, index) - at(load, 0)));
    byLoads += (each - cost) * lastingPace(window, load);
  }
  return { levels, byLoads };
}

/** Memory is given back long after its pod, so a dip near the end does not undo the rise before it. */
function lastingPace({ clock, byDay }: Window, load: number[]): number {
  const third = Math.ceil(load.length / 3);
  // Over days, the busy hours are set against the busy hours.
  const change = (values: number[]): number =>
    quantile(values.slice(-third), 0.75) - quantile(values.slice(0, third), byDay ? 0.75 : 0.25);
  return change(load) / change(clock);
}

/** The most of a pace that other causes could explain. A stream is also goroutines and descriptors, so they do not add up. */
export function claimed(window: Window, pacesOf: Paces, claims: readonly Claim[] = []): number {
  const shares = claims.map(({ series, each, leastPerSecond }) => {
    const pace = series && each > 0 ? median(pacesOf(window.levelsOf(series))) : 0;
    return pace >= leastPerSecond ? each * pace : 0;
  });
  return Math.max(0, ...shares);
}
