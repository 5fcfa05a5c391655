import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import type { Diagnosis } from '../../model/report.js';
import { PATHS, type Path } from '../../model/target.js';
import { HOUR, MiB } from '../../model/units.js';
import { formatDuration } from '../../text/format.js';
import { followGrowth, type Followed } from '../../trend/follow.js';
import { policyFor } from '../../trend/policies.js';
import { settledShare, type Restarts } from '../../trend/runs.js';
import { findGrowth, hasEnough, STEPS_FROM, type Growth, type Trend, type Watch } from '../../trend/trend.js';
import { CLEAR, detected, RECOVERING, unknown, type Context, type Quantity, type Verdict } from '../cause.js';
import { claimsOn, loadsOn } from './shares.js';
import { searchFor, SOAK, soakSearch, type GrowthOptions } from './thresholds.js';
import { blindTo, current, warmingUp } from './visibility.js';

const RESTLESS = unknown('warming-up', 'It restarts too often to get past its warm-up.');
export const FEW_SAMPLES = unknown('few-samples', 'Its history has too few samples to show a trend.');
export const SHORT_SOAK = unknown(
  'few-samples',
  `A soak test takes at least ${formatDuration(SOAK.seconds)} and ${SOAK.samples} samples, without a restart. Run it for longer, or poll more often.`,
);

/** The least growth in a soak test that is not the ordinary unrest of a process. */
export const LEAST_IN_SOAK: Record<Quantity, number> = {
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
  context: Pick<Context, 'run'> = { run: 'ongoing' },
): Restarts {
  return { starts: target.starts.times, warmUp: policyFor(context).skipsWarmUp ? warmUp : 0 };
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
  const open = policyFor(context).steadyLoad ? undefined : context.open;
  const followed = question.candidates.filter(({ signal, series }) => series && signal === open?.signal);
  // Any candidate may detect; otherwise the first that has anything to say decides.
  let verdict: Verdict | undefined;
  for (const candidate of followed.length > 0 ? followed : question.candidates) {
    const source = candidate.source ?? { target, path: PATHS.metrics };
    const blind = blindTo(source.target, source.path, context.now);
    const series = blind ? undefined : current(source.target, source.path, candidate.series);
    verdict ??= blind;
    if (!series) continue;
    const watch = watchOf(target, series, candidate, options, context);
    const trend = trendOf(watch, candidate, followed.length > 0 ? open?.growth : undefined, options, context);
    if (trend.state === 'growing') {
      const { growth } = trend;
      const needs = question.needs?.(growth, candidate.signal);
      const followUp = { growth, needs, signal: candidate.signal, fading: isFading(growth) };
      const diagnosis = question.diagnose({ ...growth, needs }, candidate.signal);
      return detected(diagnosis, followUp);
    }
    verdict ??= verdictOf(trend.state, watch, options, context, followed.length > 0);
  }
  return verdict ?? unknown('no-signal', question.missing);
}

/** The slowest that something which is counted can grow and still be reported. */
export function slowest({ minPerHour }: { minPerHour: number }): number {
  return minPerHour / HOUR;
}

export function isFading({ perSecond, firstPerSecond }: Growth): boolean {
  return perSecond < 0.9 * firstPerSecond;
}

function trendOf(
  watch: Watch,
  { scale = 1, cost, accept }: Candidate,
  earlier: Growth | undefined,
  options: GrowthOptions,
  context: Context,
): Trend | Followed {
  const { newsAt, notBefore } = context;
  if (policyFor(context).steadyLoad) {
    const search = soakSearch(watch.series, LEAST_IN_SOAK[cost]);
    return search ? findGrowth(watch, { ...search, accept }, true) : { state: 'insufficient' };
  }
  const search = searchFor(options, scale);
  if (earlier) return followGrowth(watch, earlier, search);
  return watch.series.time === newsAt
    ? findGrowth(watch, Object.assign(search, { notBefore, accept }))
    : { state: 'flat' };
}

function verdictOf(
  state: Exclude<(Trend | Followed)['state'], 'growing'>,
  { series, restarts }: Watch,
  options: GrowthOptions,
  context: Context,
  wasOpen: boolean,
): Verdict {
  if (state === 'recovering') return RECOVERING;
  if (policyFor(context).steadyLoad)
    return state === 'insufficient' || (restarts.starts.at(-1) ?? 0) > series.since ? SHORT_SOAK : CLEAR;
  if (wasOpen) return state === 'insufficient' ? FEW_SAMPLES : CLEAR;
  const needed = Math.max(options.fastWindow, options.window / 2);
  if (series.time - series.since < needed) return warmingUp(needed);
  if (!hasEnough(series)) return FEW_SAMPLES;
  return settledShare(restarts, series.time - needed, series.time) > 0.25 ? CLEAR : RESTLESS;
}

function watchOf(
  target: TargetHistory,
  series: Series,
  candidate: Candidate,
  options: GrowthOptions,
  context: Context,
): Watch {
  const { cost, scale = 1, perPod = options.perPod } = candidate;
  const restarts = candidate.restarts ?? restartsOf(target, options);
  const { steadyLoad, skipsWarmUp } = policyFor(context);
  return {
    series,
    restarts: skipsWarmUp ? restarts : { ...restarts, warmUp: 0 },
    stepsFrom: steadyLoad ? 0 : STEPS_FROM,
    loads: () => (steadyLoad ? [] : loadsOn(target, cost, perPod, context)),
    claims: () => claimsOn(cost, cost === 'bytes' ? scale : 1, context),
  };
}
