import { HOUR } from '../model/units.js';
import { extremes, HISTORY_SECONDS, type Series } from './series.js';
import { EVEN_SPREAD, shapeOf, type Shape } from './shape.js';
import { at, differences, fitLine, medianSlope, neverFalling, sum } from './statistics.js';
import { SLICES, windowOf, type Lives, type Window } from './window.js';

/** Growth counts from `minGrowth` over `window`, or `fastGrowth` over `fastWindow`, and in proportion between. */
export interface Thresholds {
  window: number;
  minGrowth: number;
  fastWindow: number;
  fastGrowth: number;
  /** Over longer times, the slowest growth that counts. */
  minPerHour: number;
}

/** Another quantity, one more of which may cost up to `each` of the one that is watched. */
export interface Allowance {
  series: Series | undefined;
  each: number;
}

export interface Watch {
  series: Series;
  lives: Lives;
  /** Pods come and go, and give back what they cost. */
  pods?: Allowance;
  /** What more specific causes count. What these cost may stay when they go. */
  allowances?: Allowance[];
  /** A running count that the leak is thought to follow, such as that of deleted pods. */
  driver?: Series;
}

/** Growth that has the shape of a leak. */
export interface Growth {
  perSecond: number;
  /** When the stretch that `perSecond` describes begins. */
  from: number;
  /** The length of the window in which it was found. */
  seconds: number;
  /** The pace when it was found, against which it is later seen to stop. */
  firstPerSecond: number;
}

const MAX_SCATTER = 0.07;
const LEAST_SIGNAL_TO_NOISE = 4.5;
/** What a process may still gain after its warm-up, as a share of its size. It adds up over short lives. */
const WARM_UP_TAIL = 0.02;
const MIN_SETTLED_SHARE = 0.35;
/** Below this length a rise must be nearly even. Above it, three steps will do. */
const LONG_WINDOW = 3 * HOUR;
/** Growth has stopped when it falls below this share of its first pace. */
const STOPPED = 0.25;

/** Looks for growth in ever longer windows that end now, and gives the first that fits and is accepted. */
export function findGrowth(
  watch: Watch,
  thresholds: Thresholds,
  notBefore: number,
  accept: (growth: Growth, window: Window, shape: Shape) => boolean = () => true,
): Growth | undefined {
  const { series, lives } = watch;
  const held = Math.min(HISTORY_SECONDS, series.time - Math.max(notBefore, series.since));
  if (mostRise(watch, series.time - held) < Math.min(thresholds.minGrowth, thresholds.fastGrowth))
    return undefined;
  for (const seconds of windowLengths(thresholds, held)) {
    const from = series.time - seconds;
    if (!isDue(series, seconds) || mostRise(watch, from) < requiredRise(thresholds, seconds)) continue;
    const window = windowOf(series, from, lives);
    if (!window || window.levels.length < SLICES || window.settledShare < MIN_SETTLED_SHARE) continue;
    // A window that opens in a warm-up or a gap is shorter than it was meant to be.
    if (window.seconds < 0.85 * Math.min(thresholds.fastWindow, thresholds.window)) continue;
    const shape = leakShape(
      watch,
      window,
      requiredRise(thresholds, window.seconds) * Math.max(0.5, window.settledShare),
    );
    if (!shape) continue;
    const growth = growthIn(window, shape.onset, seconds);
    if (growth.perSecond > 0 && accept(growth, window, shape)) return growth;
  }
  return undefined;
}

/** The growth in a window from one of its slices on. */
export function growthIn({ clock, levels, times }: Window, onset: number, seconds: number): Growth {
  const perSecond = fitLine(clock.slice(onset), levels.slice(onset)).slope;
  return { perSecond, firstPerSecond: perSecond, from: at(times, onset), seconds };
}

/** Follows growth that was found earlier. It takes much less to go on than to begin, so findings do not flap. */
export function followGrowth(
  { series, lives, pods }: Watch,
  growth: Growth,
  thresholds: Thresholds,
): Growth | 'stopped' | 'too-little-data' {
  const needed = Math.max(thresholds.fastWindow, 0.75 * growth.seconds);
  // A leak that comes in bursts must not end at every pause.
  const seconds = Math.max(HOUR, needed);
  const window = windowOf(series, series.time - seconds, lives);
  if (
    !window ||
    window.levels.length < SLICES / 2 ||
    window.seconds * window.settledShare < MIN_SETTLED_SHARE * needed
  ) {
    return 'too-little-data';
  }
  const span = change(window.clock);
  // The median misses a single step, and the ends are fooled by a single fall.
  const pace = Math.max(medianSlope(window.clock, window.levels), change(window.levels) / span);
  const freedByPods = pods?.series ? pods.each * Math.max(0, -change(window.levelsOf(pods.series))) : 0;
  const least = Math.min(STOPPED * growth.firstPerSecond, requiredRise(thresholds, seconds) / seconds);
  const piledUp = peakRise(window.levels);
  const givenBack = piledUp - change(window.levels) - freedByPods;
  if (givenBack >= Math.max(thresholds.fastGrowth, (1 - STOPPED) * piledUp)) return 'stopped';
  const from = Math.max(growth.from, series.time - growth.seconds);
  const whole = windowOf(series, from, lives) ?? window;
  const { slope } = fitLine(whole.clock, whole.levels);
  if (pace >= least) return { ...growth, from, perSecond: slope >= least ? slope : pace };
  // Noise alone can flatten one window for a moment, so the longer one must have slowed too.
  return pace + freedByPods / span >= least || slope >= 2 * STOPPED * growth.firstPerSecond
    ? growth
    : 'stopped';
}

function windowLengths({ window, fastWindow }: Thresholds, held: number): number[] {
  if (held < Math.min(window, fastWindow)) return [];
  const lengths = window < held ? [window, held] : [held];
  for (let seconds = fastWindow; seconds < held; seconds *= 1.5)
    if (seconds !== window) lengths.push(seconds);
  return lengths.sort((a, b) => a - b);
}

/** One more sample changes little in a long window, so each is looked at a few times a slice, at a power of two. */
function isDue({ time, previousTime }: Series, seconds: number): boolean {
  const step = 1 << (31 - Math.clz32(Math.max(1, seconds / (3 * SLICES))));
  return Math.floor(time / step) > Math.floor(previousTime / step);
}

function mostRise({ series, lives }: Watch, from: number): number {
  const { lowest, highest } = extremes(series, from);
  const restarts = lives.starts.filter((start) => start + lives.warmUp > from).length;
  return restarts === 0 ? series.value - lowest : ((restarts + 1) * (highest - lowest)) / MIN_SETTLED_SHARE;
}

function requiredRise(
  { window, minGrowth, fastWindow, fastGrowth, minPerHour }: Thresholds,
  seconds: number,
): number {
  if (seconds >= window || fastWindow >= window) return Math.max(minGrowth, (minPerHour * seconds) / HOUR);
  const progress = Math.max(0, Math.log(seconds / fastWindow) / Math.log(window / fastWindow));
  return fastGrowth ** (1 - progress) * minGrowth ** progress;
}

function leakShape(
  { pods, driver, allowances = [] }: Watch,
  window: Window,
  required: number,
): Shape | undefined {
  const isEven = ({ spread, recent, last, longestPause }: Shape): boolean =>
    window.seconds < LONG_WINDOW
      ? spread >= EVEN_SPREAD && recent >= 0.27 && last >= 0.08
      : spread >= 0.22 && recent >= 0.2 && longestPause < 0.5;
  const looksLikeLeak = (shape: Shape): boolean =>
    shape.rise >= required &&
    (isEven(shape) || (driver !== undefined && stepsWith(window.levels, window.levelsOf(driver))));
  if (change(window.levels) < required || !looksLikeLeak(shapeOf(window.levels))) return undefined;
  const levels = pods?.series
    ? withoutPods(window.levels, window.levelsOf(pods.series), pods.each)
    : window.levels;
  const shape = shapeOf(levels);
  if (!looksLikeLeak(shape) || shape.scatter > MAX_SCATTER) return undefined;

  const { early, late, noise, size } = window.shortLives();
  // A leak runs through both halves of a short life.
  const lopsided =
    (early > 0.25 * shape.rise && late < 0.5 * early) || (late > 0.5 * shape.rise && early < 0);
  const sustained = shape.rise - Math.max(0, early - late);
  if (sustained < Math.max(LEAST_SIGNAL_TO_NOISE * noise, WARM_UP_TAIL * size) || lopsided) return undefined;
  const allowed = sum(
    allowances.map(({ series, each }) => (series ? each * peakRise(window.levelsOf(series)) : 0)),
  );
  return sustained - allowed >= required ? shape : undefined;
}

/** Two steps are enough when each comes with a step of the driver, and in proportion to it. */
function stepsWith(levels: number[], driver: number[]): boolean {
  const { spread, largestJump, recent } = shapeOf(driver);
  const line = fitLine(driver, levels);
  const misses = levels.map((level, index) => Math.abs(level - line.valueAt(at(driver, index))));
  return (
    spread < EVEN_SPREAD &&
    largestJump <= 0.65 &&
    recent >= 0.2 &&
    sum(misses) / misses.length <= 0.06 * change(levels)
  );
}

/** Takes out what follows the pod count up and down, and all that a lasting rise in it could explain. */
function withoutPods(levels: number[], pods: number[], most: number): number[] {
  const cost = Math.min(most, Math.max(0, medianSlope(differences(pods), differences(levels))));
  // Memory is given back long after its pod, so a recent fall in pods does not undo the rise before it.
  const recent = (2 * SLICES) / 3 - 1;
  const lasting = neverFalling(
    pods.map((count, index) => (index > recent ? Math.max(...pods.slice(recent, index + 1)) : count)),
  );
  return levels.map((level, index) => level - cost * at(pods, index) - (most - cost) * at(lasting, index));
}

function change(values: number[]): number {
  return at(values, -1) - at(values, 0);
}

function peakRise(values: number[]): number {
  return Math.max(...values) - at(values, 0);
}
