import { DAY, HOUR, MINUTE } from '../../model/units.js';
import { formatCount } from '../../text/format.js';
import { ParseError } from '../errors.js';
import type { DateOrder } from '../format.js';
import { instantOf } from '../json.js';
import type { Warn } from '../page.js';

export type { DateOrder };

const DATE =
  /^(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})\.?(?:(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(?:UTC|GMT|Z)?(?:([-+])(\d\d):?(\d\d)?)?(?: [A-Z]{3,4})?)?$/i;
const MONTH_NAME =
  /^(?=.*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(?=.*\d\D+\d)[\w ,:.+/-]{8,40}$/i;
/** Spreadsheets count days from the end of 1899. */
const SPREADSHEET_DAYS = { in1970: 25_569, least: 36_526, most: 73_050 };
/** Times with an unsettled date are packed below zero, a day to each two of these, to leave room for a zone. */
const SLOT = 4 * DAY;

/** Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size. */
export function epochSeconds(value: number): number {
  while (value >= 1e11 && value < 1e20) value /= 1000;
  return value >= 1e8 ? (instantOf(value) ?? NaN) : NaN;
}

function dateSeconds(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year < 100 ? 2000 + year : year, month - 1, day));
  return date.getUTCMonth() === month - 1 ? (instantOf(date.getTime() / 1000) ?? NaN) : NaN;
}

function unpack(packed: number, order: DateOrder): number {
  if (packed >= 0) return packed;
  const date = Math.floor(-packed / SLOT);
  const [year, first, second] = [date >> 10, (date >> 5) & 31, date & 31];
  const midnight = order === 'dmy' ? dateSeconds(year, second, first) : dateSeconds(year, first, second);
  return midnight + (-packed % SLOT) - DAY;
}

/**
 * Reads the cells of a time column. A time with no zone is read as UTC. Whether `03/04/2026` is in March may
 * show only further down, so `read` gives a stand-in for such a time, and `settle` the real one.
 */
export class TimeReader {
  private readonly possible: Set<DateOrder>;
  /** The order under which one row follows another across a midnight. */
  private seamless: DateOrder | undefined;
  private doubt: { line: number; date: string } | undefined;
  private lastPacked = NaN;

  constructor(given?: DateOrder) {
    this.possible = new Set(given ? [given] : ['dmy', 'mdy']);
  }

  /** NaN for a cell that is no time. */
  read(cell: string, line = 0): number {
    const text = cell.trim();
    const match = DATE.exec(text);
    if (match) return this.readDate(match, line);
    if (MONTH_NAME.test(text)) {
      const zoned = /\d:\d\d.*(?:[-+]\d\d:?\d\d|UTC|GMT|Z\b|[ECMP][SD]T)/.test(text);
      return instantOf(Date.parse(zoned ? text : `${text} UTC`) / 1000) ?? NaN;
    }
    const value = Number(
      /^\d{1,3}(?:\D\d{3}){3,}$/.test(text) ? text.replace(/\D/g, '') : text.replace(',', '.'),
    );
    const { in1970, least, most } = SPREADSHEET_DAYS;
    return value > least && value < most ? Math.round((value - in1970) * DAY) : epochSeconds(value);
  }

  /** Gives what turns the results of `read` into times. Throws if day and month cannot be told apart. */
  settle(warn: Warn): (time: number) => number {
    let [order = 'dmy'] = this.possible;
    if (this.doubt && this.possible.size > 1) {
      if (!this.seamless) {
        throw new ParseError(
          `Day and month cannot be told apart: no number in its dates is above 12, as in ${this.doubt.date} on line ${formatCount(this.doubt.line)}. Add --date-order dmy or --date-order mdy.`,
        );
      }
      order = this.seamless;
      const first = order === 'dmy' ? 'day' : 'month';
      warn(
        `Its dates were read with the ${first} first, or they would jump a month at midnight. --date-order settles it.`,
      );
    }
    return (time) => unpack(time, order);
  }

  private readDate(match: RegExpExecArray, line: number): number {
    const [
      ,
      a = '',
      separator,
      b,
      c,
      hours = '0',
      minutes = '0',
      seconds = '0',
      half,
      sign,
      zoneHours = '0',
      zoneMinutes = '0',
    ] = match;
    const [first, second, last] = [Number(a), Number(b), Number(c)];
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const zone = (sign === '-' ? -1 : 1) * (Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE);
    if (hour > 24 || Number(minutes) > 59 || Math.abs(zone) > DAY) return NaN;
    const clock = hour * HOUR + Number(minutes) * MINUTE + Number(seconds.replace(',', '.')) - zone;
    if (a.length > 2) return dateSeconds(first, second, last) + clock;
    // Nobody puts the month first between dots.
    if (separator === '.') return dateSeconds(last, second, first) + clock;
    if (first > 31 || second > 31) return NaN;
    const packed = -(((last << 10) + (first << 5) + second) * SLOT + DAY + clock);
    const fitting = [...this.possible].filter((order) => unpack(packed, order) > 0);
    if (fitting.length === 0) return NaN;
    if (fitting.length === 1) this.possible.delete(fitting[0] === 'dmy' ? 'mdy' : 'dmy');
    if (first !== second) this.doubt ??= { line, date: [a, b, c].join(separator) };
    const near = fitting.filter(
      (order) => Math.abs(unpack(packed, order) - unpack(this.lastPacked, order)) < DAY,
    );
    if (near.length === 1) this.seamless = near[0];
    this.lastPacked = packed;
    return packed;
  }
}
