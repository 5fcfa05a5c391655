// Times that have no date or no zone: elapsed numbers, times of day and stopwatches.
import { DAY, HOUR, MINUTE } from '../../model/units.js';
import { shellQuote } from '../../text/escape.js';
import { ParseError } from '../errors.js';
import { quoted } from '../time-series/names.js';
import { hourOf, NO_YEAR } from './dates.js';
import { CLOCK_CELL, type Column, type Sheet } from './sheet.js';

export interface Times {
  /** Seconds since the epoch for each row, and NaN where it has no time. */
  times: Float64Array;
  /** What was assumed or corrected, for the report. */
  notes: string[];
}

export const SECONDS_IN = { ns: 1e-9, us: 1e-6, ms: 1e-3, s: 1, min: MINUTE, h: HOUR, d: DAY };
type Unit = keyof typeof SECONDS_IN;

const UNITS: [Unit, word: RegExp, plain: string][] = [
  ['ns', /^(?:ns|nanos\w*)$/, 'nanoseconds'],
  ['us', /^(?:us|micros\w*)$/, 'microseconds'],
  ['ms', /^(?:ms|msecs?|millis\w*)$/, 'milliseconds'],
  ['s', /^(?:s|secs?|seconds?|etimes)$/, 'seconds'],
  ['min', /^(?:m|mins?|minutes?)$/, 'minutes'],
  ['h', /^(?:h|hrs?|hours?)$/, 'hours'],
  ['d', /^(?:d|days?)$/, 'days'],
];
const ELAPSED = /^(?:t|ts|e?time|timestamp|elapsed|uptime|runtime|offset|wall|rel(?:ative)?|monotonic)$/;
const FILLER = /^(?:since|start|in|total|run|real|test|sample|from|mm|ss|hh)$/;
/** Where times with no date are put. */
const START = Date.UTC(NO_YEAR, 0, 1) / 1000;

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

const unitOf = (words: string[]): Unit | undefined =>
  UNITS.find(([, word]) => words.some((each) => word.test(each)))?.[0];

/** `elapsed_s`, `Time (min)` and `seconds` are; `cpu_time` and `latency_ms` are not. */
export function isElapsedName(name: string): boolean {
  const words = wordsOf(name).filter((word) => !FILLER.test(word));
  const isUnit = (word: string): boolean => unitOf([word]) !== undefined;
  if (!words.every((word) => ELAPSED.test(word) || isUnit(word))) return false;
  return words.some((word) => ELAPSED.test(word) || /^(?:sec|minute|hour|day)/.test(word));
}

function ask(name: string, doubt: string, first: Unit, second: Unit): ParseError {
  const flag = (unit: Unit): string => `--time-column ${shellQuote(`${name}:${unit}`)}`;
  return new ParseError(
    `Its times in ${quoted([name])} could be ${doubt}. Add ${flag(first)} or ${flag(second)}.`,
  );
}

function medianStep(values: Float64Array): number {
  const steps = values
    .map((value, row) => Math.abs(value - (values[row - 1] ?? NaN)))
    .filter((step) => step > 0);
  return steps.sort()[steps.length >> 1] ?? 0;
}

/** Numbers that count from the start of a run. They are seconds unless a name says otherwise. */
export function elapsedTimes(
  sheet: Sheet,
  { name, cells }: Column,
  values: Float64Array,
  given?: string,
): Times {
  const stated =
    (given as Unit | undefined) ??
    unitOf(wordsOf(sheet.textOf(cells.at(-1) ?? NaN))) ??
    unitOf(wordsOf(name));
  const step = medianStep(values);
  // Nobody samples every 1,000 seconds, but many do every 600 or 3,600.
  if (
    !stated &&
    step >= 100 &&
    (step % 1000 === 0 || (step >= 500 && Math.abs(((step + 30) % 300) - 30) > 3))
  )
    throw ask(name, 'seconds or milliseconds', 's', 'ms');
  const unit = stated ?? 's';
  const plain = UNITS.find(([each]) => each === unit)?.[2] ?? unit;
  return {
    times: values.map((value) => START + value * SECONDS_IN[unit]),
    notes: [`as elapsed ${plain}${stated ? '' : ', assumed'}`],
  };
}

/** Whether `12:34` is minutes and seconds. Throws if it may be hours and minutes just as well. */
function isMinutes(name: string, pairs: RegExpExecArray[], hasTriples: boolean, given?: string): boolean {
  if (given !== undefined) return given !== 'h';
  if (/hh:mm/i.test(name) || pairs.some((parts) => parts[6])) return false;
  if (hasTriples || /mm:ss/i.test(name) || pairs.some((parts) => Number(parts[2]) > 24 || parts[5]))
    return true;
  const passesMidnight = pairs.some(
    (parts, at) => Number(parts[2]) === 0 && Number(pairs[at - 1]?.[2]) === 23,
  );
  // A stopwatch starts at zero, and a day's log seldom does.
  if (passesMidnight || (Number(pairs[0]?.[2]) > 0 && !/elapsed|etime/i.test(name))) return false;
  if (/^(?:ELAPSED|etime)$/.test(name)) return true;
  throw ask(name, 'hours and minutes, or minutes and seconds', 'h', 'min');
}

/** Times of day, or a stopwatch. Each is taken to be on the day, or in the hour, that is nearest to the row above. */
export function clockTimes(sheet: Sheet, { name, cells }: Column, given?: string): Times {
  const parsed = new Map([...new Set(cells)].map((cell) => [cell, CLOCK_CELL.exec(sheet.textOf(cell))]));
  const all = [...parsed.values()].filter((parts) => parts !== null);
  const pairs = all.filter((parts) => !parts[4]);
  const minutes = pairs.length > 0 && isMinutes(name, pairs, pairs.length < all.length, given);
  const period = minutes && pairs.length === all.length ? HOUR : DAY;
  const wraps =
    !/elapsed|etime/i.test(name) &&
    all.every((parts) => !parts[1] && Number(parts[2]) < (period === HOUR ? 60 : 24));
  let last = NaN;
  const times = cells.map((cell) => {
    const [text, days = 0, first, second, third, fraction = '', half] = parsed.get(cell) ?? [];
    if (text === undefined) return NaN;
    const [a, b] = [hourOf(Number(first), half), Number(second)];
    const clock = minutes && !third ? a * MINUTE + b : a * HOUR + b * MINUTE + Number(third ?? 0);
    const time = START + Number(days) * DAY + clock + Number(fraction.replace(',', '.'));
    return (last = wraps && last > 0 ? time + period * Math.round((last - time) / period) : time);
  });
  const form =
    pairs.length < all.length ? 'times of day' : minutes ? 'minutes and seconds' : 'hours and minutes';
  return { times, notes: [`as ${wraps || pairs.length === all.length ? form : 'elapsed time'}`] };
}

/** Clocks go back on a Sunday: in October or November in the north, and in March or April in the south. */
function isNightOfChange(time: number): boolean {
  const date = new Date(time * 1000);
  return date.getUTCHours() < 4 && date.getUTCDay() === 0 && [2, 3, 9, 10].includes(date.getUTCMonth());
}

/**
 * Local times repeat an hour in the night when summer time ends. Moves the rows after it an hour on, and says
 * whether there were any.
 */
export function withoutClockChange(times: Float64Array): boolean {
  let [shift, last, changed] = [0, NaN, false];
  times.forEach((time, row) => {
    const back = last - time;
    const isChange = back >= HOUR / 2 && back < HOUR && isNightOfChange(time);
    // A longer step back is the start of another series.
    if (back >= HOUR) shift = 0;
    else if (isChange && shift === 0) [shift, changed] = [HOUR, true];
    if (time > 0) last = time;
    times[row] = time + shift;
  });
  return changed;
}
