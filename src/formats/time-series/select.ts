// A file's memory, in bytes and with its limits, and the line that says how it was read.
import { groupBy } from '../../model/collections.js';
import type { TimeSeries } from '../../model/time-series.js';
import { formatCount, plural } from '../../text/format.js';
import { ParseError, WrongKind } from '../errors.js';
import type { Reading } from '../format.js';
import { BadLines } from '../lines.js';
import { SAVE } from '../unreadable.js';
import {
  type Candidate,
  candidateOf,
  isFree,
  isSetting,
  peakOf,
  subjectsOf,
  withUnits,
} from './candidates.js';
import { limitFinder } from './limits.js';
import type { Measurement } from './measurement.js';
import { quoted } from './names.js';
import { meaningOf } from './roles.js';
import { unitOfFlag } from './units.js';

/** What a table's reader has already decided, for the line that says how the file was read. */
export interface Layout {
  time: string[];
  identities: string[];
  leftOut: string[];
}

const JOIN =
  'Grafana exports only the first series, unless you choose "Series joined by time" under Data options.';

const headingsOf = (all: Candidate[]): string[] => [...new Set(all.map(({ series }) => series.heading))];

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

function reportLosses(subjects: Candidate[], reading: Reading): void {
  const [bad, lost] = [new BadLines(), new BadLines()];
  for (const { badCells, overwritten } of subjects.map(({ series }) => series)) {
    if (badCells) bad.note(badCells.firstLine, badCells.lines);
    if (overwritten) lost.note(overwritten.firstLine, overwritten.lines);
  }
  if (bad.lines > 0)
    reading.unread(
      `${plural(bad.lines, 'cell')} of memory could not be parsed, the first at line ${formatCount(bad.firstLine)}.`,
    );
  if (lost.lines > 0)
    reading.unread(
      `${plural(lost.lines, 'value')} replaced another with the same time, the first at line ${formatCount(lost.firstLine)}. Add a column that tells the rows apart, such as the pid, or log finer times.`,
    );
}

function describe(subjects: Candidate[], limits: Candidate[], leftOut: string[], layout: Layout): string {
  const how = ({ unit, role }: Candidate): string =>
    [isFree(role) && 'as free memory', unit?.said].filter(Boolean).join(' ');
  const memory = [...groupBy(subjects, how)].map(([said, group]) =>
    `${quoted(headingsOf(group))} ${said}`.trimEnd(),
  );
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
    const measures = isFree(role) ? 'available' : named;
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
  reportLosses(subjects, reading);
  return result;
}
