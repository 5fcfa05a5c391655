// CSV, and its kin with semicolons, tabs or bars.
import { CsvError, Parser } from 'csv-parse';
import { KiB } from '../../model/units.js';
import { formatBytes, formatCount } from '../../text/format.js';
import { ParseError, pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Saved } from '../saved.js';
import { headerOf, type Row } from './header.js';
import { isValue, type Sheet } from './sheet.js';
import type { Sheets } from './sheets.js';

/** The header is looked for in this many rows, or fewer if they are wide. */
const SAMPLE = { rows: 100, minRows: 30, cells: 20_000 };
/** Small, so that a file that proves to be no table is refused soon. */
const STEP_BYTES = 16 * KiB;
/** A comment, or the figures that a spreadsheet puts below its data. */
const NO_DATA = /^\s*(?:#|(?:total|sum|mean|average|avg|min|max)\w{0,4}:?\s*$)/i;

/** Starts after `line` lines. `ended` is false for a last row with no line end. */
async function forEachRow(
  saved: Saved,
  delimiter: string,
  line: number,
  onRow: (row: Row, ended: boolean) => void,
): Promise<void> {
  const parser = new Parser({
    from_line: line + 1,
    delimiter,
    record_delimiter: ['\r\n', '\n'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: /[,;] "/.test(saved.head),
    max_record_size: LIMITS.csvRowBytes,
  });
  let failure: unknown;
  let [rows, blanks, unended] = [0, 0, 0];
  parser.on('error', (error) => (failure ??= error));
  const drain = (ended: boolean): void => {
    for (let cells; (cells = parser.read() as string[] | null);) {
      line++;
      if (cells.some((cell) => !/^\s*(?:```\s*)?$/.test(cell))) {
        rows++;
        onRow({ cells, line }, ended || parser.readableLength > 0);
      } else if (cells.length === 1 && ++blanks > 2 * rows + LIMITS.hopelessLines)
        throw pastLimit('far more blank lines than rows');
    }
  };
  for await (const chunk of saved.chunks) {
    // The parser's own bound counts no delimiters.
    const lineEnd = chunk.lastIndexOf(10);
    unended = lineEnd < 0 ? unended + chunk.length : chunk.length - lineEnd - 1;
    if (unended > LIMITS.csvRowBytes)
      throw pastLimit(`a row of more than ${formatBytes(LIMITS.csvRowBytes)}`);
    for (let at = 0; at < chunk.length && !parser.errored; at += STEP_BYTES) {
      parser.write(Buffer.from(chunk.subarray(at, at + STEP_BYTES)));
      drain(true);
    }
    if (parser.errored) break;
  }
  if (!parser.errored) {
    await new Promise((resolve) => parser.once('prefinish', resolve).once('error', resolve).end());
    drain(unended === 0);
  }
  if ((failure ?? parser.errored) instanceof CsvError && !saved.cutShort) {
    throw new ParseError(
      `A quote that opens near line ${formatCount(line + 1)} is never closed, or its row is longer than ${formatBytes(LIMITS.csvRowBytes)}. Export it again.`,
    );
  }
}

export async function readDelimited(saved: Saved, delimiter: string, sheets: Sheets): Promise<void> {
  const sample: [Row, ended: boolean][] = [];
  let sampled = 0;
  let names: string[] | undefined;
  let sheet: Sheet | undefined;
  const add = ({ cells, line }: Row, ended: boolean): void => {
    const [first = ''] = cells;
    if (cells.length === 1 && ended && (sheets.takeStamp(first) === '' || !/\d/.test(first))) return;
    if (NO_DATA.test(first)) return;
    if (
      ended &&
      cells.length > 1 &&
      !cells.some((cell) => /^\d/.test(cell) || (/\d/.test(cell) && isValue(cell.trim())))
    ) {
      // Exports that were joined repeat their header, or bring another.
      const other = cells.map((cell) => cell.trim());
      if (other[0] === names?.[0] || names?.join('') === '') [names, sheet] = [other, undefined];
      else if (other.some((cell) => /\w/.test(cell))) sheets.noteBad(line);
      return;
    }
    sheet ??= sheets.under(names ?? [], delimiter);
    // An unquoted comma in a number moves the rest of its row.
    if (cells.slice(sheet.header.length).some((cell) => cell.trim() !== '')) sheets.noteBad(line);
    else sheets.add(sheet, cells, line, ended);
  };
  const begin = (): void => {
    const header = headerOf(sample.map(([row]) => row));
    names = header.names;
    sheets.partial = header.partial;
    sample.forEach(([row, ended], at) => {
      if (at >= header.start) add(row, ended);
      else if (row.cells.length === 1) sheets.takeStamp(row.cells.join());
    });
  };
  // The parser is slow on each row that is not as wide as its first, so that must not be a title.
  const lines = saved.head.split('\n', 20);
  const first = lines.findIndex((text) => text.includes(delimiter) && !/^"?sep=/i.test(text));
  const titles = lines.slice(0, Math.max(0, first));
  for (const title of titles) sheets.takeStamp(title.trim());
  await forEachRow(saved, delimiter, titles.length, (row, ended) => {
    if (names) return add(row, ended);
    const rows = sample.push([row, ended]);
    sampled += row.cells.length;
    if (rows >= SAMPLE.rows || (rows >= SAMPLE.minRows && sampled >= SAMPLE.cells)) begin();
  });
  if (!names) begin();
}
