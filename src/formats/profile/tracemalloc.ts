// Reads tracemalloc's statistics and differences, as Python prints them. A frame's name is its file and line.
import type { Profile } from '../../model/profile.js';
import { checkCount } from '../errors.js';
import { parseSize } from '../time-series/sizes.js';
import { PROFILE_LIMITS, tooDeep } from './limits.js';
import { Dumps, type Line, StackTotals, type TextReader } from './text.js';

const SIZE = String.raw`[-+]?[\d.]{1,20} [KMGT]?i?B`;
const FRAME = String.raw`(?<frame>(?:<frozen [\w.]{1,80}>|[^\s:]{1,300}|[A-Z]:\\[^:]{1,300}|/[^:]{1,300}):\d{1,9})`;
/** `print(statistic)`, and the two loops in tracemalloc's manual. */
const ROWS = [
  new RegExp(String.raw`(?:^|\s)${FRAME}: size=(?<size>${SIZE})(?: \((?<change>${SIZE})\))?, count=\d`),
  new RegExp(String.raw`^#\d+: ${FRAME}: (?<size>${SIZE})\s*$`),
  new RegExp(String.raw`^\d+ memory blocks: (?<size>${SIZE})\s*$`),
];
const MAY_BE_ROW = /: size=|^#\d+: | memory blocks: /;
/** A row starts like this, so a line that does and is no row has been damaged. */
const ROW_START = /\.py:\d+:\s+size\b/i;
const MAX_ROW_LENGTH = 1000;
/** `print(statistics)`, or `repr` of one. */
const REPR =
  /<Statistic(?:Diff)? traceback=<Traceback \((.*?)\)(?: total_nframe=\d+)?> size=(\d+)(?: \(([-+]\d+)\))? count=/;
const REPR_FRAME = /<Frame filename=(['"])(.{0,300}?)\1 lineno=(\d+)>/g;
/** Of `traceback.format()`, which has the outermost first. */
const TRACEBACK = /^\s+File "(.*)", line (\d+)/;

interface Row {
  /** Innermost first. */
  frames: string[];
  bytes: number;
  change?: number;
  time?: number;
  hasTraceback?: true;
}

const bytesOf = (size: string): number => Math.round(parseSize(size)) || 0;

/** A listing is in order of size, so a larger row starts another, if that lists some of the same lines again. */
function listingsOf(rows: Row[]): Row[][] {
  const rank = (row: Row | undefined): number => Math.abs(row?.change ?? row?.bytes ?? -1);
  const runs: Row[][] = [];
  rows.forEach((row, at) =>
    at === 0 || rank(row) > rank(rows[at - 1]) ? runs.push([row]) : runs.at(-1)?.push(row),
  );
  const listings: Row[][] = [];
  let listed = new Set<string>();
  for (const run of runs) {
    const keys = run.map(({ frames }) => frames.join('\n'));
    if (listings.length === 0 || keys.some((key) => listed.has(key)))
      [listings[listings.length], listed] = [[], new Set()];
    for (const row of run) listings.at(-1)?.push(row);
    for (const key of keys) listed.add(key);
  }
  return listings;
}

function profileOf(rows: Row[], bytesOfRow: (row: Row) => number, time?: number): Profile {
  const stacks = new StackTotals();
  for (const row of rows) stacks.add({ functions: row.frames, lines: row.frames, value: bytesOfRow(row) });
  return { kind: 'heap', runtime: 'python', type: 'tracemalloc', time, stacks: stacks.all() };
}

export class TracemallocReader implements TextReader {
  readonly dumps = new Dumps();
  private readonly rows: Row[] = [];
  /** The row that a traceback may follow. */
  private open: Row | undefined;
  private isCut = false;
  private hasLostRow = false;

  read({ text, ended, time }: Line): void {
    const count = this.rows.length;
    if (text.includes('<Statistic')) this.readReprs(text, time);
    else if (text.length < MAX_ROW_LENGTH && MAY_BE_ROW.test(text)) {
      const { frame, size, change } = ROWS.map((row) => row.exec(text)?.groups).find(Boolean) ?? {};
      if (size !== undefined)
        this.add({
          frames: frame ? [frame] : [],
          bytes: bytesOf(size),
          change: change ? bytesOf(change) : undefined,
          time,
        });
    } else if (this.open) this.readTraceback(this.open, text);
    this.hasLostRow ||= ended && this.rows.length === count && ROW_START.test(text);
    this.isCut = !ended && this.rows.length === count && /^\S/.test(text) && !text.startsWith('Total');
  }

  finish(): void {
    const listings = listingsOf(this.rows.filter(({ frames }) => frames.length > 0));
    const last = listings.at(-1) ?? [];
    // A difference tells what there was before, too.
    const isDifference = last.some(({ change }) => change !== undefined);
    if (isDifference) this.dumps.add(profileOf(last, ({ bytes, change = 0 }) => bytes - change));
    for (const rows of isDifference ? [last] : listings) {
      const profile = profileOf(rows, ({ bytes }) => bytes, isDifference ? undefined : rows[0]?.time);
      const isWhole = !this.hasLostRow && !(this.isCut && rows === last);
      this.dumps.add(isWhole ? profile : { ...profile, cutShort: true });
    }
  }

  private readReprs(text: string, time: number | undefined): void {
    for (const piece of text.split(/(?=<Statistic)/)) {
      const [, traceback = '', bytes, change] = (piece.startsWith('<Statistic') && REPR.exec(piece)) || [];
      const frames = [...traceback.matchAll(REPR_FRAME)]
        .map(([, , file, line]) => `${file}:${line}`)
        .reverse();
      if (bytes !== undefined)
        this.add({ frames, bytes: Number(bytes), change: change ? Number(change) : undefined, time });
    }
  }

  private readTraceback(row: Row, text: string): void {
    const [, file, line] = TRACEBACK.exec(text.slice(0, MAX_ROW_LENGTH)) ?? [];
    if (/^\S/.test(text)) this.open = undefined;
    if (file === undefined) return;
    if (!row.hasTraceback) [row.frames, row.hasTraceback] = [[], true];
    if (row.frames.unshift(`${file}:${line}`) > PROFILE_LIMITS.depth) throw tooDeep();
  }

  private add(row: Row): void {
    this.open = row;
    checkCount(this.rows.push(row), PROFILE_LIMITS.records, 'statistics', 'Print only the largest.');
    this.dumps.begun = true;
  }
}
