import { formatCount } from '../../text/format.js';
import { ParseError } from '../errors.js';
import { isPlaceLabel } from './names.js';
import { type DecimalMark, isGap, markOf, parseSize, unitOfHeader } from './sizes.js';
import { TimeReader } from './times.js';

export interface Row {
  cells: string[];
  line: number;
}

export interface Column {
  index: number;
  header: string;
}

/** What each column of a table holds. */
export interface Layout {
  header: string[];
  /** The place of the first row of data among the rows. */
  start: number;
  timeCell(cells: string[]): string;
  /** Text that says which series a row belongs to. A table with a column for each series has none. */
  labels: Column[];
  sizes: (Column & { unit: number | undefined })[];
  /** Numbers in another unit, such as a percentage. */
  others: Column[];
  mark: DecimalMark;
}

const TIME_HEADER = /^_?(?:time|date|ts$|epoch|unix)|timestamp/i;
const REMARK = /^(?:remark|comment|note|description|event|status|state|phase|unit)s?$/i;
const CLOCK = /^\s*\d\d?:\d\d/;
const OTHER_MEASURE = /^\s*[-+]?[\d.,]+\s*(?:%|[a-zµ/]{1,6})\s*$/i;

const isSize = (cell: string): boolean => !Number.isNaN(parseSize(cell, markOf(cell) === ',' ? ',' : '.'));

const isUnit = (cell: string): boolean => /^[([]?(?:[kmgt]?i?b|bytes|[-–])[)\]]?$/i.test(cell);

function markIn(rows: Row[], sizes: Column[], delimiter: string): DecimalMark {
  let doubt: { cell: string; line: number } | undefined;
  for (const { cells, line } of rows) {
    for (const { index } of sizes) {
      const cell = cells[index] ?? '';
      const mark = markOf(cell);
      if (mark === '.' || mark === ',') return mark;
      // Where commas part the cells, a point is a decimal one.
      if (mark && (delimiter === ';' || cell.includes(','))) doubt ??= { cell, line };
    }
  }
  if (!doubt) return '.';
  throw new ParseError(
    `On line ${formatCount(doubt.line)}, ${doubt.cell.trim().slice(0, 20)} may have decimals or thousands. Export the raw numbers: in Grafana, turn "Formatted data" off.`,
  );
}

/** Works the layout out from the first rows. Rows above the header, such as a title, are passed over. */
export function layoutOf(rows: Row[], delimiter: string): Layout {
  const isTime = (cell = ''): boolean => !Number.isNaN(new TimeReader().read(cell));
  const filled = (cells: string[]): number => cells.filter((cell) => cell.trim() !== '').length;
  const headerAt = rows.findIndex(({ cells }, at) => {
    const below = rows[at + 1]?.cells ?? [];
    return (
      filled(cells) > 1 &&
      cells.some(
        (cell, index) => TIME_HEADER.test(cell.trim()) && isTime(below[index]) && !isTime(cells[index + 1]),
      )
    );
  });
  const start =
    headerAt >= 0
      ? headerAt + 1
      : rows.findIndex(
          ({ cells }) =>
            cells.some(isTime) && cells.filter((cell) => isTime(cell) || isSize(cell)).length > 1,
        );
  const first = rows[start]?.cells;
  if (!first) {
    throw new ParseError(
      'It seems to be CSV, but no row has a time and a size. Times may be dates, such as 2026-01-05 09:00:00, or seconds or milliseconds since 1970.',
    );
  }
  const [above, next] = [start - 2, start - 1].map((at) => rows[at]?.cells.map((cell) => cell.trim()));
  const units =
    above && next?.some(isUnit) && !next.some((cell) => TIME_HEADER.test(cell)) ? next : undefined;
  const header = (units || next?.every((cell) => /^[-:=]*$/.test(cell)) ? above : next) ?? [];
  const named = first.findIndex((cell, index) => TIME_HEADER.test(header[index] ?? '') && isTime(cell));
  const time = named >= 0 ? named : first.findIndex(isTime);
  const split = CLOCK.test(first[time + 1] ?? '');
  const data = rows.slice(start).filter(({ cells }) => isTime(cells[time]));
  const layout: Layout = {
    header,
    start,
    timeCell: (cells) => (split ? `${cells[time] ?? ''} ${cells[time + 1] ?? ''}` : (cells[time] ?? '')),
    labels: [],
    sizes: [],
    others: [],
    mark: '.',
  };
  for (let index = 0; index < Math.max(header.length, first.length); index++) {
    const name = header[index] ?? '';
    if (index === time || (split && index === time + 1) || /^(?:time|date|timestamp)$/i.test(name)) continue;
    const column = { index, header: name || `column ${index + 1}` };
    const cells = data.map((row) => row.cells[index] ?? '').filter((cell) => !isGap(cell));
    const most = (test: (cell: string) => boolean): boolean => 2 * cells.filter(test).length >= cells.length;
    if (isPlaceLabel(name)) layout.labels.push(column);
    else if (most(isSize))
      layout.sizes.push({ ...column, unit: unitOfHeader(units?.[index] ?? '') ?? unitOfHeader(name) });
    else if (most((cell) => OTHER_MEASURE.test(cell))) layout.others.push(column);
    // Text in only some rows is a remark, and names no series.
    else if (cells.length === data.length && !most(isTime) && !REMARK.test(name)) layout.labels.push(column);
  }
  return { ...layout, mark: markIn(data, layout.sizes, delimiter) };
}
