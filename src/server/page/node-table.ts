import type { Signal } from '../../model/report.js';
import { plural } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { toneOf } from './causes.js';
import { sparkline } from './chart.js';
import { type Content, html, type Html, joined } from './html.js';
import { nodeLink, type Query, queryLink } from './links.js';
import type { NodeRow } from './node-rows.js';
import { paged } from './paging.js';
import { badge, MISSING, table } from './parts.js';
import { SIGNALS } from '../../model/signals.js';
import { FORMATS } from './signals.js';
import { REASONS } from './unknown.js';

const PAGE_SIZE = 50;

interface Measure {
  sort: string;
  title: string;
  signal: Signal & keyof NodeRow;
  spark?: true;
  /** Where less is worse, the first click puts the least on top. */
  lowFirst?: true;
}

const MEASURES: Measure[] = [
  { sort: 'memory', title: 'Memory', signal: 'residentBytes', spark: true },
  { sort: 'goroutines', title: 'Goroutines', signal: 'goroutines', spark: true },
  { sort: 'descriptors', title: 'Descriptors', signal: 'openFds' },
  { sort: 'series', title: 'Series', signal: 'series' },
  { sort: 'latency', title: 'Stats latency', signal: 'statsSeconds' },
  { sort: 'available', title: 'Node available', signal: 'availableBytes', lowFirst: true },
];

interface Order {
  sort: string;
  ascending: boolean;
}

export function nodeTable(rows: NodeRow[], query: Query, context: ServerContext): Html {
  const order = orderOf(query.sort, query.order);
  const { shown, pager } = paged(sorted(matching(rows, query.q), order), {
    name: 'nodes',
    size: PAGE_SIZE,
    page: query.page,
    link: (page) => queryLink({ ...query, page }, 'nodes'),
  });
  const head = [
    header('Node', 'name', order, query),
    header('Status', 'status', order, query),
    MEASURES.map(({ title, sort }) => header(title, sort, order, query, 'number')),
  ];
  const nothing = rows.length > 0 ? `No node matches “${query.q ?? ''}”.` : 'No node is known yet.';
  return html`<section id="nodes">
    <div class="heading">
      <h2>Nodes</h2>
      <form class="search" role="search" action="./#nodes">
        <input
          type="search"
          name="q"
          value="${query.q}"
          placeholder="Name, version or cause"
          aria-label="Search nodes"
        />
        ${(['sort', 'order'] as const).map((name) => query[name] && html`<input type="hidden" name="${name}" value="${query[name]}" />`)}
        <button>Search</button>
      </form>
    </div>
    ${
      shown.length > 0
        ? table(
            'Nodes',
            head,
            shown.map((row) => line(row, context)),
          )
        : html`<p class="card empty">${nothing}</p>`
    }
    ${pager}
  </section>`;
}

function orderOf(wanted = 'status', direction?: string): Order {
  const measure = MEASURES.find(({ sort }) => sort === wanted);
  const sort = measure || wanted === 'name' ? wanted : 'status';
  return { sort, ascending: direction ? direction === 'asc' : (measure?.lowFirst ?? sort === 'name') };
}

/** Every word must be somewhere in the row. */
function matching(rows: NodeRow[], search = ''): NodeRow[] {
  const words = search.toLowerCase().match(/\S+/g);
  if (!words) return rows;
  return rows.filter(({ node, component, version, excuse, failure, findings }) => {
    const causes = findings.map(({ cause }) => cause);
    const text = [node, component, version, excuse, failure && REASONS[failure], ...causes]
      .join(' ')
      .toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Unknown values come last either way. */
function sorted(rows: NodeRow[], { sort, ascending }: Order): NodeRow[] {
  const sign = ascending ? 1 : -1;
  if (sort === 'name') return rows.toSorted((a, b) => sign * byName(a, b));
  const signal = MEASURES.find((measure) => measure.sort === sort)?.signal;
  const rank = (row: NodeRow): number => sign * ((signal ? row[signal] : trouble(row)) ?? sign * Infinity);
  return rows.toSorted((a, b) => rank(a) - rank(b) || byName(a, b));
}

function byName(a: NodeRow, b: NodeRow): number {
  return a.sortName < b.sortName ? -1 : Number(a.sortName > b.sortName);
}

/** Findings by their urgency, then failing polls, then the rest. */
function trouble({ findings, urgency, failure }: NodeRow): number {
  return findings.length > 0 ? 1 + 1 / (1 + urgency) : Number(failure !== undefined);
}

function header(title: string, sort: string, current: Order, query: Query, kind = ''): Html {
  const active = current.sort === sort;
  const reversed = current.ascending ? 'desc' : 'asc';
  const link = queryLink({ ...query, sort, order: active ? reversed : undefined, page: undefined }, 'nodes');
  const state = active && html`aria-sort="${current.ascending ? 'ascending' : 'descending'}"`;
  return html`<th scope="col" class="${kind}" ${state}><a href="${link}">${title}</a></th>`;
}

function line(row: NodeRow, context: ServerContext): Html {
  const { node, component, version } = row;
  const note = [component === 'controller-manager' && component, version].filter(Boolean);
  return html`<tr>
    <th scope="row"><a href="${nodeLink(node)}">${node}</a><small>${joined(note, ' · ')}</small></th>
    <td>${status(row, context)}</td>
    ${MEASURES.map(({ signal, spark }) => {
      const value = row[signal];
      const text = value === undefined ? MISSING : FORMATS[SIGNALS[signal].unit](value);
      const bound = signal === 'statsSeconds' && row.statsTimedOut && 'over ';
      const history = spark && sparkline(context.view.chart({ node, component }, signal));
      return html`<td class="number">${history}<span>${bound}${text}</span></td>`;
    })}
  </tr>`;
}

function status({ findings, failure, excuse, unknown, polled }: NodeRow, context: ServerContext): Content {
  const badges = findings.map((finding) => badge(toneOf(finding, context), finding.cause));
  if (failure) badges.push(badge('unknown', REASONS[failure]));
  if (excuse) badges.push(badge('unknown', excuse));
  if (badges.length > 0) return joined(badges, ' ');
  if (!polled) return badge('unknown', 'Not polled yet');
  return unknown.size > 0
    ? badge('unknown', `${plural(unknown.size, 'cause')} unknown`)
    : badge('good', 'Clear');
}
