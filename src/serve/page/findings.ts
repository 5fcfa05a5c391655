import { createHash } from 'node:crypto';
import { groupBy } from '../../model/collections.js';
import type { Finding, Report } from '../../model/report.js';
import { entriesOf, type Entry } from '../../report/entries.js';
import { findingCard } from '../../report/html/finding-card.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { cardContext } from './cards.js';
import { section } from './layout.js';
import { findingLink, type Query, queryLink } from './links.js';
import { paged } from './paging.js';
import { matching } from './search.js';

const PAGE_SIZE = 20;
// A short list is read in full. A long one is scanned, so only its most urgent finding is unfolded.
const MAX_UNFOLDED = 3;

export function openReport({ view }: ServerContext): Report {
  const report = view.report();
  return { ...report, findings: report.findings.filter(({ until }) => until === undefined) };
}

/** The open findings and those that ended lately, as far as the query lets them through. */
export function findingsSections(
  open: Finding[],
  ended: Finding[],
  query: Query,
  context: ServerContext,
): { open: Content; ended: Content } {
  const ids = new Map<string, number>();
  const found = (findings: Finding[]): Entry[] =>
    matching(entriesOf(findings), query, context, (entry) => ({ names: [], findings: entry }));
  const ofCause = (entries: Entry[]): Entry[] =>
    entries.filter(([{ cause }]) => cause === (query.cause ?? cause));

  function cards(entries: Entry[], name: 'findings' | 'ended', unfold: boolean): Content {
    const link = (page: string): string => queryLink({ ...query, [name]: page }, name);
    const { shown, pager } = paged(entries, { name, size: PAGE_SIZE, page: query[name], link });
    const card = (entry: Entry, index: number): Html => {
      const state = { id: idOf(entry, ids), open: unfold && (index === 0 || shown.length <= MAX_UNFOLDED) };
      return findingCard(entry, state, cardContext(query, context));
    };
    return [shown.map(card), pager];
  }

  const entries = found(open);
  const [chosen, over] = [ofCause(entries), ofCause(found(ended))];
  const order =
    query.q === undefined
      ? 'The most urgent first: by the severity of its alert, then by the time left.'
      : 'The best matches first.';
  const listed = [
    entries.length > PAGE_SIZE && causeFilters(entries, query),
    chosen.length > 0
      ? cards(chosen, 'findings', true)
      : html`<p class="card empty">No open finding matches.</p>`,
  ];
  const endedCards = cards(over, 'ended', open.length === 0 && query.cause !== undefined);
  return {
    open: open.length > 0 && section('findings', 'Findings', chosen.length > 1 && order, listed),
    ended: over.length > 0 && section('ended', 'Ended in the last day', 'The latest first.', endedCards),
  };
}

/** It stays the same when the finding moves in the list, or ends. `used` counts the cards that have had each. */
function idOf([{ cause, subject }]: Entry, used: Map<string, number>): string {
  const id = createHash('sha256').update(findingLink(cause, subject)).digest('hex').slice(0, 10);
  const earlier = used.get(id) ?? 0;
  used.set(id, earlier + 1);
  return `finding-${id}-${earlier}`;
}

/** Counts by cause, so that one cause on every node does not bury the others. */
function causeFilters(entries: Entry[], query: Query): Html {
  const choices = [[undefined, entries] as const, ...groupBy(entries, ([{ cause }]) => cause)];
  return html`<nav class="filters" aria-label="Findings by cause">
    ${choices.map(([cause, { length }]) => {
      const link = queryLink({ ...query, cause, findings: undefined }, 'findings');
      return html`<a class="button" href="${link}" ${cause === query.cause && html`aria-current="true"`}
        >${cause ?? 'All'} <b>${formatCount(length)}</b></a
      >`;
    })}
  </nav>`;
}
