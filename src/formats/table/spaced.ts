// What a shell loop logs: columns separated by spaces, with headers that repeat and times above or before the rows.
import { forEachPastedLine } from '../lines.js';
import { isIdlePrompt } from '../preamble.js';
import type { Saved } from '../saved.js';
import { CLOCK, DATE_TIME, MENTIONS_MEMORY } from './patterns.js';
import { isValue } from './sheet.js';
import type { Sheets } from './sheets.js';

const SIZE = '\\d[\\d.,]*(?: ?(?:[kKMGT]i?B|[KMGT]i|B|bytes|%)(?![\\w(]))';
const CELL = new RegExp(
  `(?:${DATE_TIME}|${CLOCK}|(?:${SIZE}|--) / (?:${SIZE}|--)|${SIZE})(?=\\s|$)|\\S+`,
  'g',
);
const PAIR = new RegExp(
  `([A-Za-z][\\w()%]{0,60})"?(?:=|: *|:\t+ *)["']?(${SIZE}(?: / ${SIZE})?|[^\\s,;|'"{}]+)`,
  'g',
);
/** The names that have a space in them: `CONTAINER ID`, `CPU %`, `MEM USAGE / LIMIT`, `rss (MiB)`, `date time`. */
const NAME = /date time\b|\S+(?: (?:%(?!\S)|[([]\S+[)\]]|I\/O|ID\b|USAGE|\/ \S+))*/gi;
/** Banners and totals of sar, pidstat, top, free, vmstat and watch, and a failed turn of the loop. */
const NO_DATA =
  /^(?:Linux \d|Average:|Summary:|Swap:|Total:|-\/\+ |Tasks:|Threads: +\d+ total|%?Cpu\S* ?:|[KMG]iB (?:Mem|Swap)|procs -|Every \d|LINUX RESTART|error\b)/i;
/** In capitals, and anywhere but first, it is the processor time of ps. */
const TIME_NAME = /^(?:[Dd]ate|[Tt]ime|DATE|TIME|ELAPSED)|(?:^| )(?:time|timestamp|ts|epoch|elapsed)\b/;
const PS_AUX = {
  header: 'USER PID %CPU %MEM VSZ RSS TTY STAT START TIME COMMAND',
  row: /^\S+ +\d+ +[\d.]+ +\d+\.\d +\d+ +\d+ (?:\?|pts|tty|s\d)/,
};

type NamedRow = [names: string[], cells: string[]];

export function cellsOf(line: string): string[] {
  return line.match(CELL) ?? [];
}

/** A header's names, and a row's cells to go with them. `undefined` if the row is of another shape. */
function fit(header: string, cells: string[]): NamedRow | undefined {
  const names = header.match(NAME);
  if (!names) return undefined;
  const apart = header.split(/\s{2,}|\t/);
  const exact = [names, apart.length > 1 ? apart : []].find(({ length }) => length === cells.length);
  if (exact) return [exact, cells];
  // "free" has no header over its first column.
  if (cells[0] === 'Mem:') return [['name', ...names], cells];
  const last = names.length - 1;
  if (cells.length < names.length || !/^(?:comm|cmd|args|name)/i.test(names[last] ?? '')) return undefined;
  return [names, [...cells.slice(0, last), cells.slice(last).join(' ')]];
}

/** A line that names its own values: `pid=7 rss=200Mi`, `VmRSS: 204800 kB`. */
function pairsOf(line: string): NamedRow | undefined {
  if (!/[a-z)"][=:]/i.test(line)) return undefined;
  const pairs = [...line.matchAll(PAIR)];
  const whole = !/\w/.test(line.replace(PAIR, ''));
  if (!pairs.some(([, name = '']) => whole || MENTIONS_MEMORY.test(name))) return undefined;
  return [pairs.map(([, name = '']) => name), pairs.map(([, , value = '']) => value)];
}

/** Where space is short, top writes 1.2g and 512m. */
function withUnitsOfTop([names, cells]: NamedRow): string[] {
  return names.includes('RES') ? cells.map((cell) => cell.replace(/^([\d.,]+[mgt])$/, '$1i')) : cells;
}

/** Matches each row with the names of its cells. */
class Headers {
  private current = '';
  /** A line of words becomes the header if the next row fits it. */
  private candidate = '';

  /** Under a header that names the time, the time is a cell like any other. */
  get namesTime(): boolean {
    return TIME_NAME.test(this.candidate || this.current);
  }

  propose(line: string): void {
    const isRemark =
      /[:.]$|^[-=*]/.test(line) ||
      (this.current !== '' && !MENTIONS_MEMORY.test(line) && !/\s{2}/.test(line));
    if (!isRemark) this.candidate = line.replace(/^#\s*/, '');
  }

  name(line: string, cells: string[], stamped: boolean): NamedRow | undefined {
    const candidate = this.current === '' && PS_AUX.row.test(line) ? PS_AUX.header : this.candidate;
    this.candidate = '';
    // "VmRSS: 204800 kB" has two cells, and would fit any title of two words.
    const pairs = pairsOf(line);
    if (pairs && !/^Mem: +\S+ +\d/.test(line) && !/(?:COMMAND|CMD)$/i.test(candidate || this.current))
      return pairs;
    // The first name may be that of the time, which has been taken off the row.
    const under = (header: string): NamedRow | undefined =>
      fit(header, cells) ?? (stamped ? fit(header.replace(/^\S+\s*/, ''), cells) : undefined);
    const row = under(candidate);
    if (row) this.current = candidate;
    return row ?? (this.current === '' ? [cells.map(() => ''), cells] : under(this.current));
  }
}

export async function readSpaced(saved: Saved, sheets: Sheets): Promise<void> {
  const headers = new Headers();
  await forEachPastedLine(saved.chunks, (raw, ended, line) => {
    sheets.checkLine(line);
    const whole = raw.trim();
    const text = headers.namesTime && cellsOf(whole).length > 1 ? whole : sheets.takeStamp(whole);
    if (!/\w/.test(text) || NO_DATA.test(text) || (!ended && isIdlePrompt(text) && !/\d ?%$/.test(text)))
      return;
    const cells = cellsOf(text);
    if (!cells.some(isValue) && !pairsOf(text)) {
      headers.propose(text);
      return;
    }
    const row = headers.name(text, cells, text !== whole);
    if (row) sheets.add(sheets.under(row[0]), withUnitsOfTop(row), line, ended);
    else if (ended) sheets.noteBad(line);
    else saved.cutShort = true;
  });
}
