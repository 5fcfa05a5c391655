// Which columns say whose memory a row shows.
import { isPlaceLabel } from '../time-series/names.js';
import { meaningOf } from '../time-series/roles.js';
import type { Column } from './sheet.js';

const IDENTITY =
  /^(?:(?:process|proc|container|service|app|host|counter|metric)?[ _]?(?:id|name)|t?pid|tgid|comm|command|cmd|process|host|instance|service|app|job|series|metric|legend|_?field|__name__|units?)$/i;
/** Text that changes, or that says nothing of whose memory it is. */
const NO_IDENTITY =
  /^(?:(?:remark|comment|note|description|event|message|status|state|phase|stage|level)s?|stat|s|user|uid|tty|start(?:ed)?|s?time\+?|provider|counter type|pr|ni)$/i;

/** For each row, the number of its group. */
export interface Groups {
  ids: Uint32Array;
  count: number;
}

function splitBy({ ids }: Groups, cells: Float64Array): Groups {
  const parts: Map<number, number>[] = [];
  let count = 0;
  const split = new Uint32Array(ids.length);
  for (let row = 0; row < ids.length; row++) {
    const part = (parts[ids[row] ?? 0] ??= new Map<number, number>());
    const cell = cells[row] ?? NaN;
    let id = part.get(cell);
    if (id === undefined) part.set(cell, (id = count++));
    split[row] = id;
  }
  return { ids: split, count };
}

function isEachInOrder({ ids, count }: Groups, times: Float64Array): boolean {
  const latest = new Float64Array(count);
  return ids.every((id, row) => (latest[id] ?? 0) < (latest[id] = times[row] ?? NaN));
}

/** The time from the first row of each group to its last, added up. */
function coveredSeconds({ ids, count }: Groups, times: Float64Array): number {
  const [from, to] = [new Float64Array(count).fill(Infinity), new Float64Array(count)];
  ids.forEach((id, row) => {
    const time = times[row] ?? NaN;
    if (time < (from[id] ?? 0)) from[id] = time;
    if (time > (to[id] ?? 0)) to[id] = time;
  });
  return to.reduce((sum, time, id) => sum + Math.max(0, time - (from[id] ?? 0)), 0);
}

/**
 * A column is an identity by its name, or because its values run side by side in time. Text that changes with
 * each row, or only marks one stretch after another, would cut a series into pieces too short to judge.
 */
export function identityOf(columns: Column[], times: Float64Array): { identity: Column[]; groups: Groups } {
  const rows = times.length;
  const identity = new Set<Column>();
  let groups: Groups = { ids: new Uint32Array(rows), count: 1 };
  const consider = (column: Column, fits: (split: Groups) => boolean): void => {
    const split = splitBy(groups, column.cells);
    if (!fits(split)) return;
    groups = split;
    identity.add(column);
  };
  const filled = columns.filter(({ kind }) => kind !== 'gap');
  const others = (): Column[] =>
    filled.filter((column) => !identity.has(column) && !meaningOf(column.name).isMemory);
  for (const column of filled) {
    // A legend may be called "app" or "node" too, but its cells are sizes.
    const isName =
      column.kind === 'text' ||
      /id$/i.test(column.name) ||
      (column.kind === 'number' && column.cells.every((cell) => !(cell > 1e5)) && isPlaceLabel(column.name));
    if (isName && (isPlaceLabel(column.name) || IDENTITY.test(column.name)))
      consider(column, ({ count }) => count === groups.count || count < rows || isPlaceLabel(column.name));
  }
  for (const column of others().filter(({ kind, name }) => kind === 'text' && !NO_IDENTITY.test(name))) {
    if (2 * column.cells.filter(Number.isNaN).length > rows) continue;
    consider(
      column,
      (split) =>
        split.count === groups.count ||
        (2 * split.count <= rows && coveredSeconds(split, times) > 1.05 * coveredSeconds(groups, times)),
    );
  }
  // Rows that still share a time may be told apart by a column that was passed over, such as a pid with no header.
  const moments = isEachInOrder(groups, times) ? rows : splitBy(groups, times).count;
  for (const column of moments < rows ? others().slice(0, 20) : []) {
    const maxCount = (2 * groups.count * rows) / moments;
    const before = identity.size;
    consider(
      column,
      (split) =>
        split.count <= maxCount &&
        2 * split.count <= rows &&
        split.count > groups.count &&
        splitBy(split, times).count === rows,
    );
    if (identity.size > before) break;
  }
  return { identity: columns.filter((column) => identity.has(column)), groups };
}
