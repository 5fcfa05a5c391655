import { getOrMake } from '../../model/collections.js';
import { checkCount, pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';
import { BadLines } from '../lines.js';
import type { Saved } from '../saved.js';
import { CLOCK, DATE_TIME, EPOCH } from './patterns.js';
import { Sheet } from './sheet.js';

const STAMPED = new RegExp(
  `^(\\D{0,80}?)(${DATE_TIME}|${CLOCK}|(?<!\\w)${EPOCH})(?:[\\]:,;|]*(?:\\s+|$)|[-=\\]]+)(.*)`,
);

/** The tables of one file, as they are read. A log has one for each different header. */
export class Sheets {
  readonly bad = new BadLines();
  partial: boolean | undefined;
  /** The last time that stood on a line of its own, or at the start of one. Rows below it have it too. */
  stamp = '';
  private readonly byHeader = new Map<string, Sheet>();
  private rows = 0;

  constructor(private readonly saved: Pick<Saved, 'cutShort'>) {}

  all(): Sheet[] {
    return [...this.byHeader.values()].filter(({ lines }) => lines.length > 0);
  }

  under(header: string[], delimiter?: string): Sheet {
    const sheet = getOrMake(this.byHeader, header.join('\n'), () => new Sheet(header, delimiter));
    checkCount(
      this.byHeader.size,
      LIMITS.tableHeaders,
      'different headers',
      'Keep only the lines about memory.',
    );
    return sheet;
  }

  add(sheet: Sheet, cells: string[], line: number, ended = true): void {
    // Half a number would read as a fall, and so as a restart.
    if (!ended && (this.saved.cutShort || sheet.seemsCut(cells))) this.saved.cutShort = true;
    else sheet.add(cells, line, this.stamp);
    this.rows++;
  }

  /** Notes a time that starts a line, or is all that it says, as in `--- Stats: 09:00:00 ---`. Gives the rest. */
  takeStamp(line: string): string {
    const [, before = '', stamp, rest = ''] = STAMPED.exec(line) ?? [];
    if (stamp === undefined) return line;
    const titled = /[a-z]/i.test(before);
    if (titled && /\d/.test(rest) && before !== 'top - ') return line;
    // Bytes can look like seconds since 1970, but only a time stays near the one before it.
    const isNear =
      this.stamp === '' ? this.rows === 0 : Math.abs(Number(stamp) / Number(this.stamp) - 1) < 0.002;
    if (Number(stamp) > 0 && !isNear) return line;
    this.stamp = stamp;
    return titled || !/\w/.test(rest) ? '' : rest;
  }

  /** Refuses at once a long file that only starts as a table. */
  checkLine(line: number): void {
    if (line > 100 * (this.rows + LIMITS.hopelessLines)) throw pastLimit('far more other lines than rows');
  }

  noteBad(line: number): void {
    this.bad.note(line);
    this.bad.checkAgainst(this.rows, 'a table', 'Each row needs a time, and the cells of its header.');
  }
}
