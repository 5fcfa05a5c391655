import type { Finding, Subject, Unknown } from '../../model/report.js';
import { REASONS } from '../../report/unknown.js';
import type { ServerContext } from '../context.js';
import type { Steps } from '../slices.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { stateNow } from './cards.js';
import { type Query, queryLink, SUBJECT_KEYS } from './links.js';

export type Terms = (string | false | undefined)[];

/** Whether every word of the search is among an item's terms. */
function matcher<Item>({ q = '' }: Query, termsOf: (item: Item) => Terms): (item: Item) => boolean {
  const words = q.toLowerCase().match(/\S+/g);
  if (!words) return () => true;
  return (item) => {
    const text = termsOf(item).filter(Boolean).join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

export function matching<Item>(items: Item[], query: Query, termsOf: (item: Item) => Terms): Item[] {
  return items.filter(matcher(query, termsOf));
}

/** A fleet that is warming up has an entry for each cause on each node, too many to search at one go. */
export function* matchingUnknown(unknown: Unknown[], query: Query): Steps<Unknown[]> {
  if (query.q === undefined) return unknown;
  const matches = matcher<Unknown>(query, ({ cause, reason, subject }) => [
    'unknown',
    cause,
    REASONS[reason],
    ...subjectTerms(subject),
  ]);
  const found: Unknown[] = [];
  for (const each of unknown) {
    if (matches(each)) found.push(each);
    yield;
  }
  return found;
}

export function oneOfEachCause(findings: Finding[]): Finding[] {
  return findings.filter(({ cause }, at) => findings.findIndex((other) => other.cause === cause) === at);
}

export function subjectTerms(subject: Subject): Terms {
  const { namespace, workload, pod } = subject;
  return [
    ...SUBJECT_KEYS.map((key) => subject[key]),
    ...[workload, pod].map((name) => name && `${namespace ?? ''}/${name}`),
  ];
}

export function findingTerms(finding: Finding, context: ServerContext): Terms {
  const { cause, subject, culprit, unconfirmed, labels = {} } = finding;
  const doubt = unconfirmed && `not confirmed ${REASONS[unconfirmed.reason]}`;
  return [
    cause,
    culprit,
    stateNow(finding, context).text,
    doubt,
    ...Object.values(labels),
    ...subjectTerms(subject),
  ];
}

export function searchForm(query: Query): Html {
  const kept = (['cause', 'sort', 'order', 'wsort', 'worder'] as const).filter((name) => query[name]);
  return html`<form id="search" class="search" role="search" action="./">
    <input type="search" name="q" value="${query.q}" placeholder="Name, cause or state" aria-label="Search" />
    ${kept.map((name) => html`<input type="hidden" name="${name}" value="${query[name]}" />`)}
    <button>Search</button>
  </form>`;
}

/** Says that not all is shown, and leads back to all. */
export function filterNotice({ q, cause, sort, order, wsort, worder }: Query): Content {
  return (
    (q ?? cause) !== undefined &&
    html`<p id="filter" class="notice info filter">
      <span
        >Showing only
        ${cause && html`<strong>${cause}</strong>`}${cause && q && ' and '}${q && html`what matches <strong>“${q}”</strong>`}.</span
      >
      <a class="button" href="${queryLink({ sort, order, wsort, worder }, '')}">Clear</a>
    </p>`
  );
}
