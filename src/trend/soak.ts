// A soak test is judged once, on the scale of its own length. It passes only if memory has come to rest.
import { read, type Series } from '../history/series.js';
import { MINUTE } from '../model/units.js';
import { explainedByClaims } from './load.js';
import type { Policy } from './policies.js';
import { rateIn } from './rate.js';
import { UNREST, type Ceiling } from './searches.js';
import { slowestVisible } from './sensitivity.js';
import { STEADY } from './shape.js';
import { at } from './statistics.js';
import { findGrowth, type Growth, type Search, type TrendInput } from './trend.js';
import { FEW_PARTS, windowOf } from './window.js';

/** A soak test is judged from this long and this many samples up. */
export const SOAK = { seconds: 2 * MINUTE, samples: 60 };
/** The first quarter of the run is its warm-up. A leak must show, and a pass be level, for twice as long. */
const WARM_UP_SHARE = 0.25;

export interface SoakSearch extends Search {
  notBefore: number;
  required: (seconds: number, level: number) => number;
}

/** Nothing for a run that is too short. `minimum` is the smallest growth that is not noise. */
export function soakSearch(series: Series, minimum: number): SoakSearch | undefined {
  const length = series.time - series.since;
  // The first and the last sample each stand for some time too.
  if (series.samples < SOAK.samples || (length * (series.samples + 1)) / (series.samples - 1) < SOAK.seconds)
    return undefined;
  return {
    ground: 'soak',
    shape: STEADY,
    shortest: 2 * WARM_UP_SHARE * length,
    notBefore: series.since + WARM_UP_SHARE * length,
    required: (_, level) => Math.max(minimum, UNREST * level),
  };
}

/** From when the rate of a series is told. In a soak test, what came before may be a warm-up. */
export function judgedFrom({ since, time }: Series, policy: Policy): number {
  return policy.steadyLoad ? time - 2 * WARM_UP_SHARE * (time - since) : since;
}

export function slowestVisibleInSoak(input: TrendInput, minimum: number): number | undefined {
  const search = soakSearch(input.series, minimum);
  return search && slowestVisible({ ...input, notBefore: search.notBefore }, [search]);
}

export interface SoakInput extends TrendInput {
  /** Without a start time, a fall may be a restart. */
  knowsStart: boolean;
  ceiling?: Ceiling;
}

/** `unsettled`: it rose after its warm-up, though not as a leak does. */
export type Soaked = { state: 'growing'; growth: Growth } | { state: 'flat' | 'unsettled' | 'insufficient' };

export function judgeSoak(input: SoakInput, minimum: number): Soaked {
  const { series, restarts, knowsStart, ceiling } = input;
  const search = soakSearch(series, minimum);
  const from = series.time - (search?.shortest ?? 0);
  const late = windowOf(series, from, restarts, { parts: FEW_PARTS });
  if (!search || !late) return { state: 'insufficient' };
  const growth = findGrowth({ ...input, notBefore: search.notBefore }, [search], true);
  if (growth) return { state: 'growing', growth };
  if ((restarts.starts.at(-1) ?? -Infinity) > series.since) return { state: 'insufficient' };

  const { floors, seconds } = late;
  const required = search.required(seconds, at(floors, 0));
  const early = read(series, series.since, from).values;
  const highestEarly = Math.max(...read(series, search.notBefore, from - seconds / FEW_PARTS).values);
  // The teeth of a collector come back to the same height. Those of a process that is restarted do too.
  const rises = floors.map(
    (floor, index) => floor - Math.min(highestEarly, ...(knowsStart ? [] : floors.slice(0, index))),
  );
  const rise = Math.max(...rises) - explainedByClaims(late, input.claims?.()) * seconds;
  const isAtCeiling = ceiling && ceiling.room < required && series.value - Math.min(...early) >= required;
  const doubt = { ...rateIn(late), perSecond: rise / seconds, firstPerSecond: rise / seconds, from, seconds };
  return {
    state: isAtCeiling || (rise >= required && (input.accept?.(doubt) ?? true)) ? 'unsettled' : 'flat',
  };
}
