// Which column of a table is the time, and how to read it.
import { DAY } from '../../model/units.js';
import { listOf } from '../../text/format.js';
import { ParseError } from '../errors.js';
import type { Reading } from '../format.js';
import { quoted } from '../time-series/names.js';
import { epochSeconds } from '../time-series/points.js';
import { meaningOf } from '../time-series/roles.js';
import {
  clockTimes,
  elapsedTimes,
  isElapsedName,
  SECONDS_IN,
  type Times,
  withoutClockChange,
} from './clocks.js';
import { DateReader } from './dates.js';
import { type Column, type Sheet, STAMPS } from './sheet.js';

export interface TimeColumn extends Times {
  /** One, or a date and a time of day. */
  columns: Column[];
}

type Form = 'dates' | 'epoch' | 'spreadsheet' | 'clock' | 'elapsed';

interface Candidate {
  columns: [Column, Column?];
  form: Form;
  /** The lower, the surer it is the time of the row. */
  rank: number;
}

const TIME_NAME = /time|date|stamp|epoch|unix|^_?ts?(?:$|[\s_(])|^interval_|zeit|^when$/i;
/** In the output of ps and top, these are of the process, and not of the sample. */
const OF_PROCESS = /^(?:TIME\+?|S?TIME|START(?:ED)?)$/;
/** Spreadsheets count days from the end of 1899. */
const SPREADSHEET_DAYS = { in1970: 25_569, min: 36_526, max: 73_050 };
const YEARS_2001_TO_2100 = [978_307_200, 4_102_444_800] as const;

function numbersOf(sheet: Sheet, { cells }: Column): Float64Array {
  return cells.map((cell, row) =>
    cell < 0 ? (sheet.quantityOf(cell, sheet.lines.all()[row] ?? 0)?.value ?? NaN) : cell,
  );
}

function nearlyAll(values: Float64Array, test: (value: number, row: number) => boolean): boolean {
  return values.reduce((count, value, row) => count + Number(test(value, row)), 0) >= 0.8 * values.length;
}

function numericForm(values: Float64Array): Form | undefined {
  const [from, to] = YEARS_2001_TO_2100;
  if (
    nearlyAll(values, (value) => /^20\d\d[01]\d[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?$/.test(String(value)))
  )
    return 'dates';
  if (nearlyAll(values, (value) => epochSeconds(value) > from && epochSeconds(value) < to)) return 'epoch';
  const { min, max } = SPREADSHEET_DAYS;
  const inDays = (value: number, row: number): boolean =>
    value > min && value < max && !(Math.abs(value - (values[row - 1] ?? NaN)) > 1);
  return nearlyAll(values, inDays) && values.some((value) => value % 1 > 0) ? 'spreadsheet' : undefined;
}

function candidateOf(sheet: Sheet, column: Column, all: Column[], named: boolean): Candidate | undefined {
  const { name, kind } = column;
  const ofProcess = OF_PROCESS.test(name) && column !== all[0] && sheet.header.includes('PID');
  if (ofProcess && !named) return undefined;
  if (kind === 'time') return { columns: [column], form: 'dates', rank: 0 };
  if (kind === 'clock') return { columns: [column], form: 'clock', rank: name === STAMPS ? 2 : 3 };
  if (kind === 'date') {
    const clock = all.find(
      (other, at) => other.kind === 'clock' && (all[at - 1] === column || all[at + 1] === column),
    );
    return { columns: [column, clock], form: 'dates', rank: clock ? 0 : 5 };
  }
  const isElapsed = named || isElapsedName(name);
  const isNamed = isElapsed || TIME_NAME.test(name);
  // Memory in bytes can pass for seconds since 1970, so a column with no such name must be the first.
  if (kind !== 'number' && !(kind === 'other' && isElapsed)) return undefined;
  if (!isNamed && (column !== all[0] || meaningOf(name).isMemory)) return undefined;
  const form = numericForm(numbersOf(sheet, column).subarray(0, 1000));
  if (form) return { columns: [column], form, rank: isNamed ? 0 : 1 };
  return isElapsed ? { columns: [column], form: 'elapsed', rank: 4 } : undefined;
}

function readDates(sheet: Sheet, [date, clock]: Candidate['columns'], { dateOrder }: Reading): Times {
  const reader = new DateReader(dateOrder);
  const lines = sheet.lines.all();
  let last = { text: '', time: NaN };
  const read = date.cells.map((cell, row) => {
    const text = sheet.textOf(cell) + (clock ? ` ${sheet.textOf(clock.cells[row] ?? NaN)}` : '');
    if (text !== last.text) last = { text, time: reader.read(text, lines[row] ?? 0) };
    return last.time;
  });
  const { times, assumed } = reader.settle(read);
  const order = assumed && `with the ${assumed === 'dmy' ? 'day' : 'month'} first`;
  const changed = !reader.hasZone && withoutClockChange(times);
  return { times, notes: [order ?? [], changed ? 'with the clock set back an hour' : []].flat() };
}

function read(sheet: Sheet, { columns, form }: Candidate, reading: Reading, unit?: string): TimeColumn {
  const [column] = columns;
  const scaled = (toSeconds: (value: number) => number): Times => ({
    times: numbersOf(sheet, column).map(toSeconds),
    notes: [],
  });
  const readers: Record<Form, () => Times> = {
    dates: () => readDates(sheet, columns, reading),
    epoch: () => scaled(epochSeconds),
    spreadsheet: () => scaled((days) => Math.round((days - SPREADSHEET_DAYS.in1970) * DAY)),
    clock: () => clockTimes(sheet, column, unit),
    elapsed: () => elapsedTimes(sheet, column, numbersOf(sheet, column), unit),
  };
  return { columns: columns.filter((each) => each !== undefined), ...readers[form]() };
}

function spanOf({ times }: Times): number {
  const sorted = times.filter((time) => time > 0).sort();
  return (sorted.at(-1) ?? 0) - (sorted[0] ?? 0);
}

function named(sheet: Sheet, all: Column[], flag: string, reading: Reading): TimeColumn {
  const [, name = flag, unit] = new RegExp(`^(.*):(${Object.keys(SECONDS_IN).join('|')})$`).exec(flag) ?? [];
  const column = all.find((each) => each.name.toLowerCase() === name.toLowerCase()) ?? all[Number(name) - 1];
  if (!column)
    throw new ParseError(
      `--time-column names none of its columns: ${quoted(
        all.map((each) => each.name),
        12,
      )}.`,
    );
  const candidate = candidateOf(sheet, column, all, true);
  if (!candidate)
    throw new ParseError(`--time-column names ${quoted([column.name])}, whose cells are no times.`);
  return read(sheet, candidate, reading, unit);
}

/** `undefined` if it has none. Throws if two columns could be the time, and they disagree. */
export function timeColumnOf(sheet: Sheet, all: Column[], reading: Reading): TimeColumn | undefined {
  if (reading.timeColumn !== undefined) return named(sheet, all, reading.timeColumn, reading);
  const candidates = all
    .flatMap((column) => candidateOf(sheet, column, all, false) ?? [])
    .map((candidate) => ({
      ...candidate,
      values: new Set((candidate.columns[1] ?? candidate.columns[0]).cells.subarray(0, 20_000)).size,
    }))
    .sort((a, b) => Number(b.values > 1) - Number(a.values > 1) || a.rank - b.rank || b.values - a.values);
  const [best] = candidates;
  if (!best) return undefined;
  const rivals = candidates.filter(({ rank, values }) => rank === best.rank && 2 * values > best.values);
  const [first, ...others] = rivals.map((candidate) => read(sheet, candidate, reading)) as [
    TimeColumn,
    ...TimeColumn[],
  ];
  if (others.some((other) => Math.abs(spanOf(other) - spanOf(first)) > spanOf(first) / 10)) {
    const names = rivals.slice(0, 4).map(({ columns }) => quoted([columns[0].name]));
    throw new ParseError(`Its time could be ${listOf(names, 'or')}. Name one with --time-column.`);
  }
  return first;
}
