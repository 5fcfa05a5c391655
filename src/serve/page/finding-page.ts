import type { Finding } from '../../model/report.js';
import { entriesOf, entryName } from '../../report/entries.js';
import type { ServerContext } from '../context.js';
import { findingsSections, openReport } from './findings.js';
import { html } from '../../report/html/html.js';
import { notFound, type Page } from './layout.js';
import { overviewLink, type Query, SUBJECT_KEYS, subjectIn, targetLink } from './links.js';

/** Whether a finding has each label that the address gives. */
export function isAddressed({ cause, subject }: Finding, query: Query): boolean {
  return (
    cause === (query.cause ?? cause) &&
    SUBJECT_KEYS.every((key) => subject[key] === (query[key] ?? subject[key]))
  );
}

/** Where an alert leads. It may have been sent for one finding or for a fleet's, and be read a day later. */
export function findingPage(query: Query, context: ServerContext): Page {
  const lists = [openReport(context).findings, context.view.ended()];
  // A closer look may have named another cause since the alert was sent.
  const exact = lists.some((list) => list.some((finding) => isAddressed(finding, query)));
  const named = Object.values(subjectIn(query));
  const asked = exact || named.length === 0 ? query : { ...query, cause: undefined };
  const [open = [], ended = []] = lists.map((list) => list.filter((finding) => isAddressed(finding, asked)));
  const [first, second] = entriesOf(open.length > 0 ? open : ended.slice(0, 1));
  if (!first) {
    const place = query.target ?? query.node;
    return notFound('No such finding', [
      `kubeleak has no finding ${[query.cause, ...named].filter(Boolean).join(', ')} that is open or ended in the last day. It may belong to another shard. `,
      place !== undefined &&
        html`<a href="${targetLink({ node: query.node, target: query.target })}">See ${place}.</a> `,
      html`<a href="./">See all findings.</a>`,
    ]);
  }
  const title = second
    ? `Findings: ${[asked.cause, ...named].filter(Boolean).join(', ') || 'all'}`
    : `${first[0].cause} on ${entryName(first)}`;
  const sections = findingsSections(open, ended, asked, context);
  const body = html`<p class="muted"><a href="${overviewLink('./', query, 'findings')}">Findings</a> /</p>
    <h1>${title}</h1>
    ${open.length === 0 && html`<p class="lead">It has ended.</p>`} ${sections.open} ${sections.ended}`;
  return { title, body };
}
