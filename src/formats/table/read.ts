// A table of memory over time, however its cells are separated.
import type { TimeSeries } from '../../model/time-series.js';
import { WrongKind } from '../errors.js';
import type { Reading } from '../format.js';
import { type Fields, isObject } from '../json.js';
import { malformedWarning } from '../lines.js';
import type { Saved } from '../saved.js';
import type { Measurement } from '../time-series/measurement.js';
import { quoted } from '../time-series/names.js';
import { mayBeLegend, meaningOf } from '../time-series/roles.js';
import { memoryIn } from '../time-series/select.js';
import { SAVE } from '../unreadable.js';
import { identityOf } from './identity.js';
import { measurementsOf } from './measurements.js';
import { MENTIONS_MEMORY } from './patterns.js';
import { type Column, kindOf, type Sheet, STAMPS } from './sheet.js';
import { Sheets } from './sheets.js';
import { cellsOf, readSpaced } from './spaced.js';
import { timeColumnOf } from './time-column.js';

const NO_TIME = `It is a table with no time that kubeleak can read. If it has one, name it with --time-column. ${SAVE.loop}`;

/** Of the ways to split the cells, the one under which most of the text is numbers and times. `undefined` is spaces. */
function delimiterOf(head: string): string | undefined {
  const declared = /^"?sep=(.)/im.exec(head)?.[1];
  // Lines of JSON or of /proc/PID/status name their own values.
  if (declared ?? /^(?:\{"|\w+:\t)/m.test(head)) return declared;
  const lines = head.split('\n', 60).map((line) => line.slice(0, 2048));
  const score = (split: (line: string) => string[]): number =>
    lines
      .map(split)
      // `1773446400,207059` is a number too, until it is split.
      .flatMap((cells) => (cells.length > 1 ? cells : []))
      .map((cell) => cell.trim().replace(/^"|"$/g, ''))
      .reduce((sum, cell) => sum + (['text', 'gap', 'other'].includes(kindOf(cell)) ? 0 : cell.length), 0);
  const [best] = ['\t', ';', '|', ',']
    .map((delimiter) => {
      const cell = new RegExp(` *"[^"]*"|[^${delimiter}]+`, 'g');
      return {
        delimiter,
        count: head.split(delimiter).length - 1,
        score: score((line) => line.match(cell) ?? []),
      };
    })
    .filter(({ count }) => count > 0)
    // A header can be longer than all that is looked at here.
    .sort((a, b) => (lines.length > 1 ? b.score - a.score : b.count - a.count));
  const stampsOnly =
    lines.filter((line) => line.includes(best?.delimiter ?? '\n')).length <
    lines.filter((line) => line.trim() !== '').length / 5;
  return best && !stampsOnly && (lines.length === 1 || best.score >= score(cellsOf))
    ? best.delimiter
    : undefined;
}

/** A column that is named for memory is kept even if it is mostly text, so that its bad cells are told of. */
function mayBeMemory(sheet: Sheet, { name, kind, cells }: Column): boolean {
  const { role } = meaningOf(name);
  if (role === 'other') return kind === 'bytes' && mayBeLegend(name);
  if (['number', 'bytes', 'percent', 'other'].includes(kind)) return true;
  return (
    kind === 'text' && role === 'used' && cells.some((cell) => cell > 0 || sheet.kindOf(cell) === 'bytes')
  );
}

/** Gives each column its role: the time, an identity, or numbers whose meaning `memoryIn` decides. */
function seriesOf(sheets: Sheets, reading: Reading): TimeSeries[] {
  const all = sheets.all();
  const maxRows = Math.max(0, ...all.map(({ lines }) => lines.length));
  const measurements: Measurement[][] = [];
  const [time, identities, leftOut] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const sheet of all) {
    sheet.binary = isBinary(sheet);
    const [lines, columns] = [sheet.lines.all(), sheet.columns()];
    // Without a header, the odd line that has more or fewer cells than the rest is no table of its own.
    const isStray = sheet.header.join('') === '' && 10 * lines.length < maxRows;
    const found = isStray ? undefined : timeColumnOf(sheet, columns, reading);
    if (!found) {
      sheets.bad.note(lines[0] ?? 0, lines.length);
      continue;
    }
    const { times, notes } = found;
    times.forEach((each, row) => each > 0 || sheets.bad.note(lines[row] ?? 0));
    const names = found.columns.map(({ name }) => (name === STAMPS ? name : quoted([name])));
    time.add([`time from ${names.join(' and ')}`, ...notes].join(' '));
    const rest = columns.filter((column) => !found.columns.includes(column) && column.name !== STAMPS);
    const { identity, groups } = identityOf(rest, times);
    const useful: Column[] = [];
    for (const column of rest) {
      if (identity.includes(column)) identities.add(column.name);
      else if (mayBeMemory(sheet, column)) useful.push(column);
      else if (column.kind !== 'gap') leftOut.add(column.name);
    }
    measurements.push(measurementsOf(sheet, times, identity, groups, useful));
  }
  if (time.size === 0)
    throw new WrongKind(
      all.length > 0 ? NO_TIME : 'It is a table with no rows. Check that the query gives any.',
      all.length === 0,
    );
  const series = memoryIn(measurements.flat(), reading, {
    time: [...time],
    identities: [...identities],
    leftOut: [...leftOut],
  });
  if (sheets.bad.lines > 0) reading.unread(malformedWarning(sheets.bad));
  if (sheets.partial) reading.unread('Its StatusCode says that a query did not finish. Export it again.');
  return series;
}

/** Kibana and the tools of Linux write MB or M for a MiB. */
function isBinary({ header }: Sheet): boolean {
  return header.some((name) => /^@timestamp|^%MEM$|^kbmem|^buff\/cache$/.test(name));
}

export async function readTable(saved: Saved, reading: Reading): Promise<TimeSeries[]> {
  const sheets = new Sheets(saved);
  const delimiter = delimiterOf(saved.head);
  if (delimiter === undefined) await readSpaced(saved, sheets);
  else await (await import('./delimited.js')).readDelimited(saved, delimiter, sheets);
  return seriesOf(sheets, reading);
}

/** Nested objects are flattened: `{"memory": {"rss": 1}}` has the column `memory.rss`. */
function cellsIn(record: Fields, prefix = ''): [name: string, cell: string][] {
  return Object.entries(record).flatMap(([key, value]): [string, string][] => {
    if (isObject(value)) return prefix === '' ? cellsIn(value, `${key}.`) : [];
    return [[prefix + key, typeof value === 'number' || typeof value === 'string' ? String(value) : '']];
  });
}

/** JSON with an object for each row. `undefined` if the objects are not about memory over time. */
export function readRecords(records: Fields[], reading: Reading): TimeSeries[] | undefined {
  const names = cellsIn(records[0] ?? {}).map(([name]) => name);
  if (
    records.length < 2 ||
    names.some((name) => /^(?:kind|metadata\.)/.test(name)) ||
    !names.some((name) => MENTIONS_MEMORY.test(name))
  )
    return undefined;
  const sheets = new Sheets({ cutShort: false });
  records.forEach((record, at) => {
    const cells = cellsIn(record);
    sheets.add(
      sheets.under(
        cells.map(([name]) => name),
        ',',
      ),
      cells.map(([, cell]) => cell),
      at + 1,
    );
  });
  return seriesOf(sheets, reading);
}
