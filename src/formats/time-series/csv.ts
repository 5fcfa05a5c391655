import { CsvError, Parser } from 'csv-parse';
import type { TimeSeries } from '../../model/time-series.js';
import { KiB } from '../../model/units.js';
import { formatBytes, formatCount, plural } from '../../text/format.js';
import { ParseError, pastLimit } from '../errors.js';
import { delimiterOf } from '../signatures.js';
import { LIMITS } from '../limits.js';
import type { Warn } from '../page.js';
import type { Saved } from '../saved.js';
import { layoutOf, type Row } from './layout.js';
import { Table } from './table.js';
import type { DateOrder } from './times.js';

/** The layout is judged by this many rows, or fewer if they are wide. */
const SAMPLE = { rows: 500, leastRows: 12, cells: 20_000 };

/** Small, so that a file that proves to be no table is refused soon. */
const STEP_BYTES = 16 * KiB;

async function forEachRow(saved: Saved, delimiter: string, onRow: (row: Row) => void): Promise<void> {
  // The parser is slow on each row that is not as wide as its first, so that must not be a title.
  let line = Math.max(
    0,
    saved.head.split('\n', 20).findIndex((text) => text.includes(delimiter) && !/^"?sep=/i.test(text)),
  );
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
  let [rows, blanks] = [0, 0];
  parser.on('error', (error) => (failure ??= error));
  const drain = (): void => {
    for (let cells; (cells = parser.read() as string[] | null);) {
      line++;
      if (cells.some((cell) => !/^\s*(?:```\s*)?$/.test(cell))) {
        rows++;
        onRow({ cells, line });
      } else if (cells.length === 1 && ++blanks > 2 * rows + LIMITS.hopelessLines)
        throw pastLimit('far more blank lines than rows');
    }
  };
  let unended = 0;
  for await (const chunk of saved.chunks) {
    // The parser's own bound counts no delimiters.
    unended = chunk.includes(10) ? 0 : unended + chunk.length;
    if (unended > LIMITS.csvRowBytes)
      throw pastLimit(`a row of more than ${formatBytes(LIMITS.csvRowBytes)}`);
    for (let at = 0; at < chunk.length && !parser.errored; at += STEP_BYTES) {
      parser.write(Buffer.from(chunk.subarray(at, at + STEP_BYTES)));
      drain();
    }
    if (parser.errored) break;
  }
  // What follows the last line end of a cut file is part of a row, whose last number may be part of a number.
  if (!parser.errored && !saved.cutShort) {
    await new Promise((resolve) => parser.once('prefinish', resolve).once('error', resolve).end());
    drain();
  }
  failure ??= parser.errored;
  if (failure instanceof CsvError) {
    throw new ParseError(
      `A quote that opens near line ${formatCount(line + 1)} is never closed, or its row is longer than ${formatBytes(LIMITS.csvRowBytes)}. Export it again.`,
    );
  }
}

/** Reads a table with a time column, and either a column for each series or columns that name a row's series. */
export async function readCsv(saved: Saved, warn: Warn, dateOrder?: DateOrder): Promise<TimeSeries[]> {
  const delimiter = delimiterOf(saved.head) ?? ',';
  const sample: Row[] = [];
  let cells = 0;
  let table: Table | undefined;
  const begin = (): Table => {
    const layout = layoutOf(sample, delimiter);
    const begun = new Table(layout, dateOrder);
    for (const row of sample.splice(0).slice(layout.start)) begun.add(row);
    const [other] = layout.others;
    if (other)
      warn(
        `Left out ${plural(layout.others.length, 'column')} in a unit that is no size, the first being column ${other.index + 1}.`,
      );
    return begun;
  };
  await forEachRow(saved, delimiter, (row) => {
    if (table) {
      table.add(row);
      return;
    }
    const rows = sample.push(row);
    cells += row.cells.length;
    if (rows >= SAMPLE.rows || (rows >= SAMPLE.leastRows && cells >= SAMPLE.cells)) table = begin();
  });
  return (table ?? begin()).series(warn);
}
