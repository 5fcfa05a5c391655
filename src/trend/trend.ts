// The one detector: it looks at ever longer windows that end now, and passes each through the five stages.
import { HISTORY_SECONDS, lowest, type Series } from '../history/series.js';
import { DAY, HOUR } from '../model/units.js';
import { swingOf } from './cycle.js';
import { claimed, withoutLoads, type Claim, type Load } from './load.js';
import { pacesIn } from './paces.js';
import { isLasting, rateOf, type Rate } from './rise.js';
import { settledShare, warmUpTails, type Restarts } from './runs.js';
import { at } from './statistics.js';
import { DAYS_FROM, SLICES, windowOf, type Window } from './window.js';

/** A series, with all that is known to move it. */
export interface Watch {
  series: Series;
  restarts: Restarts;
  /** These two are asked only for a window that may have risen. */
  loads?: () => Load[];
  claims?: () => Claim[];
  /** It may grow in batches, so in a window of this length or more, three even steps are a rise. */
  stepsFrom?: number;
}

/** What to look for. */
export interface Search {
  /** The shortest window, in seconds. */
  shortest: number;
  /** The least rise that counts over so many seconds, from a level. */
  required: (seconds: number, level: number) => number;
  /** What came before is accounted for. */
  notBefore?: number;
  /** Scales how even a rise must be: below 1 where other evidence backs it, above where a mistake is likely. */
  strictness?: (seconds: number) => number;
  /** Growth that was found is followed over this many times the window in which it was found. */
  patience?: number;
  /** A last word on growth that has the shape of a leak. */
  accept?: (growth: Growth) => boolean;
}

export interface Growth extends Rate {
  /** When the stretch that the rate describes begins. */
  from: number;
  /** The length of the window in which it was found. */
  seconds: number;
  /** The pace when it was found, against which it is later seen to stop. */
  firstPerSecond: number;
  /** The value of the series when the growth was last seen to go on. */
  value?: number;
}

export type Trend = { state: 'growing'; growth: Growth } | { state: 'flat' | 'cyclic' | 'insufficient' };

/** Each window is so little longer than the last that one of them nearly fits any rise. */
const WINDOW_RATIO = 1.3;
const WINDOW_DAYS = [3, 4, 5, 7, 10, 14, 21, 28].map((days) => days * DAY);
/** Fewer levels than this give too few paces to tell a rise from chance. */
const LEAST_LEVELS = 9;
/** A process that is restarted hourly spends half its time warming up. */
export const MIN_SETTLED_SHARE = 0.35;
/** No two days are equal, and older buckets are wider, so their tops read lower. */
const SWING_MARGIN = 1.3;
/** The lag of a pace, as a share of its window. The longer one spans the gap between two of three steps. */
const LAG = { even: 0.25, steps: 0.4 };
/** In a shorter window, a few steps are one busy spell, unless the load is known to be steady. */
export const STEPS_FROM = 3 * HOUR;

export function lagShare({ stepsFrom = Infinity }: Watch, seconds: number): number {
  return seconds >= stepsFrom && seconds < DAYS_FROM ? LAG.steps : LAG.even;
}

/** Whether the series grows. Only windows that its latest sample has moved enough are looked at, unless `all` is set. */
export function findGrowth(watch: Watch, search: Search, all = false): Trend {
  const { series } = watch;
  const { shortest } = search;
  const held = Math.min(HISTORY_SECONDS, series.time - Math.max(search.notBefore ?? -Infinity, series.since));
  if (held < shortest || series.samples < 3) return { state: 'insufficient' };
  let trend: Trend = { state: hasEnough(series) ? 'flat' : 'insufficient' };
  for (let length = Math.max(1, shortest); ; length = longer(length)) {
    const seconds = Math.min(length, held);
    // The longer the window, the more seldom it is due.
    if (!all && !isDue(series, isRestless(watch, seconds) ? seconds / 4 : seconds)) break;
    const window =
      mayHaveRisen(watch, search, seconds) && windowOf(series, series.time - seconds, watch.restarts);
    const found = window ? trendIn(window, watch, search, seconds) : undefined;
    if (found?.state === 'growing') return found;
    if (found?.state === 'cyclic') trend = found;
    if (seconds === held) break;
  }
  return trend;
}

function trendIn(window: Window, watch: Watch, search: Search, seconds: number): Trend {
  const { series, restarts, loads } = watch;
  const strictness = search.strictness?.(seconds);
  const settled = (at(window.clock, -1) - at(window.clock, 0)) / (at(window.times, -1) - at(window.times, 0));
  // A window that opens in a warm-up or a gap is shorter than it was meant to be.
  if (
    window.levels.length < LEAST_LEVELS * Math.min(1, 0.5 + (strictness ?? 1) / 2) ||
    window.seconds < 0.85 * search.shortest ||
    settled < MIN_SETTLED_SHARE
  )
    return { state: 'insufficient' };
  const pacesOf = pacesIn(window, lagShare(watch, window.seconds));
  const { levels, byLoads } = withoutLoads(window, loads?.());
  const paces = pacesOf(levels);
  const rate = rateOf(paces);
  const span = window.seconds * settled;
  const required = search.required(window.seconds, at(levels, 0)) * Math.max(0.5, settled);
  // The median pace overstates a rise that is steepest in the middle.
  const overall = window.byDay
    ? Infinity
    : (at(levels, -1) - at(levels, 0)) / (at(window.clock, -1) - at(window.clock, 0));
  let rise = (Math.min(rate.perSecond, overall) - Math.max(0, byLoads)) * span - warmUpTails(window.runs);
  if (!(rise >= required && rise > 0) || !isLasting(levels, paces, strictness)) return { state: 'flat' };
  // What a falling load is thought to have freed is no rise: the series itself must show one.
  const isLifted = levels.some((level, index) => level > at(window.levels, index));
  if (isLifted && !window.byDay && !isLasting(window.levels, pacesOf(window.levels)))
    return { state: 'flat' };
  rise -= claimed(window, pacesOf, watch.claims?.()) * span;
  if (rise < required) return { state: 'flat' };
  if (rise - SWING_MARGIN * swingOf(series, seconds, restarts) < required) return { state: 'cyclic' };
  const growth = { ...rate, firstPerSecond: rate.perSecond, from: at(window.runs.times, 0), seconds };
  return (search.accept?.(growth) ?? true) ? { state: 'growing', growth } : { state: 'flat' };
}

/** A short window with several warm-ups in it can tell something only at some moments, which must not be missed. */
function isRestless({ series, restarts }: Watch, seconds: number): boolean {
  return seconds <= 4 * HOUR && (restarts.starts.at(-2) ?? -Infinity) > series.time - seconds;
}

function longer(seconds: number): number {
  const next = seconds * WINDOW_RATIO;
  return next < DAYS_FROM ? next : (WINDOW_DAYS.find((length) => length > seconds) ?? Infinity);
}

/** Whether a series has the samples for any window at all. */
export function hasEnough(series: Series): boolean {
  return series.samples >= LEAST_LEVELS;
}

/** One more sample changes little in a long window, so each is looked at about once a slice, at a power of two. */
export function isDue({ time, previousTime }: Series, seconds: number): boolean {
  const step = 1 << (31 - Math.clz32(Math.max(1, (2 * seconds) / SLICES)));
  return Math.floor(time / step) > Math.floor(previousTime / step);
}

/** A cheap bound that spares most windows of most series the stages: the floor of its last part against its first. */
function mayHaveRisen({ series, restarts }: Watch, { required }: Search, seconds: number): boolean {
  const from = series.time - seconds;
  if ((restarts.starts.at(-1) ?? -Infinity) > from) return settledShare(restarts, from, series.time) > 0;
  const level = lowest(series, from, from + seconds / 4);
  const least = level + 0.6 * required(seconds, level);
  // After a gap there is no level, and the stages must tell.
  return !(series.value < least || lowest(series, series.time - seconds / SLICES) < least);
}
