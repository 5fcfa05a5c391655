import { type Content, html, type Html } from '../../report/html/html.js';
import { table } from '../../report/html/parts.js';
import type { ServerContext } from '../context.js';
import { type Query, queryLink } from './links.js';
import { paged } from './paging.js';
import { matching, type Terms } from './search.js';

export interface Column<Row> {
  /** Its name in the address. */
  key: string;
  title: string;
  cell: (row: Row) => Content;
  /** What it is sorted by, the highest first. Rows without it come last either way. */
  value?: (row: Row) => number | undefined;
  /** Where less is worse, the first click puts the least on top. */
  lowFirst?: true;
  text?: true;
}

export interface SortedTable<Row> {
  /** The id of its section. */
  name: string;
  /** The first heads each row, and is sorted by `sortName`. Rows go by the second until the reader chooses. */
  columns: [Column<Row>, ...Column<Row>[]];
  /** Rows to a page. */
  size: number;
  /** The parts of the query that are its own. */
  keys: Record<'sort' | 'order' | 'page', keyof Query>;
  termsOf: (row: Row) => Terms;
  /** What stands in its place when no row matches. */
  nothing: string;
}

/** Sorts worker-9 before worker-10, far faster than a collator. */
export function sortNameOf(name: string): string {
  return name.replace(/\d+/g, (digits) => digits.padStart(10, '0'));
}

export function sortedTable<Row extends { sortName: string }>(
  { name, columns, keys, size, termsOf, nothing }: SortedTable<Row>,
  rows: Row[],
  query: Query,
  context: ServerContext,
): Content {
  const [first, ...others] = columns;
  const current = columns.find(({ key }) => key === query[keys.sort]) ?? others[0] ?? first;
  const order = query[keys.order];
  const ascending = order ? order === 'asc' : (current.lowFirst ?? current === first);
  const sort = (list: Row[]): Row[] => sorted(list, current, ascending ? 1 : -1);
  const search = (list: Row[]): Row[] => matching(list, query, context, termsOf);
  // The best match comes first, unless the reader has asked for an order.
  const found = query[keys.sort] === undefined ? search(sort(rows)) : sort(search(rows));
  if (found.length === 0) return html`<p class="card empty">${nothing}</p>`;
  const { shown, pager } = paged(found, {
    name,
    size,
    page: query[keys.page],
    link: (page) => queryLink({ ...query, [keys.page]: page }, name),
  });

  const header = (column: Column<Row>): Html => {
    const reversed = column === current ? (ascending ? 'desc' : 'asc') : undefined;
    const link = queryLink(
      { ...query, [keys.sort]: column.key, [keys.order]: reversed, [keys.page]: undefined },
      name,
    );
    const state = reversed && html`aria-sort="${ascending ? 'ascending' : 'descending'}"`;
    return html`<th scope="col" class="${!column.text && 'number'}" ${state}>
      <a href="${link}">${column.title}</a>
    </th>`;
  };
  const line = (row: Row): Html =>
    html`<tr id="${name}-${Buffer.from(row.sortName).toString('base64url')}">
      <th scope="row">${first.cell(row)}</th>
      ${others.map(({ text, title, cell }) => html`<td class="${text ? 'text' : 'number'}" data-title="${title}">${cell(row)}</td>`)}
    </tr>`;
  return [table(name, columns.map(header), shown.map(line)), pager];
}

function sorted<Row extends { sortName: string }>(rows: Row[], { value }: Column<Row>, sign: number): Row[] {
  const byName = (a: Row, b: Row): number => (a.sortName < b.sortName ? -1 : Number(a.sortName > b.sortName));
  if (!value) return rows.toSorted((a, b) => sign * byName(a, b));
  return rows
    .map((row) => ({ row, rank: sign * (value(row) ?? sign * Infinity) }))
    .sort((a, b) => a.rank - b.rank || byName(a.row, b.row))
    .map(({ row }) => row);
}
