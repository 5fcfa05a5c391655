import { DAY, HOUR, MINUTE } from '../../model/units.js';
import { formatCount } from '../../text/format.js';
import { ParseError } from '../errors.js';
import type { DateOrder } from '../format.js';
import { instantOf } from '../json.js';

const NUMERIC =
  /^(?<a>\d{1,4})(?<separator>[-/.]) ?(?<b>\d\d?)[-/.] ?(?<c>\d{1,4})\.?(?:\D{1,5}(?<hours>\d\d?)[:-](?<minutes>\d\d)(?:[:-](?<seconds>\d\d(?:[.,]\d+)?))?\s?(?:(?<half>[ap])\.?m\b\.?)?(?<zone>.*))?$/i;
const ISO_UTC = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}Z$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)[T_-]?(?:(\d\d)(\d\d)(\d\d)?)?(Z?)$/;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = new RegExp(MONTHS.join('|'), 'i');
/** In hours. Names that stand for several zones, such as CST and IST, count as none. */
const ZONES: Partial<Record<string, number>> = {
  Z: 0,
  UTC: 0,
  GMT: 0,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  MSK: 3,
  JST: 9,
  KST: 9,
  EST: -5,
  EDT: -4,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
};
/** For times that have no year, or no date at all. */
export const NO_YEAR = 2000;
/** Times with an unsettled date are packed below zero, a day to each of these, to leave room for a zone. */
const SLOT = 4 * DAY;

/** `Sat Mar 14 09:00:00 CET 2026` and `20260314T090000` as `2026-03-14 09:00:00`. */
function asNumeric(text: string): string {
  const [, year, month, day, hours = '00', minutes = '00', seconds = '00', zone] = COMPACT.exec(text) ?? [];
  if (year) return `${[year, month, day].join('-')} ${hours}:${minutes}:${seconds}${zone ?? ''}`;
  const name = /^\d+[-/.]\d/.test(text) ? undefined : MONTH.exec(text)?.[0];
  if (name === undefined) return text;
  const [clock = ''] = /\d\d?:\d\d.*?(?= \d{4}$|$)/.exec(text) ?? [];
  const [ofMonth = '', ofYear = NO_YEAR] = text.replace(clock, '').match(/\d+/g) ?? [];
  const date = [String(ofYear).padStart(4, '20'), MONTHS.indexOf(name.toLowerCase()) + 1, ofMonth].join('-');
  return `${date} ${clock}`.trim();
}

/** Seconds ahead of UTC, or `undefined` if the text names no zone. */
function offsetOf(zone: string): number | undefined {
  const [, sign, hours, minutes = 0] = /([-+])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  if (sign) return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  const named = ZONES[zone.trim()];
  return named === undefined ? undefined : named * HOUR;
}

function dateSeconds(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year < 100 ? 2000 + year : year, month - 1, day));
  return date.getUTCMonth() === month - 1 ? (instantOf(date.getTime() / 1000) ?? NaN) : NaN;
}

function unpack(packed: number, order: DateOrder): number {
  if (!(packed < 0)) return packed;
  const date = Math.floor(-packed / SLOT);
  const [year, first, second] = [date >> 10, (date >> 5) & 31, date & 31];
  const midnight = order === 'dmy' ? dateSeconds(year, second, first) : dateSeconds(year, first, second);
  return midnight + (-packed % SLOT) - DAY;
}

/** The hour of the day, from one that may have `am` or `pm`. */
export function hourOf(hours: number, half: string | undefined): number {
  return half ? (hours % 12) + (/p/i.test(half) ? 12 : 0) : hours;
}

/**
 * Reads a column of dates. A time with no zone is read as UTC. Whether `03/04/2026` is in March may show only
 * further down, so `read` gives a stand-in for such a time, and `settle` the real one.
 */
export class DateReader {
  hasZone = false;
  private readonly possible: Set<DateOrder>;
  /** The order under which one row follows another across a midnight. */
  private seamless: DateOrder | undefined;
  private doubt: { line: number; date: string } | undefined;
  private lastPacked = NaN;

  constructor(given?: DateOrder) {
    this.possible = new Set(given ? [given] : ['dmy', 'mdy']);
  }

  /** NaN for text that is no date. */
  read(text: string, line: number): number {
    // Most dates have this form, which needs no taking apart.
    if (ISO_UTC.test(text)) {
      this.hasZone = true;
      return instantOf(Date.parse(text) / 1000) ?? NaN;
    }
    const parts = NUMERIC.exec(asNumeric(text))?.groups;
    if (!parts) return NaN;
    const { a = '', separator, b, c, hours = '0', minutes = '0', seconds = '0', half, zone = '' } = parts;
    const [first, second, last] = [Number(a), Number(b), Number(c)];
    const [hour, offset] = [hourOf(Number(hours), half), offsetOf(zone)];
    if (hour > 24 || Number(minutes) > 59 || Math.abs(offset ?? 0) > DAY) return NaN;
    this.hasZone ||= offset !== undefined;
    const clock = hour * HOUR + Number(minutes) * MINUTE + Number(seconds.replace(',', '.')) - (offset ?? 0);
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

  /** The real times, and the order if it had to be worked out. Throws if day and month cannot be told apart. */
  settle(times: Float64Array): { times: Float64Array; assumed?: DateOrder } {
    const [known = 'dmy'] = this.possible;
    if (!this.doubt || this.possible.size === 1) return { times: times.map((time) => unpack(time, known)) };
    const assumed = this.seamless;
    if (assumed) return { times: times.map((time) => unpack(time, assumed)), assumed };
    throw new ParseError(
      `Day and month cannot be told apart: no number in its dates is above 12, as in ${this.doubt.date} on line ${formatCount(this.doubt.line)}. Add --date-order dmy or --date-order mdy.`,
    );
  }
}
