import type { TimeSeries } from '../../model/time-series.js';
import { formatCount, plural } from '../../text/format.js';
import { ParseError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { malformedWarning, type Warn } from '../page.js';
import type { Layout, Row } from './layout.js';
import { labelsOfLegend, textOfLabels, withPlace } from './names.js';
import { checkSize, inTimeOrder, Numbers } from './points.js';
import { isGap, parseSize } from './sizes.js';
import { type DateOrder, TimeReader } from './times.js';

/** The rows that have the same labels. */
interface Group {
  labels: string[];
  times: Numbers;
  columns: Numbers[];
}

const LEGEND_HEADER = /^(?:series|metric|name|legend|field|column \d+)$/i;
const VALUE_HEADER = /^(?:_?value(?: #\w+)?|column \d+)$/i;

/** Gathers the rows of a table as numbers. */
export class Table {
  private readonly groups = new Map<string, Group>();
  private readonly times: TimeReader;
  private readonly malformed = { lines: 0, firstLine: 0 };
  private rows = 0;
  private last = { cell: '', time: NaN };
  /** Rounded sizes mostly repeat the row above. */
  private readonly above = { cells: [] as string[], bytes: [] as number[] };

  constructor(
    private readonly layout: Layout,
    dateOrder?: DateOrder,
  ) {
    this.times = new TimeReader(dateOrder);
  }

  add({ cells, line }: Row): void {
    const { sizes, mark, header } = this.layout;
    const cell = this.layout.timeCell(cells);
    if (cell !== this.last.cell) this.last = { cell, time: this.times.read(cell, line) };
    // More cells than headers: an unquoted comma in a number has moved the rest of the row.
    const shifted =
      header.length > 1 &&
      cells.length > header.length &&
      cells.slice(header.length).some((each) => each.trim() !== '');
    if (shifted || Number.isNaN(this.last.time)) {
      // Exports that were joined repeat their header.
      if (!cells.every((each, index) => each.trim() === header[index])) this.noteMalformed(line);
      return;
    }
    const group = this.groupOf(cells);
    checkSize(this.groups.size * sizes.length, ++this.rows * sizes.length);
    group.times.push(this.last.time);
    const { above } = this;
    let readable = true;
    sizes.forEach(({ index, unit }, place) => {
      const text = cells[index] ?? '';
      if (text !== above.cells[index]) above.bytes[place] = text === '' ? NaN : parseSize(text, mark, unit);
      const bytes = above.bytes[place] ?? NaN;
      const valid = bytes >= 0 && bytes <= Number.MAX_SAFE_INTEGER;
      if (!valid && text !== '' && !isGap(text)) readable = false;
      group.columns[place]?.push(valid ? bytes : NaN);
    });
    above.cells = cells;
    if (!(readable as boolean)) this.noteMalformed(line);
  }

  series(warn: Warn): TimeSeries[] {
    if (this.malformed.lines > this.rows) throw this.hopeless();
    if (this.malformed.lines > 0) warn(malformedWarning(this.malformed));
    const settled = this.times.settle(warn);
    let distinct = 0;
    const series = [...this.groups.values()].flatMap((group) => {
      const columns = this.layout.sizes.map(({ header }, place) => ({
        ...this.identity(group, header),
        values: group.columns[place]?.all() ?? new Float64Array(),
      }));
      const ordered = inTimeOrder(group.times.all().map(settled), columns);
      distinct += ordered[0]?.times.length ?? Infinity;
      return ordered;
    });
    if (2 * distinct <= this.rows) {
      warn(
        `Its ${plural(this.rows, 'row')} have only ${formatCount(distinct)} different times, and the last row of each was read. A spreadsheet may have rounded them.`,
      );
    }
    return series;
  }

  private groupOf(cells: string[]): Group {
    const labels = this.layout.labels.map(({ index }) => cells[index]?.trim() ?? '');
    const key = labels.join('\n');
    let group = this.groups.get(key);
    if (!group) {
      group = { labels, times: new Numbers(), columns: this.layout.sizes.map(() => new Numbers()) };
      this.groups.set(key, group);
    }
    return group;
  }

  private identity(group: Group, header: string): Pick<TimeSeries, 'name' | 'labels'> {
    const { labels: columns, sizes } = this.layout;
    const [legend] = group.labels;
    if (legend === undefined) return { name: header, labels: labelsOfLegend(header) };
    const measure = sizes.length === 1 && VALUE_HEADER.test(header) ? undefined : header;
    if (columns.length === 1 && LEGEND_HEADER.test(columns[0]?.header ?? '')) {
      return { name: sizes.length === 1 ? legend : `${legend} ${header}`, labels: labelsOfLegend(legend) };
    }
    const pairs = columns.map((column, place) => [column.header, group.labels[place]]);
    const labels = {
      ...(measure && { __name__: measure }),
      ...(Object.fromEntries(pairs) as Record<string, string>),
    };
    return { name: textOfLabels(labels), labels: withPlace(labels) };
  }

  private noteMalformed(line: number): void {
    if (this.malformed.lines++ === 0) this.malformed.firstLine = line;
    if (this.malformed.lines > this.rows + LIMITS.hopelessLines) throw this.hopeless();
  }

  private hopeless(): ParseError {
    return new ParseError(
      `It starts as CSV, but ${malformedWarning(this.malformed)} Each row needs a time, and no more cells than the header has.`,
    );
  }
}
