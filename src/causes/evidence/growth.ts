import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import type { Diagnosis } from '../../model/report.js';
import { PATHS, type Path } from '../../model/target.js';
import { HOUR, MiB } from '../../model/units.js';
import { formatDuration } from '../../text/format.js';
import { followGrowth, type Followed } from '../../trend/follow.js';
import { timeLeftRange } from '../../trend/forecast.js';
import { POLICIES } from '../../trend/policies.js';
import { settledShare, type Restarts } from '../../trend/runs.js';
import { processSearches, youngProcessSearch, type Ceiling } from '../../trend/searches.js';
import { judgeSoak, SOAK, type Soaked } from '../../trend/soak.js';
import { findGrowth, hasEnough, MIN_SETTLED_SHARE, type Growth, type TrendInput } from '../../trend/trend.js';
import { CLEAR, detected, RECOVERING, unknown, type Context, type Quantity, type Verdict } from '../cause.js';
import { claimsOn, loadsOn } from './shares.js';
import type { GrowthOptions } from './thresholds.js';
import { blindTo, current, FEW_SAMPLES, warmingUp } from './visibility.js';

const RESTLESS = unknown('warming-up', 'It restarts too often to get past its warm-up.');
export const SOAK_VERDICTS: Record<Exclude<Soaked['state'], 'growing'>, Verdict> = {
  flat: CLEAR,
  insufficient: unknown(
    'few-samples',
    `A soak test takes at least ${formatDuration(SOAK.seconds)} and ${SOAK.samples} samples, without a restart. Run it for longer, or poll more often.`,
  ),
  unsettled: unknown(
    'ambiguous',
    'It was still rising in the second half of the run, but not steadily. A leak with restarts, pauses or a ceiling looks like this, and so does a slow warm-up. Run it for longer.',
  ),
};

const NOUNS: Record<Quantity, string | undefined> = {
  bytes: undefined,
  runtimeBytes: undefined,
  streams: 'streams',
  goroutines: 'goroutines',
  openFds: 'descriptors',
  threads: 'threads',
  watches: 'watches',
  series: 'series',
};

/** The least growth in a soak test that is not the ordinary unrest of a process. */
export const MIN_IN_SOAK: Record<Quantity, number> = {
  bytes: 2 * MiB,
  runtimeBytes: 2 * MiB,
  streams: 10,
  goroutines: 10,
  openFds: 10,
  threads: 10,
  watches: 10,
  series: 50,
};

export function restartsOf(
  target: TargetHistory,
  { warmUp }: { warmUp: number },
  { policy }: Pick<Context, 'policy'> = { policy: POLICIES.ongoing },
): Restarts {
  return { starts: target.starts.times, warmUp: policy.skipsWarmUp ? warmUp : 0 };
}

/** One history in which a cause looks for growth. */
export interface Candidate {
  signal: string;
  series: Series | undefined;
  /** Which of the costs of load and of other causes it shows. */
  cost: Quantity;
  /** Where it is read; by default the target's `/metrics`. */
  source?: { target: TargetHistory | undefined; path: Path };
  /** Multiplies the options' sizes, for a signal that shows a leak at another scale. */
  scale?: number;
  perPod?: number;
  /** In place of the least growth that a soak test asks of its `cost`. */
  minInSoak?: number;
  /** Nothing that other causes count is in it, so they explain none of its growth. */
  unclaimed?: true;
  restarts?: Restarts;
  accept?: (growth: Growth) => boolean;
}

export interface GrowthQuestion<Facts> {
  /** In order of preference. */
  candidates: Candidate[];
  /** What to say when the target has none of them. */
  missing: string;
  /** What the growth usually costs in memory, per second, for a cause that counts something. */
  needs?: (growth: Growth, signal: string) => number;
  diagnose: (growth: Growth & { needs?: number }, signal: string) => Diagnosis<Facts>;
}

/** The verdict on growth in a process: finds it, follows it while it is open, and says when it cannot tell. */
export function judgeGrowth<Facts>(
  target: TargetHistory,
  options: GrowthOptions,
  context: Context,
  question: GrowthQuestion<Facts>,
): Verdict<Facts> {
  const open = context.policy.steadyLoad ? undefined : context.open;
  const followed = question.candidates.filter(({ signal, series }) => series && signal === open?.signal);
  // Any candidate may detect; otherwise the first that has anything to say decides, unless a later one is in doubt.
  let verdict: Verdict | undefined;
  for (const candidate of followed.length > 0 ? followed : question.candidates) {
    const source = candidate.source ?? { target, path: PATHS.metrics };
    const blind = blindTo(source.target, source.path, context.now);
    const series = blind ? undefined : current(source.target, source.path, candidate.series);
    verdict ??= blind;
    if (!series) continue;
    const input = trendInputOf(target, series, candidate, options, context);
    const earlier = followed.length > 0 ? open?.growth : undefined;
    const trend = trendOf(target, input, candidate, earlier, options, context);
    if (trend.state === 'growing') {
      const { growth } = trend;
      if (growth.basis) growth.basis.counts = NOUNS[candidate.cost];
      const needs = question.needs?.(growth, candidate.signal);
      const followUp = {
        growth,
        needs,
        signal: candidate.signal,
        fading: isFading(growth),
        timeLeftRange: timeLeftRange(growth),
      };
      const diagnosis = question.diagnose({ ...growth, needs }, candidate.signal);
      return detected(diagnosis, followUp);
    }
    const own = verdictOf(trend.state, input, options, context, followed.length > 0);
    if (!verdict || (verdict === CLEAR && trend.state === 'unsettled')) verdict = own;
  }
  return verdict ?? unknown('no-signal', question.missing);
}

/** Whether a history shows growth now, in any window. Unlike a finding, a doubt is not carried from poll to poll. */
export function hasGrown(
  target: TargetHistory,
  candidate: Candidate,
  options: GrowthOptions,
  context: Context,
): boolean {
  const input = candidate.series && trendInputOf(target, candidate.series, candidate, options, context);
  return (
    input !== undefined &&
    findGrowth(input, processSearches(options, candidate.scale ?? 1), true) !== undefined
  );
}

/** The slowest that something which is counted can grow and still be reported. */
export function slowest({ minPerHour }: { minPerHour: number }): number {
  return minPerHour / HOUR;
}

export function isFading({ perSecond, firstPerSecond }: Growth): boolean {
  return perSecond < 0.9 * firstPerSecond;
}

function trendOf(
  target: TargetHistory,
  input: TrendInput,
  candidate: Candidate,
  earlier: Growth | undefined,
  options: GrowthOptions,
  context: Context,
): Soaked | Followed {
  const { series, restarts } = input;
  if (context.policy.steadyLoad) {
    const [knowsStart, ceiling] = [target.vitals.startTime !== undefined, ceilingOf(target, candidate)];
    return judgeSoak({ ...input, knowsStart, ceiling }, candidate.minInSoak ?? MIN_IN_SOAK[candidate.cost]);
  }
  const fromItsStart = (): TrendInput => ({ ...input, restarts: { ...restarts, warmUp: 0 } });
  if (earlier) return followGrowth(earlier.basis?.ground === 'limit' ? fromItsStart() : input, earlier);
  if (series.time !== context.sampleTime) return { state: 'flat' };
  const age = series.time - Math.max(series.since, restarts.starts.at(-1) ?? -Infinity);
  const ceiling = age < restarts.warmUp + options.fastWindow && ceilingOf(target, candidate);
  const growth =
    findGrowth(input, processSearches(options, candidate.scale ?? 1)) ??
    (ceiling && findGrowth(fromItsStart(), [youngProcessSearch(ceiling)]));
  return growth ? { state: 'growing', growth } : { state: 'flat' };
}

/** The limit that a signal runs into, where one is known. */
function ceilingOf(
  { limitBytes, vitals }: TargetHistory,
  { cost, scale = 1 }: Candidate,
): Ceiling | undefined {
  const { maxFds, openFds = 0, residentBytes } = vitals;
  if (cost === 'openFds' && maxFds) return { limit: maxFds, room: maxFds - openFds };
  if (cost !== 'bytes' || !limitBytes || !residentBytes) return undefined;
  return { limit: scale * limitBytes, room: scale * (limitBytes - residentBytes) };
}

function verdictOf(
  state: Exclude<(Soaked | Followed)['state'], 'growing'>,
  { series, restarts }: TrendInput,
  options: GrowthOptions,
  context: Context,
  wasOpen: boolean,
): Verdict {
  if (state === 'recovering') return RECOVERING;
  if (context.policy.steadyLoad) return SOAK_VERDICTS[state];
  if (wasOpen) return state === 'insufficient' ? FEW_SAMPLES : CLEAR;
  const needed = Math.max(options.fastWindow, options.window / 2);
  if (series.time - series.since < needed) return warmingUp(needed);
  if (!hasEnough(series)) return FEW_SAMPLES;
  return settledShare(restarts, series.time - needed, series.time) >= MIN_SETTLED_SHARE ? CLEAR : RESTLESS;
}

export function trendInputOf(
  target: TargetHistory,
  series: Series,
  candidate: Candidate,
  options: GrowthOptions,
  context: Context,
): TrendInput {
  const { cost, accept, scale = 1, perPod = options.perPod } = candidate;
  const restarts = candidate.restarts ?? restartsOf(target, options);
  const { steadyLoad, skipsWarmUp } = context.policy;
  return {
    series,
    restarts: skipsWarmUp ? restarts : { ...restarts, warmUp: 0 },
    notBefore: context.notBefore,
    accept,
    loads: () => (steadyLoad ? [] : loadsOn(target, cost, perPod, context)),
    claims: () => (candidate.unclaimed ? [] : claimsOn(cost, cost === 'bytes' ? scale : 1, context)),
  };
}
