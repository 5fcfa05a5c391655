// Which of a file's measurements are memory to judge, in bytes and with their limits.
import type { TimeSeries } from '../../model/time-series.js';
import { KiB, MiB } from '../../model/units.js';
import { formatCount, plural } from '../../text/format.js';
import { ParseError, WrongKind } from '../errors.js';
import type { Reading } from '../format.js';
import { SAVE } from '../unreadable.js';
import { limitFinder, ownersOf } from './limits.js';
import type { Lines, Measurement } from './measurement.js';
import { groupBy, quoted } from './names.js';
import { mayBeLegend, meaningOf, type Role } from './roles.js';
import { SURELY_BYTES, type Unit, unitOf, unitOfFlag } from './units.js';

/** What a table's reader has already decided, for the line that says how the file was read. */
export interface Layout {
  time: string[];
  identities: string[];
  leftOut: string[];
}

interface Candidate {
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
const JOIN =
  'Grafana exports only the first series, unless you choose "Series joined by time" under Data options.';

const headingsOf = (all: Candidate[]): string[] => [...new Set(all.map(({ series }) => series.heading))];
const ownerOf = ({ series }: Candidate): string => ownersOf(series)[0];
const peakOf = (all: Candidate[]): number => all.reduce((peak, { max }) => Math.max(peak, max), 0);
const isSetting = ({ role }: Candidate): boolean => role === 'limit' || role === 'request';

function candidateOf(series: Measurement): Candidate {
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
function withUnits(all: Candidate[], given: Unit | undefined): Candidate[] {
  const ofMachine = all.some(({ role }) => role === 'free' || role === 'available');
  const isBare = ({ role, series }: Candidate): boolean => {
    const { unitBytes, share } = meaningOf(series.heading);
    return role === 'unnamed' && !series.unit && !unitBytes && !share;
  };
  const named = all.some(
    (each) =>
      !isBare(each) &&
      !isSetting(each) &&
      each.role !== 'aside' &&
      (each.series.unit === 'bytes' || meaningOf(each.series.heading).isMemory),
  );
  const inBytes = peakOf(all.filter(isBare)) >= SURELY_BYTES.process;
  const kept = all.filter(
    (each) =>
      !isBare(each) ||
      (named ? each.min >= MiB && each.max >= SURELY_BYTES.process : !inBytes || each.max >= 64 * KiB),
  );
  // Legends of one graph have one unit.
  for (const group of groupBy(kept, (each) =>
    isBare(each) ? '' : `${each.series.heading} ${each.series.unit ?? ''}`,
  )) {
    const unit = unitOf(
      group.map(({ series }) => series),
      peakOf(group),
      given,
      ofMachine,
    );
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

function subjectsOf(all: Candidate[]): Candidate[] {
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
  return groupBy(usable, ownerOf).flatMap(bestOf);
}

function refuse(all: Candidate[], leftOut: string[]): ParseError {
  if (all.some(isSetting))
    return new ParseError(`It has only a limit, a request or a capacity, and no memory in use. ${JOIN}`);
  if (leftOut.length === 0)
    return new ParseError('It has no series with a size in it. Check that the query gives any.');
  return new WrongKind(
    `It has numbers over time, but none seems to be memory: ${quoted(leftOut)}. If one is, give it a name such as "memory (MiB)".`,
  );
}

function askForUnit(open: Candidate[]): ParseError {
  const message = `The unit of ${quoted(headingsOf(open))} cannot be told from numbers up to ${formatCount(peakOf(open))}. Add --unit B, KiB, MiB, GiB or %. ps counts in KiB.`;
  return open.some(({ role }) => role !== 'unnamed') ? new ParseError(message) : new WrongKind(message);
}

function sayLosses(subjects: Candidate[], reading: Reading): void {
  const total = (losses: (Lines | undefined)[]): Lines | undefined =>
    losses
      .filter((each) => each !== undefined)
      .filter(({ lines }) => lines > 0)
      .reduce<Lines | undefined>(
        (sum, each) => ({
          lines: (sum?.lines ?? 0) + each.lines,
          firstLine: Math.min(sum?.firstLine ?? Infinity, each.firstLine),
        }),
        undefined,
      );
  const bad = total(subjects.map(({ series }) => series.badCells));
  if (bad)
    reading.unread(
      `${plural(bad.lines, 'cell')} of memory could not be parsed, the first at line ${formatCount(bad.firstLine)}.`,
    );
  const lost = total(subjects.map(({ series }) => series.overwritten));
  if (lost)
    reading.unread(
      `${plural(lost.lines, 'value')} replaced another with the same time, the first at line ${formatCount(lost.firstLine)}. Add a column that tells the rows apart, such as the pid, or log finer times.`,
    );
}

function describe(subjects: Candidate[], limits: Candidate[], leftOut: string[], layout: Layout): string {
  const memory = groupBy(
    subjects,
    ({ unit, role }) => `${unit?.said ?? ''} ${String(role === 'available' || role === 'free')}`,
  ).map((group) => {
    const { unit, role } = group[0] as Candidate;
    return [
      quoted(headingsOf(group)),
      role === 'available' || role === 'free' ? 'as free memory' : '',
      unit?.said,
    ]
      .filter(Boolean)
      .join(' ');
  });
  const each = layout.identities.length > 0 ? `, for each ${quoted(layout.identities)}` : '';
  return [
    ...layout.time,
    memory.join(', ') + each,
    ...(limits.length > 0 ? [`limit from ${quoted(headingsOf(limits))}`] : []),
    ...(leftOut.length > 0 ? [`left out: ${quoted(leftOut, 8)}`] : []),
  ].join('; ');
}

/** Throws if nothing is memory, since "no finding" would then read as health. */
export function memoryIn(
  measurements: Measurement[],
  reading: Reading,
  layout: Layout = { time: [], identities: [], leftOut: [] },
): TimeSeries[] {
  const all = measurements
    .map(candidateOf)
    .filter(({ max, series }) => max > 0 || (series.badCells?.lines ?? 0) > 0);
  const candidates = withUnits(
    all.filter(({ role }) => role !== 'other'),
    unitOfFlag(reading.unit),
  );
  const subjects = subjectsOf(candidates);
  const limits = candidates.filter(({ role, unit }) => role === 'limit' && unit && !unit.isShare);
  const used = new Set(headingsOf([...subjects, ...limits]));
  const leftOut = [...layout.leftOut, ...headingsOf(all).filter((heading) => !used.has(heading))];
  if (subjects.length === 0) throw refuse(candidates, leftOut);
  if (subjects.every(({ series }) => series.times.length === 1))
    throw new WrongKind(`It is a table of one moment. ${SAVE.loop}`);
  const open = subjects.filter(({ unit }) => !unit);
  if (open.length > 0) throw askForUnit(open);

  const limitOf = limitFinder(
    limits.map(({ series, last, unit }) => ({ series, bytes: last * (unit?.factor ?? NaN) })),
    subjects.length,
  );
  const seen = new Map<string, number>();
  const result = subjects.map(({ series, role, unit, last, totalBytes }): TimeSeries => {
    const { factor = 1, isShare } = unit ?? {};
    const limitBytes = series.limitBytes ?? limitOf(series, isShare ? 0 : last * factor) ?? totalBytes;
    const whole = isShare ? (reading.limitBytes ?? limitBytes) : 1;
    if (whole === undefined)
      throw new ParseError(
        `${quoted([series.heading])} is a percentage, and it does not say of what. Add --limit, such as --limit 2Gi.`,
      );
    // Legends may repeat, and a finding must say which column it means.
    const count = seen.set(series.name, (seen.get(series.name) ?? 0) + 1).get(series.name) ?? 1;
    const { owner, measures: named } = meaningOf(series.heading);
    const measures = role === 'available' || role === 'free' ? 'available' : named;
    const isAnonymous = named && owner !== '' && Object.keys(series.labels).length === 0;
    return {
      name: count === 1 ? series.name : `${series.name} (${count})`,
      labels: isAnonymous ? { name: owner } : series.labels,
      times: series.times,
      values: factor * whole === 1 ? series.values : series.values.map((value) => value * factor * whole),
      ...(measures && { measures }),
      ...(limitBytes !== undefined && { limitBytes }),
    };
  });
  if (measurements.length === 1 && subjects[0]?.changes === 0)
    reading.warn(`Its one series never changes, so it may be a limit. ${JOIN}`);
  reading.readAs(describe(subjects, limits, leftOut, layout));
  sayLosses(subjects, reading);
  return result;
}
