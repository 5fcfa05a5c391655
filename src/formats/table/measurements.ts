// The rows of a sheet, as a series of numbers for each column and identity.
import { KiB } from '../../model/units.js';
import { BadLines } from '../lines.js';
import type { Measurement } from '../time-series/measurement.js';
import { isPlaceLabel, labelsOfLegend, textOfLabels, withPlace } from '../time-series/names.js';
import { checkSize, inTimeOrder } from '../time-series/points.js';
import { meaningOf } from '../time-series/roles.js';
import type { Quantity } from '../time-series/sizes.js';
import type { Groups } from './identity.js';
import type { Column, Sheet } from './sheet.js';

/** A header that leaves it to another column to say what the numbers are. */
const VALUE_HEADER = /^(?:_?value(?: #\w+)?|mean\/increment|column \d+)$/i;
const LEGEND_HEADER = /^(?:series|(?:metric|counter)?[ _]?(?:name)?|legend|_?field|__name__|column \d+)$/i;
/** Such a column says whose the numbers are, and not what. */
const OF_OWNER = /id$|host|instance|app|service|job|comm|process/i;
const OF_PS = /^(?:PID|VSZ|%MEM|COMMAND|CMD)$/;
const MAX_LIMIT_CHANGES = 3;

type Cells = Pick<Measurement, 'values' | 'unit' | 'limitBytes'> & { bad: BadLines };

/** ps, top and pidstat count in KiB, and do not say so. */
function toolUnitOf({ header }: Sheet, name: string): number | undefined {
  if (!/^(?:RSS|RSZ|RES|PSS|USS|VSZ|VIRT|SHR)$/.test(name)) return undefined;
  return header.length === 1 || header.some((each) => OF_PS.test(each) && each !== name) ? KiB : undefined;
}

function pick(cells: Float64Array, rows: Uint32Array): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) picked[at] = cells[rows[at] ?? 0] ?? NaN;
  return picked;
}

function readCells(sheet: Sheet, { name, cells, isPlain }: Column, rows: Uint32Array): Cells {
  if (isPlain)
    return { values: rows.length === cells.length ? cells : pick(cells, rows), bad: new BadLines() };
  const lines = sheet.lines.all();
  const values = new Float64Array(rows.length);
  const bad = new BadLines();
  const bare: number[] = [];
  let unit: Quantity['kind'] | undefined;
  let [limitBytes, limitChanges]: [number | undefined, number] = [undefined, -1];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] ?? 0;
    const cell = cells[row] ?? NaN;
    const quantity = cell < 0 ? sheet.quantityOf(cell, lines[row] ?? 0) : undefined;
    let value = quantity?.value ?? cell;
    if (quantity && quantity.kind !== 'number') {
      if ((unit ??= quantity.kind) !== quantity.kind) value = -1;
      if (quantity.limitBytes && quantity.limitBytes !== limitBytes) {
        limitBytes = quantity.limitBytes;
        limitChanges++;
      }
    } else if (value > 0) bare.push(at);
    const valid = value >= 0 && value <= Number.MAX_SAFE_INTEGER;
    if (!valid && sheet.kindOf(cell) !== 'gap') bad.note(lines[row] ?? 0);
    values[at] = valid ? value : NaN;
  }
  const bareBytes = unit === 'bytes' ? (meaningOf(name).unitBytes ?? toolUnitOf(sheet, name) ?? 1) : 1;
  if (bareBytes !== 1) for (const at of bare) values[at] = (values[at] ?? NaN) * bareBytes;
  // `3MB / 1MB` is traffic in and out, unless its second half stays put as a limit does.
  const isTraffic =
    !meaningOf(name).isMemory &&
    (limitChanges > MAX_LIMIT_CHANGES || (values.at(-1) ?? 0) > 1.02 * (limitBytes ?? Infinity));
  return { values, unit: isTraffic ? 'other' : (unit as Measurement['unit']), limitBytes, bad };
}

/** "kubectl top" heads a node, a pod and a container all with NAME. */
function labelOf({ header }: Sheet, name: string): string {
  if (isPlaceLabel(name)) return name.toLowerCase();
  if (name !== 'NAME' || !header.includes('MEMORY(bytes)')) return name;
  return header.includes('POD')
    ? 'container'
    : header.some((each) => /^MEMORY\(?%/.test(each))
      ? 'node'
      : 'pod';
}

function nameOf(
  pairs: [string, string][],
  header: string,
  isOnly: boolean,
): Pick<Measurement, 'name' | 'heading' | 'labels'> {
  const [first] = pairs;
  if (!first) return { name: header, heading: header, labels: labelsOfLegend(header) };
  const isValue = isOnly && VALUE_HEADER.test(header);
  const measures = pairs
    .filter(([name]) => !isPlaceLabel(name) && !OF_OWNER.test(name))
    .map(([, value]) => value);
  const heading = (isValue && measures.join(' ')) || header;
  if (pairs.length === 1 && LEGEND_HEADER.test(first[0])) {
    const name = isOnly || VALUE_HEADER.test(header) ? first[1] : `${first[1]} ${header}`;
    const labels = labelsOfLegend(first[1]);
    return { name, heading, labels: isValue || Object.keys(labels).length > 0 ? labels : { name: first[1] } };
  }
  const labels = { ...(!isValue && { __name__: header }), ...Object.fromEntries(pairs) };
  const isLikeMetric = Object.entries(labels).every(
    ([name, value]) => !/\W/.test(name === '__name__' ? value : name),
  );
  const words = [...pairs.map(([, value]) => value), ...(VALUE_HEADER.test(header) ? [] : [header])];
  return { name: isLikeMetric ? textOfLabels(labels) : words.join(' '), heading, labels: withPlace(labels) };
}

/** The rows of each group that have a time. */
function rowsOf({ ids, count }: Groups, times: Float64Array): Uint32Array[] {
  const rows = Array.from({ length: count }, (): number[] => []);
  ids.forEach((id, row) => (times[row] ?? NaN) > 0 && rows[id]?.push(row));
  return rows.filter(({ length }) => length > 0).map((each) => new Uint32Array(each));
}

export function measurementsOf(
  sheet: Sheet,
  times: Float64Array,
  identity: Column[],
  groups: Groups,
  columns: Column[],
): Measurement[] {
  checkSize(groups.count * columns.length, 0);
  return rowsOf(groups, times).flatMap((rows) => {
    const ordered = inTimeOrder(pick(times, rows));
    const pairs = identity.map(({ name, cells }): [string, string] => [
      labelOf(sheet, name),
      sheet.textOf(cells[rows[0] ?? 0] ?? NaN).slice(0, 200),
    ]);
    return columns.map((column): Measurement => {
      const { bad, ...cells } = readCells(sheet, column, rows);
      const { values, overwritten } = ordered.arrange(cells.values);
      const replacing = new BadLines();
      replacing.note(sheet.lines.all()[rows[overwritten[0] ?? 0] ?? 0] ?? 0, overwritten.length);
      return {
        ...nameOf(pairs, column.name, columns.length === 1),
        ...cells,
        times: ordered.times,
        values,
        toolUnit: toolUnitOf(sheet, column.name),
        badCells: bad,
        overwritten: replacing,
      };
    });
  });
}
