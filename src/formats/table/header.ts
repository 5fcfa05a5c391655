import { textOfLabels } from '../time-series/names.js';
import { isValue, kindOf } from './sheet.js';

export interface Row {
  cells: string[];
  line: number;
}

export interface Header {
  names: string[];
  /** The place of the first row of data among the rows. */
  start: number;
  /** CloudWatch says in a row of its own that a query did not finish. */
  partial?: boolean;
}

const filled = (cells: string[]): number => cells.filter((cell) => cell !== '').length;
const isRule = (cells: string[]): boolean => cells.every((cell) => /^[-:=]*$/.test(cell));
const isUnit = (cell: string): boolean => /^[([]?(?:[kmgt]?i?b|bytes|%)[)\]]?$/i.test(cell);

/** The column that tells data from what stands above it: the time, or else the first that has values. */
function anchorOf(rows: string[][]): number {
  const body = rows.slice(Math.floor(rows.length / 2));
  const columnWith = (test: (cell: string) => boolean): number =>
    (body[0] ?? []).findIndex(
      (_, index) => 2 * body.filter((row) => test(row[index] ?? '')).length >= body.length,
    );
  const time = columnWith((cell) => kindOf(cell) === 'time');
  return time >= 0 ? time : columnWith(isValue);
}

/** Google Cloud puts a row above the data for each label, and CloudWatch one for each property. */
function fromProperties(above: string[][]): Omit<Header, 'start'> | undefined {
  const rowOf = (key: string): string[] | undefined => above.find(([first]) => first === key);
  const labels = rowOf('Full label');
  if (labels) {
    const partial = rowOf('StatusCode')
      ?.slice(1)
      .some((status) => /^(?:Partial|Internal|Forbidden)/.test(status));
    return { names: ['time', ...labels.slice(1)], partial };
  }
  const ids = rowOf('TimeSeries ID');
  const pairs = above.filter((row) => row !== ids);
  const legendOf = (index: number): string =>
    textOfLabels(Object.fromEntries(pairs.map((row) => [row[0] ?? '', row[index] ?? ''])));
  return (
    ids && {
      names: ids.map((id, index) => (id === ids[0] ? 'time' : pairs.length > 0 ? legendOf(index) : id)),
    }
  );
}

/** Finds the header among the first rows of a delimited file. A title above it is passed over. */
export function headerOf(sample: Row[]): Header {
  const rows = sample.map(({ cells }) => cells.map((cell) => cell.trim()));
  const anchor = anchorOf(rows.filter((cells) => cells.length > 1));
  const hasValue = (cells: string[]): boolean => isValue(cells[anchor] ?? '');
  // A line such as `Exported,2026-01-05` is known by the header below it.
  const isTitle = (cells: string[], below: string[] = []): boolean =>
    cells.filter(isValue).length < 2 && filled(below) > 1 && !below.some(isValue);
  const found = rows.findIndex(
    (cells, at) => filled(cells) > 1 && hasValue(cells) && !isTitle(cells, rows[at + 1]),
  );
  const start = found < 0 ? rows.length : found;
  const above = rows.slice(0, start).filter((cells) => !isRule(cells) && !hasValue(cells));
  const properties = fromProperties(above);
  if (properties) return { ...properties, start };
  const last = above.at(-1) ?? [];
  const units =
    above.length > 1 &&
    last.some(isUnit) &&
    last.every((cell) => cell.length < 10) &&
    !last.some((cell) => /time|date/i.test(cell))
      ? above.pop()
      : [];
  const width = rows[start]?.length ?? 0;
  const header = above.findLast((cells) => filled(cells) > 1 || (cells[0] === '' && cells.length > 1)) ?? [];
  const names = Array.from({ length: header.length || width }, (_, index) => {
    const [name = '', unit = ''] = [header[index]?.replace(/^#\s*/, ''), units?.[index]];
    return isUnit(unit) ? `${name} (${unit.replace(/[()[\]]/g, '')})` : name;
  });
  return { names, start };
}
