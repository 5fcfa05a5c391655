import type { Series } from '../../history/series.js';
import { DAY, HOUR, MINUTE } from '../../model/units.js';
import type { Search } from '../../trend/trend.js';
import { option, type Option } from '../option.js';

/** Growth counts from `minGrowth` over `window`, or `fastGrowth` over `fastWindow`, and in proportion between. */
interface Thresholds {
  window: number;
  minGrowth: number;
  fastWindow: number;
  fastGrowth: number;
  /** Over longer times, the slowest growth that counts. */
  minPerHour: number;
}

export type GrowthKey = keyof Thresholds | 'minShare' | 'warmUp' | 'perPod';
export type GrowthOptions = Record<GrowthKey, number>;

/** Healthy processes drift by a tenth of their size within days. */
export const MIN_SHARE = option(
  'ratio',
  0.2,
  'The least growth over more than a day that is a finding, as a share of the level that it began at.',
);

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
    minShare: MIN_SHARE,
    perPod: option(unit, defaults.perPod, `The most ${what} that one more pod may explain.`),
    warmUp: option('duration', defaults.warmUp ?? 30 * MINUTE, 'The time after each start that is ignored.'),
  };
}

/** Goes from one value to another as the time does, by equal factors. */
export function between(
  seconds: number,
  [from, first]: [number, number],
  [to, last]: [number, number],
): number {
  if (seconds >= to || from >= to) return last;
  const progress = Math.max(0, Math.log(seconds / from) / Math.log(to / from));
  return first ** (1 - progress) * last ** progress;
}

/** What the options ask of a signal that shows a leak at `scale` times their sizes. */
export function searchFor(options: GrowthOptions, scale: number): Search {
  const { window, minGrowth, fastWindow, fastGrowth, minPerHour, minShare } = options;
  return {
    shortest: Math.min(fastWindow, window),
    required(seconds, level) {
      const size = between(seconds, [fastWindow, fastGrowth], [window, minGrowth]);
      return Math.max(
        scale * Math.max(size, seconds > window ? (minPerHour * seconds) / HOUR : 0),
        seconds > DAY ? minShare * level : 0,
      );
    },
  };
}

/** A soak test is judged from this long and this many samples up. */
export const SOAK = { seconds: 2 * MINUTE, samples: 60 };
/** The first quarter of the run is its warm-up, and the leak must show in at least its second half. */
const SOAK_WARM_UP = 0.25;
const SOAK_SHARE = 0.05;

/** Under a steady load, growth is judged on the scale of the run. `least` is the smallest that is not noise. */
export function soakSearch(series: Series, least: number): Search | undefined {
  const length = series.time - series.since;
  // The first and the last sample each stand for some time too.
  if (series.samples < SOAK.samples || (length * (series.samples + 1)) / (series.samples - 1) < SOAK.seconds)
    return undefined;
  return {
    shortest: length / 2,
    notBefore: series.since + SOAK_WARM_UP * length,
    required: (_, level) => Math.max(least, SOAK_SHARE * level),
  };
}
