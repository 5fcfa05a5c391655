import type { Signal } from '../../model/report.js';
import { SIGNALS } from '../../model/signals.js';
import { subjectOf } from '../../model/target.js';
import { sparkline } from '../../report/html/chart.js';
import { type Content, html, type Html, joined } from '../../report/html/html.js';
import { MISSING, momentOf, when } from '../../report/html/parts.js';
import { FORMATS } from '../../report/pictures.js';
import type { State } from '../../report/state.js';
import { REASONS } from '../../report/unknown.js';
import { plural } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { statusBadges } from './cards.js';
import { GROWING, growthColumn } from './growth.js';
import { section } from './layout.js';
import { type Query, targetLink } from './links.js';
import type { NodeRow } from './node-rows.js';
import type { Terms } from './search.js';
import { type Column, sortedTable } from './sorted-table.js';

export function nodeTable(rows: NodeRow[], query: Query, context: ServerContext): Html {
  const termsOf = (row: NodeRow): Terms => ({
    names: [row.node, row.target, row.component, row.version, ...states(row).map(({ text }) => text)],
    findings: row.findings,
  });
  const measure = (key: string, title: string, signal: Signal, spark = false): Column<NodeRow> => ({
    key,
    title,
    value: (row) => row.readings[signal],
    cell: (row) => [spark && sparkline(context.view.chart(subjectOf(row), signal)), reading(row, signal)],
  });
  const columns: [Column<NodeRow>, ...Column<NodeRow>[]] = [
    { key: 'name', title: 'Node', text: true, cell: (row) => nameCell(row, query) },
    {
      key: 'status',
      title: 'Status',
      text: true,
      value: priority,
      cell: (row) => statusCell(row, query, context),
    },
    measure('memory', 'Memory', 'residentBytes', true),
    growthColumn(),
    measure('goroutines', 'Goroutines', 'goroutines'),
    measure('descriptors', 'Descriptors', 'openFds'),
    measure('series', 'Series', 'series'),
    measure('latency', 'Stats latency', 'statsSeconds'),
    { ...measure('available', 'Node available', 'availableBytes'), lowFirst: true },
  ];
  const keys = { sort: 'sort', order: 'order', page: 'page' } as const;
  const nothing = rows.length > 0 ? `No node matches “${query.q ?? ''}”.` : 'No node is known yet.';
  const table = sortedTable(
    { name: 'nodes', columns, keys, size: 50, termsOf, nothing },
    rows,
    query,
    context,
  );
  return section('nodes', 'Nodes and processes', undefined, table);
}

/** Findings by their urgency, then failing polls, then the rest. */
function priority({ findings, urgency, failure }: NodeRow): number {
  return findings.length > 0 ? 1 + 1 / (1 + urgency) : Number(failure !== undefined);
}

function nameCell(row: NodeRow, query: Query): Html {
  const { node, target, component, version } = row;
  const note = [component !== 'kubelet' && component, target !== undefined && node, version].filter(Boolean);
  return html`<a href="${targetLink(row, query)}">${target ?? node}</a><small>${joined(note, ' · ')}</small>`;
}

function reading(row: NodeRow, signal: Signal): Html {
  const value = row.readings[signal];
  const bound = signal === 'statsSeconds' && row.statsTimedOut && 'over ';
  return html`<span>${bound}${value === undefined ? MISSING : FORMATS[SIGNALS[signal].unit](value)}</span>`;
}

/** What is to be said of it besides its findings. */
function states({ findings, failure, skipped, unknown, polled, isGrowing }: NodeRow): State[] {
  const doubts = (...texts: string[]): State[] => texts.map((text) => ({ tone: 'unknown', text }));
  const problems = [failure && REASONS[failure], skipped].filter((text) => text !== undefined);
  if (problems.length + findings.length > 0) return doubts(...problems);
  if (!polled) return doubts('Not polled yet');
  if (unknown.size > 0) return doubts(`${plural(unknown.size, 'cause')} unknown`);
  return [isGrowing ? GROWING : { tone: 'good', text: 'Clear' }];
}

function statusCell(row: NodeRow, query: Query, context: ServerContext): Content {
  const age =
    row.silentSince !== undefined &&
    html`<small>last read ${when(row.silentSince, momentOf(context.clock))}</small>`;
  return [statusBadges(row.findings, states(row), query, context), age];
}
