// CSV, and its kin with semicolons, tabs or bars.
import Papa from 'papaparse';
import { formatBytes, formatCount } from '../../text/format.js';
import { ParseError, pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';
import { isFiller } from '../preamble.js';
import type { Saved } from '../saved.js';
import { headerOf, type Row } from './header.js';
import { isValue, type Sheet } from './sheet.js';
import type { Sheets } from './sheets.js';

/** The header is looked for in this many rows, or fewer if they are wide. */
const SAMPLE = { rows: 100, minRows: 30, cells: 20_000 };
/** A comment, or the figures that a spreadsheet puts below its data. */
const NO_DATA = /^\s*(?:#|(?:total|sum|mean|average|avg|min|max)\w{0,4}:?\s*$)/i;

/** The file in blocks of whole lines, and then what follows its last line end. */
async function* blocksOf({ chunks }: Saved): AsyncGenerator<[text: string, ended: boolean]> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of chunks) {
    const text = decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) yield [rest + text.slice(0, end), true];
    rest = end > 0 ? text.slice(end) : rest + text;
    if (rest.length > LIMITS.csvRowBytes)
      throw pastLimit(`a row of more than ${formatBytes(LIMITS.csvRowBytes)}`);
  }
  yield [rest, false];
}

/** `ended` is false for a last row with no line end. */
async function forEachRow(
  saved: Saved,
  delimiter: string,
  onRow: (row: Row, ended: boolean) => void,
): Promise<void> {
  const spaceBeforeQuote = /[,;] "/.test(saved.head) ? /([,;]) +"/g : undefined;
  let line = 0;
  /** A block that ends inside quotes waits for more. It is parsed again each time that it has doubled. */
  let open = { text: '', parsedAt: 0 };
  for await (const [block, ended] of blocksOf(saved)) {
    open.text += spaceBeforeQuote ? block.replace(spaceBeforeQuote, '$1"') : block;
    if (ended && open.text.length < 2 * open.parsedAt) continue;
    const { data, errors } = Papa.parse<string[]>(open.text.replaceAll('\r\n', '\n'), {
      delimiter,
      newline: '\n',
    });
    const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
    if (unclosed && ended && open.text.length < LIMITS.csvRowBytes) {
      open.parsedAt = open.text.length;
      continue;
    }
    if (unclosed && (ended || !saved.cutShort)) {
      throw new ParseError(
        `A quote that opens near line ${formatCount(line + data.length)} is never closed, or its row is longer than ${formatBytes(LIMITS.csvRowBytes)}. Export it again.`,
      );
    }
    // After a line end, the parser gives one more row, which is empty.
    if (ended) data.pop();
    for (const cells of data) onRow({ cells, line: ++line }, ended || cells !== data.at(-1));
    open = { text: '', parsedAt: 0 };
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
  await forEachRow(saved, delimiter, (row, ended) => {
    sheets.checkLine(row.line);
    if (row.cells.every((cell) => isFiller(cell, true)) || /^sep=/i.test(row.cells[0] ?? '')) return;
    if (names) {
      add(row, ended);
      return;
    }
    const rows = sample.push([row, ended]);
    sampled += row.cells.length;
    if (rows >= SAMPLE.rows || (rows >= SAMPLE.minRows && sampled >= SAMPLE.cells)) begin();
  });
  if (!names) begin();
}
