// Whether growth led up to a kill. The kill is evidence too, so it takes less than to foretell one.
import type { Series } from '../history/series.js';
import { NO_RESTARTS } from './runs.js';
import { MIN_RISE_SECONDS, UNREST, type Ceiling } from './searches.js';
import { BRIEF } from './shape.js';
import { growthsIn, type Growth } from './trend.js';

/** A collector's sawtooth hits the limit while its floor is well below, but not further than this share of it. */
const MAX_ROOM = 0.4;

/** It must have covered half of what was left to the limit; where none was hit, as in an eviction, half its size. */
export function growthBeforeKill(series: Series, killedAt: number, ceiling?: Ceiling): Growth | undefined {
  const accept = ({ perSecond }: Growth): boolean =>
    !ceiling || ceiling.room - perSecond * Math.max(0, killedAt - series.time) <= MAX_ROOM * ceiling.limit;
  const required = (_: number, level: number): number =>
    (ceiling ? Math.max(ceiling.room, UNREST * ceiling.limit) : level) / 2;
  // The first and the last samples of so short a run are missed.
  const shortest = MIN_RISE_SECONDS * (1 - 1 / BRIEF.parts);
  const [latest, ...longer] = growthsIn(
    { series, restarts: NO_RESTARTS, accept },
    [{ ground: 'kill', shape: BRIEF, shortest, required }],
    true,
  );
  // The rate is that of the last stretch, but the reason is told of all the growth.
  return latest && { ...latest, basis: (longer.at(-1) ?? latest).basis };
}
