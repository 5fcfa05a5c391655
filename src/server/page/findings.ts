import type { Finding, Report, Subject } from '../../model/report.js';
import { formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { findingCard } from './finding-card.js';
import { type Content, html, type Html } from './html.js';
import { type Query, queryLink } from './links.js';
import { paged } from './paging.js';

const PAGE_SIZE = 20;
// A short list is read in full. A long one is scanned, so only its most urgent finding is unfolded.
const MOST_UNFOLDED = 3;

/** The page is about the present, so it leaves out findings that have ended. */
export function openReport({ view }: ServerContext): Report {
  const report = view.report();
  return { ...report, findings: report.findings.filter(({ until }) => until === undefined) };
}

export function findingsSection(
  { findings, unknown }: Report,
  query: Query,
  context: ServerContext,
): Content {
  if (findings.length === 0) return undefined;
  const chosen = findings.filter(({ cause }) => cause === query.cause);
  const { shown, pager } = paged(chosen.length > 0 ? chosen : findings, {
    name: 'findings',
    size: PAGE_SIZE,
    page: query.findings,
    link: (page) => queryLink({ ...query, findings: page }, 'findings'),
  });
  const shownNodes = new Set(shown.map(({ subject }) => subject.node));
  const doubts = unknown.filter(({ subject }) => shownNodes.has(subject.node));
  const cards = shown.map((finding, index) => {
    const doubt = doubts.find(
      ({ cause, subject }) => cause === finding.cause && same(subject, finding.subject),
    );
    return findingCard(finding, index === 0 || shown.length <= MOST_UNFOLDED, doubt, context);
  });
  return html`<section id="findings">
    <div class="heading">
      <h2>Findings</h2>
      <p>The most urgent first.</p>
    </div>
    ${findings.length > PAGE_SIZE && filters(findings, query)} ${cards} ${pager}
  </section>`;
}

function same(a: Subject, b: Subject): boolean {
  return (['node', 'component', 'namespace', 'pod', 'container'] as const).every((key) => a[key] === b[key]);
}

/** Counts by cause, so that one cause on every node does not bury the others. */
function filters(findings: Finding[], query: Query): Html {
  const counts = new Map<string | undefined, number>([[undefined, findings.length]]);
  for (const { cause } of findings) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  const current = counts.has(query.cause) ? query.cause : undefined;
  return html`<nav class="filters" aria-label="Findings by cause">
    ${[...counts].map(([cause, count]) => {
      const link = queryLink({ ...query, cause, findings: undefined }, 'findings');
      return html`<a class="button" href="${link}" ${cause === current && html`aria-current="true"`}
        >${cause ?? 'All'} <b>${formatCount(count)}</b></a
      >`;
    })}
  </nav>`;
}
