// Which of a file's measurements can show a leak: by their names, their values and what stands beside them.
import { groupBy } from '../../model/collections.js';
import { KiB, MiB } from '../../model/units.js';
import { ownersOf } from './limits.js';
import type { Measurement } from './measurement.js';
import { mayBeLegend, meaningOf, type Role } from './roles.js';
import { SURELY_BYTES, type Unit, unitOf } from './units.js';

export interface Candidate {
  series: Measurement;
  role: Role;
  min: number;
  max: number;
  last: number;
  changes: number;
  unit?: Unit;
  /** What it and the memory that is left add up to. */
  totalBytes?: number;
}

/** A setting changes now and then, and usage all the time. */
const MAX_LIMIT_CHANGES = 3;

const ownerOf = ({ series }: Candidate): string => ownersOf(series)[0];
export const peakOf = (all: Candidate[]): number => all.reduce((peak, { max }) => Math.max(peak, max), 0);
export const isFree = (role: Role): boolean => role === 'available' || role === 'free';
export const isSetting = ({ role }: Candidate): boolean => role === 'limit' || role === 'request';

export function candidateOf(series: Measurement): Candidate {
  let [min, max, last, changes] = [Infinity, 0, NaN, -1];
  for (const value of series.values) {
    if (value === last || Number.isNaN(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
    last = value;
    changes++;
  }
  const { role: named, isMemory } = meaningOf(series.heading);
  const { resource = 'memory', memory_type: type } = series.labels;
  let role = named;
  if (series.unit === 'other' || /^(?:cpu|pods|ephemeral|hugepages|nvidia)/.test(resource)) role = 'other';
  else if (
    type === 'evictable' ||
    (named === 'other' && series.unit === 'bytes' && mayBeLegend(series.heading))
  )
    role = 'aside';
  else if (named === 'total' && changes === 0) role = 'limit';
  else if (named === 'total' || (['limit', 'request'].includes(named) && changes > MAX_LIMIT_CHANGES))
    role = isMemory ? 'used' : 'unnamed';
  return { series, role, min, max, last, changes };
}

/** Sets each one's unit, and leaves out numbers with no name and no unit that are too small to be bytes like the rest. */
export function withUnits(all: Candidate[], given: Unit | undefined): Candidate[] {
  const ofMachine = all.some(({ role }) => isFree(role));
  const isBare = ({ role, series }: Candidate): boolean => {
    const { unitBytes, share } = meaningOf(series.heading);
    return role === 'unnamed' && !series.unit && !unitBytes && !share;
  };
  const named = all.some(
    (each) =>
      ['used', 'available', 'free'].includes(each.role) ||
      (each.role === 'unnamed' && each.series.unit === 'bytes'),
  );
  const inBytes = peakOf(all.filter(isBare)) >= SURELY_BYTES.process;
  const kept = all.filter(
    (each) =>
      !isBare(each) ||
      (named ? each.min >= MiB && each.max >= SURELY_BYTES.process : !inBytes || each.max >= 64 * KiB),
  );
  // Legends of one graph have one unit.
  const graphOf = (each: Candidate): string =>
    isBare(each) ? '' : `${each.series.heading} ${each.series.unit ?? ''}`;
  for (const group of groupBy(kept, graphOf).values()) {
    const measurements = group.map(({ series }) => series);
    const unit = unitOf(measurements, peakOf(group), given, ofMachine);
    for (const each of group) each.unit = unit;
  }
  // Beside others that make sense, a metric in bytes may well be tiny.
  const sensible = kept.some(({ unit }) => unit?.factor === 1);
  return kept.filter(({ unit, series }) => unit ?? !(sensible && meaningOf(series.heading).unitBytes === 1));
}

/** In bytes, or as the file has them if their unit is open. All are of one table's rows. */
function sumOf([first, ...rest]: [Candidate, ...Candidate[]]): Candidate {
  const bytesAt = ({ series, unit }: Candidate, at: number): number =>
    (series.values[at] ?? NaN) * (unit?.factor ?? 1);
  const values = first.series.values.map((_, at) =>
    rest.reduce((sum, each) => sum + bytesAt(each, at), bytesAt(first, at)),
  );
  return { ...candidateOf({ ...first.series, values }), unit: first.unit && { ...first.unit, factor: 1 } };
}

/** Whether `a` falls as `b` rises, so that the two say the same. */
function mirrors(a: Candidate, b: Candidate): boolean {
  const { min, max } = sumOf([a, b]);
  return max - min <= 0.2 * (a.unit?.factor ?? 1) * (a.max - a.min);
}

/** Of the ways that one owner's memory is shown, those that can show a leak. */
function bestOf(all: Candidate[]): Candidate[] {
  const of = (...roles: Role[]): Candidate[] => all.filter(({ role }) => roles.includes(role));
  const [free] = of('free');
  // Page cache takes whatever is free, and gives it back when asked.
  const caches = of('aside').filter(
    ({ series }) =>
      /cache|buff/i.test(series.heading) &&
      !/swap/i.test(series.heading) &&
      series.times === free?.series.times,
  );
  const available = of('available').length === 0 && free ? [sumOf([free, ...caches])] : of('available');
  // Old versions of sar count that cache as used.
  const used = of('used', 'unnamed').filter(
    (each) => !free || !mirrors(free, each) || available.some((other) => mirrors(other, each)),
  );
  const [withCache] = of('used').filter((each) => !used.includes(each));
  if (free && withCache && available[0]) available[0].totalBytes = sumOf([free, withCache]).last;
  const unmatched = available.filter((each) => {
    const same = used.find((other) => mirrors(each, other));
    if (same) same.totalBytes = sumOf([each, same]).last;
    return !same;
  });
  return used.length + unmatched.length > 0 ? [...used, ...unmatched] : of('aside');
}

/** Percentages count only where there are no sizes. */
export function subjectsOf(all: Candidate[]): Candidate[] {
  const isShare = ({ unit }: Candidate): boolean => unit?.isShare === true;
  const measured = all.filter((each) => !isSetting(each));
  const hasSizes = measured.some((each) => !isShare(each) && each.role !== 'aside');
  const shares = measured.filter((each) => isShare(each) && each.role !== 'aside');
  const ofMemory = shares.filter(({ role }) => role !== 'unnamed');
  const usable =
    hasSizes || shares.length === 0
      ? measured.filter((each) => !isShare(each))
      : ofMemory.length > 0
        ? ofMemory
        : shares;
  return [...groupBy(usable, ownerOf).values()].flatMap(bestOf);
}
