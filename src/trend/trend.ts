// The detector. A leak is memory that is not given back, over several separate stretches, by more than the series
// moves by itself. The longer and calmer its history, the less it takes.
import { HISTORY_SECONDS, lowest, type Series } from '../history/series.js';
import type { Basis, Ground } from '../model/basis.js';
import { DAY } from '../model/units.js';
import { explainedByClaims, explainedByLoads, type Claim, type Load } from './load.js';
import { noiseIn, pastOf, secondsBefore, type Past } from './movement.js';
import { meanRate, rateIn, ratesIn, type Rate } from './rate.js';
import { settledShare, warmUpTails, type Restarts } from './runs.js';
import { shortfall, STEADY, type Shape } from './shape.js';
import { at } from './statistics.js';
import { FEW_PARTS, MAX_PARTS, settledWeight, windowOf, type Window } from './window.js';

/** Each window is so little longer than the last that one of them nearly fits any rise. */
const WINDOW_RATIO = 1.3;
/** Fewer points than this rise in a row by chance. */
const MIN_POINTS = 9;
/** A process that is restarted hourly spends half its time warming up, and is still judged. */
export const MIN_SETTLED_SHARE = 0.35;
/** No two swings are equal, and older history has lost the tops of them. */
const SWING_MARGIN = 1.3;
/** The floor of a series that only wanders moves by several times its noise. */
const NOISE_MARGIN = 10;

/** A series, with all that is known to move it. */
export interface TrendInput {
  series: Series;
  restarts: Restarts;
  /** These two are asked only for a window that has risen. */
  loads?: () => Load[];
  claims?: () => Claim[];
  /** What came before is accounted for. */
  notBefore?: number;
  /** A last word on growth that looks like a leak. */
  accept?: (growth: Growth) => boolean;
}

/** One way in which a rise can be a leak. */
export interface Search {
  ground: Ground;
  shape: Shape;
  /** What it finds may be one burst or one busy day of an uneven leak. */
  mayPause?: true;
  /** The shortest window, in seconds. */
  shortest: number;
  /** The smallest rise that counts over so many seconds, from a level, after a past. */
  required: (seconds: number, level: number, past: Past) => number;
}

export interface Growth extends Rate {
  /** When the stretch that the rate describes begins. */
  from: number;
  /** The length of the window in which it was found. */
  seconds: number;
  /** The rate when it was found, against which it is later seen to stop. */
  firstPerSecond: number;
  /** It has not risen steadily from day to day, so a pause does not show that it has stopped. */
  mayPause?: boolean;
  /** Why it was taken for a leak. A checkpoint of 0.2 does not say. */
  basis?: Basis;
}

/** Looks at ever longer windows that end now: those that the latest sample makes due, or `all`. */
export function findGrowth(input: TrendInput, searches: readonly Search[], all = false): Growth | undefined {
  if (!all && !searches.some(({ shortest }) => isAnyDue(input.series, shortest))) return undefined;
  return growthsIn(input, searches, all).next().value;
}

export function* growthsIn(
  input: TrendInput,
  searches: readonly Search[],
  all: boolean,
): Generator<Growth, undefined> {
  const held = secondsHeld(input);
  for (const search of searches) {
    for (let length = Math.max(1, search.shortest); held >= search.shortest; length *= WINDOW_RATIO) {
      const seconds = Math.min(length, held);
      if (!all && !isDue(input.series, isUrgent(input, search, seconds) ? seconds / 4 : seconds)) break;
      const growth = mayHaveRisen(input, search, seconds) && growthOver(input, search, seconds);
      if (growth && (input.accept?.(growth) ?? true)) yield growth;
      if (seconds === held) break;
    }
  }
}

export function secondsHeld({ series, notBefore = -Infinity }: TrendInput): number {
  return Math.min(HISTORY_SECONDS, series.time - Math.max(notBefore, series.since));
}

/** The window of this length, if it has enough in it to be judged. */
export function windowFor(
  { series, restarts }: TrendInput,
  search: Search,
  seconds: number,
): Window | undefined {
  const window = windowOf(series, series.time - seconds, restarts, search.shape);
  if (!window || window.values.length < Math.min(MIN_POINTS, search.shape.parts + 1)) return undefined;
  // One that opens in a warm-up or a gap is shorter than it was meant to be.
  const isWhole = window.seconds + Math.max(window.width, seconds / MAX_PARTS) >= search.shortest;
  return isWhole && window.settled >= MIN_SETTLED_SHARE ? window : undefined;
}

/** The slowest mean rate that is a leak in this window. */
export function requiredRate(input: TrendInput, search: Search, window: Window, past: Past): number {
  const { seconds, settled, floors, runs } = window;
  const required = search.required(seconds, at(floors, 0), past) * settledWeight(window);
  const rise = Math.max(required + SWING_MARGIN * past.swing, NOISE_MARGIN * noiseIn(window));
  return (
    (rise + warmUpTails(runs)) / (seconds * settled) +
    explainedByLoads(window, input.loads?.()) +
    explainedByClaims(window, input.claims?.())
  );
}

function growthOver(input: TrendInput, search: Search, seconds: number): Growth | undefined {
  const window = windowFor(input, search, seconds);
  if (!window || !(meanRate(window) > 0) || shortfall(window, search.shape) > 0) return undefined;
  const past = pastOf(input.series, input.restarts, window);
  if (meanRate(window) < requiredRate(input, search, window, past)) return undefined;
  const rate = rateIn(window);
  const mayPause = search.mayPause && !isSteadyForDays(input, seconds);
  const basis = basisOf(search, window, past);
  return {
    ...rate,
    firstPerSecond: rate.perSecond,
    from: at(window.runs.times, 0),
    seconds,
    basis,
    mayPause,
  };
}

function isSteadyForDays({ series, restarts }: TrendInput, seconds: number): boolean {
  const window = seconds > 2 * DAY && windowOf(series, series.time - seconds, restarts);
  return !!window && shortfall(window, STEADY) <= 0;
}

function basisOf({ ground }: Search, window: Window, past: Past): Basis {
  const { floors, seconds } = window;
  const steps = ratesIn(window);
  return {
    ground,
    seconds,
    stretches: steps.length,
    rose: steps.filter((rate) => rate > 0).length,
    rise: at(floors, -1) - at(floors, 0),
    before: past.seconds >= seconds / 2 ? { seconds: past.seconds, swing: past.swing } : undefined,
  };
}

/** Beside a limit minutes count, and a window with several warm-ups in it can tell something only at some moments. */
function isUrgent({ series, restarts }: TrendInput, { ground }: Search, seconds: number): boolean {
  return ground === 'limit' || (restarts.starts.at(-2) ?? -Infinity) > series.time - seconds;
}

/** Whether a series has the samples for any window at all. */
export function hasEnough(series: Series): boolean {
  return series.samples >= MIN_POINTS;
}

/** Whether any window of this length or more is due, even an urgent one. */
export function isAnyDue(series: Series, shortest: number): boolean {
  return isDue(series, shortest / 4);
}

/** One more sample changes little in a long window, so each is looked at about once a part, at a power of two. */
export function isDue({ time, previousTime }: Series, seconds: number): boolean {
  const step = 1 << (31 - Math.clz32(Math.max(1, (2 * seconds) / MAX_PARTS)));
  return Math.floor(time / step) > Math.floor(previousTime / step);
}

/** Spares most windows of most series the stages: the lowest of its last fifth must show half the rise. */
function mayHaveRisen({ series, restarts }: TrendInput, { required }: Search, seconds: number): boolean {
  const [from, part] = [series.time - seconds, seconds / FEW_PARTS];
  if ((restarts.starts.at(-1) ?? -Infinity) > from) return settledShare(restarts, from, series.time) > 0;
  const calm = { seconds: secondsBefore(series, restarts, from), swing: 0, record: 0 };
  if (series.value < required(seconds, 0, calm) / 2) return false;
  const level = lowest(series, from, from + part);
  const needed = level + required(seconds, level, calm) / 2;
  // After a gap there is no level, and the stages must tell.
  return !(series.value < needed || lowest(series, series.time - part) < needed);
}
