import { MINUTE } from '../../model/units.js';
import type { ProcessThresholds } from '../../trend/searches.js';
import { option, type Option } from '../option.js';

export type GrowthKey = keyof ProcessThresholds | 'warmUp' | 'perPod';
export type GrowthOptions = Record<GrowthKey, number>;

export const MIN_SHARE = option(
  'ratio',
  0.1,
  'The least slow or uneven growth that is a finding, as a share of the level that it began at. Up to 0.2 is added for drift, unless it follows three calm days.',
);

/** The options that every cause of growth has. `what` names the quantity, in the plural. */
export function growthOptions(
  unit: 'bytes' | 'count',
  what: string,
  defaults: Omit<ProcessThresholds, 'minShare'> & { perPod: number; warmUp?: number },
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
