// The unit of numbers that do not carry one. Each answer is tested for sense, and a doubt is a question.
import { UserError } from '../../model/errors.js';
import { GiB, KiB, MiB } from '../../model/units.js';
import { formatBytes } from '../../text/format.js';
import type { Measurement } from './measurement.js';
import { meaningOf } from './roles.js';
import { bytesIn } from './sizes.js';

export interface Unit {
  /** What to multiply by, to have bytes or a share of 1. */
  factor: number;
  isShare?: boolean;
  /** For the report, such as `in KiB`. Empty where each value has its own. */
  said: string;
}

/** No process is smaller, and no machine larger. */
const SENSIBLE = { min: 64 * KiB, max: 64 * 1024 * GiB };
/** Smaller numbers may as well be KiB: of a process, or of a machine that has more than 256 MiB. */
export const SURELY_BYTES = { process: 16 * MiB, machine: 256 * MiB };
const PAGE_BYTES = 4 * KiB;
const PERCENT: Unit = { factor: 0.01, isShare: true, said: 'as a percentage' };

const inUnit = (factor: number, how = ''): Unit => ({
  factor,
  said: `in ${factor === 1 ? 'bytes' : factor === PAGE_BYTES ? 'pages' : factor === 1e6 ? 'MB' : formatBytes(factor).replace(/^1 /, '')}${how}`,
});

export function unitOfFlag(flag: string | undefined): Unit | undefined {
  if (flag === undefined) return undefined;
  if (flag === '%' || flag === 'percent') return PERCENT;
  const bytes = bytesIn(flag);
  if (bytes > 0) return { factor: bytes, said: `in ${flag}, by --unit` };
  throw new UserError('--unit must be B, KiB, MiB, GiB, kB, MB, GB or %.');
}

/** The kernel counts whole pages, so unrounded bytes are multiples of their size. */
function arePages(all: Measurement[]): boolean {
  return all.every(({ values }) => values.every((value) => !(value % PAGE_BYTES > 0)));
}

/** For series that share a heading, whose highest value is `peak`. `undefined` if it cannot be told. */
export function unitOf(
  all: Measurement[],
  peak: number,
  given: Unit | undefined,
  ofMachine: boolean,
): Unit | undefined {
  const { unit, heading, toolUnit } = all[0] as Measurement;
  if (unit === 'bytes') return { factor: 1, said: '' };
  const { unitBytes, share } = meaningOf(heading);
  if (unit === 'percent' || share === 'percent') return PERCENT;
  if (unitBytes && unitBytes * peak >= SENSIBLE.min && unitBytes * peak < SENSIBLE.max)
    return inUnit(unitBytes);
  if (given) return given;
  if (share === 'ratio' && peak <= 200)
    return peak > 1.5 ? PERCENT : { factor: 1, isShare: true, said: 'as a share of 1' };
  if (unitBytes) return undefined;
  if (peak >= SENSIBLE.min && arePages(all) && !toolUnit) return inUnit(1, ', assumed');
  if (toolUnit && peak < 128 * MiB) return inUnit(toolUnit, ', as ps counts');
  return peak >= SURELY_BYTES[ofMachine ? 'machine' : 'process'] ? inUnit(1, ', assumed') : undefined;
}
