import {
  findGrowth,
  followGrowth,
  type Allowance,
  type Growth,
  type Thresholds,
  type Watch,
} from '../../history/growth.js';
import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { settledShare, type Lives } from '../../history/window.js';
import type { Diagnosis } from '../../model/report.js';
import { PATHS, type Path } from '../../model/target.js';
import { MINUTE } from '../../model/units.js';
import { CLEAR, detected, unknown, type Context, type Verdict } from '../cause.js';
import { option, type Option } from '../option.js';
import { blindTo, current, warmingUp } from './visibility.js';

const RESTLESS = unknown('warming-up', 'It restarts too often to get past its warm-up.');

export type GrowthKey = keyof Thresholds | 'warmUp' | 'perPod';
export type GrowthOptions = Record<GrowthKey, number>;

/** The options that every cause of growth has. `what` names the quantity, in the plural. */
export function growthOptions(
  unit: 'bytes' | 'count',
  what: string,
  defaults: Thresholds & { perPod: number; warmUp?: number },
): Record<GrowthKey, Option> {
  return {
    window: option('duration', defaults.window, 'The time over which `minGrowth` counts.'),
    minGrowth: option(unit, defaults.minGrowth, `The least growth in ${what} that is a finding.`),
    fastWindow: option('duration', defaults.fastWindow, 'The shortest time over which growth is judged.'),
    fastGrowth: option(
      unit,
      defaults.fastGrowth,
      `The growth in ${what} that is a finding within \`fastWindow\`.`,
    ),
    minPerHour: option(unit, defaults.minPerHour, `The slowest growth in ${what} an hour that is a finding.`),
    perPod: option(unit, defaults.perPod, `The most ${what} that one more pod may explain.`),
    warmUp: option('duration', defaults.warmUp ?? 30 * MINUTE, 'The time after each start that is ignored.'),
  };
}

export function livesOf(target: TargetHistory, { warmUp }: { warmUp: number }): Lives {
  return { starts: target.starts.times, warmUp };
}

/** One history in which a cause looks for growth. */
export interface Candidate {
  signal: string;
  series: Series | undefined;
  /** Where it is read; by default the target's `/metrics`. */
  source?: { target: TargetHistory | undefined; path: Path };
  /** Multiplies the options' sizes, for a signal that shows a leak at another scale. */
  scale?: number;
  perPod?: number;
  lives?: Lives;
  allowances?: Allowance[];
  driver?: Series;
  accept?: (growth: Growth) => boolean;
}

export interface GrowthQuestion<Facts> {
  /** In order of preference. */
  candidates: Candidate[];
  /** What to say when the target has none of them. */
  missing: string;
  diagnose: (growth: Growth, signal: string) => Diagnosis<Facts>;
}

/** The verdict on growth: finds it, follows it while it is open, and says when it cannot tell. */
export function judgeGrowth<Facts>(
  target: TargetHistory,
  options: GrowthOptions,
  context: Context,
  question: GrowthQuestion<Facts>,
): Verdict<Facts> {
  const { open, now, notBefore } = context;
  const followed = question.candidates.filter(({ signal, series }) => series && signal === open?.signal);
  const needed = Math.max(options.fastWindow, options.window / 2);
  // Any candidate may detect; otherwise the first that has anything to say decides.
  let verdict: Verdict | undefined;
  for (const candidate of followed.length > 0 ? followed : question.candidates) {
    const source = candidate.source ?? { target, path: PATHS.metrics };
    const blind = blindTo(source.target, source.path, now);
    const series = blind ? undefined : current(source.target, source.path, candidate.series);
    verdict ??= blind;
    if (!series) continue;
    const earlier = followed.length > 0 ? open?.growth : undefined;
    let growth: ReturnType<typeof followGrowth> | undefined;
    if (earlier ?? series.time === context.newsAt) {
      const watch = watchOf(target, series, candidate, options, context);
      const thresholds = scaled(options, candidate.scale ?? 1);
      growth = earlier
        ? followGrowth(watch, earlier, thresholds)
        : findGrowth(watch, thresholds, notBefore, candidate.accept);
    }
    if (typeof growth === 'object')
      return detected(question.diagnose(growth, candidate.signal), {
        growth,
        signal: candidate.signal,
        fading: isFading(growth),
      });
    const ruledOut = growth === 'stopped' || (!growth && series.time - series.since >= needed);
    const settles =
      settledShare(candidate.lives ?? livesOf(target, options), series.time - needed, series.time) > 0.25;
    verdict ??= !ruledOut ? warmingUp(needed) : settles || earlier ? CLEAR : RESTLESS;
  }
  return verdict ?? unknown('no-signal', question.missing);
}

export function isFading({ perSecond, firstPerSecond }: Growth): boolean {
  return perSecond < 0.9 * firstPerSecond;
}

function watchOf(
  target: TargetHistory,
  series: Series,
  candidate: Candidate,
  options: GrowthOptions,
  { cluster }: Context,
): Watch {
  const pods = target.component === 'kubelet' ? target.signals.pods : cluster.churn.liveSeries;
  return {
    series,
    lives: candidate.lives ?? livesOf(target, options),
    pods: { series: pods, each: candidate.perPod ?? options.perPod },
    allowances: candidate.allowances,
    driver: candidate.driver,
  };
}

function scaled(options: Thresholds, scale: number): Thresholds {
  if (scale === 1) return options;
  const { minGrowth, fastGrowth, minPerHour } = options;
  return {
    ...options,
    minGrowth: minGrowth * scale,
    fastGrowth: fastGrowth * scale,
    minPerHour: minPerHour * scale,
  };
}
