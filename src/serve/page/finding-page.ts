import type { Finding } from '../../model/report.js';
import { entriesOf, entryName } from '../../report/entries.js';
import { concernedBy } from '../../report/finding.js';
import { html } from '../../report/html/html.js';
import type { ServerContext } from '../context.js';
import { findingsSections, openReport } from './findings.js';
import { breadcrumb, type Page } from './layout.js';
import { type Query, SUBJECT_KEYS, subjectIn } from './links.js';
import { missing } from './not-found.js';

/** Whether a finding concerns something that has each label that the address gives. */
function isAddressed(finding: Finding, query: Query): boolean {
  return (
    finding.cause === (query.cause ?? finding.cause) &&
    concernedBy(finding).some((subject) =>
      SUBJECT_KEYS.every((key) => subject[key] === (query[key] ?? subject[key])),
    )
  );
}

/** The open findings that an address names, and those that ended lately. */
export function addressedBy(query: Query, context: ServerContext): { open: Finding[]; ended: Finding[] } {
  const among = (findings: Finding[]): Finding[] => findings.filter((finding) => isAddressed(finding, query));
  return { open: among(openReport(context).findings), ended: among(context.view.ended()) };
}

/** Where an alert leads. It may have been sent for one finding or for a fleet's, and be read a day later. */
export function findingPage(query: Query, context: ServerContext): Page {
  const named = Object.values(subjectIn(query));
  // Since the alert was sent, its pod may have been replaced, or a closer look may have named another cause.
  const anyPod = query.workload === undefined ? query : { ...query, node: undefined, pod: undefined };
  const wider = named.length > 0 ? [anyPod, { ...anyPod, cause: undefined }] : [];
  const asked =
    [query, ...wider].find((each) => Object.values(addressedBy(each, context)).flat().length > 0) ?? query;
  const { open, ended } = addressedBy(asked, context);
  const [first, second] = entriesOf(open.length > 0 ? open : ended.slice(0, 1));
  if (!first) {
    const what = [query.cause, ...named].filter(Boolean).join(', ');
    const explanation = `kubeleak has no finding${what && ` for ${what}`} that is open or ended in the last day.`;
    return missing('No such finding', explanation, query, context);
  }
  const title = second
    ? `Findings: ${[asked.cause, ...named].filter(Boolean).join(', ') || 'all'}`
    : `${first[0].cause} on ${entryName(first)}`;
  const sections = findingsSections(open, ended, asked, context);
  const body = html`${breadcrumb('Findings', query)}
    <h1>${title}</h1>
    ${open.length === 0 && html`<p class="lead">It has ended.</p>`} ${sections.open} ${sections.ended}`;
  return { title, body };
}
