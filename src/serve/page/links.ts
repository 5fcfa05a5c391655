// Every link is relative, so the page works behind any path prefix.
import querystring from 'node:querystring';
import type { Subject } from '../../model/report.js';
import type { TargetId } from '../../model/target.js';

/** The labels by which an address names a subject, as an alert has them. */
export const SUBJECT_KEYS = [
  'node',
  'component',
  'target',
  'namespace',
  'workload',
  'pod',
  'container',
] as const;

/** What the reader chose to see on the overview. */
const VIEW_KEYS = [
  'q',
  'cause',
  'findings',
  'ended',
  'sort',
  'order',
  'page',
  'wsort',
  'worder',
  'wpage',
] as const;

/** All of it is in the address, so a view can be shared. `back` is the view of the overview that the reader left. */
export type Query = Partial<
  Record<(typeof VIEW_KEYS | typeof SUBJECT_KEYS)[number] | 'name' | 'back', string>
>;

/**
 * An empty value counts as none, since an alert fills in labels that it does not have. Grafana undoes the escapes
 * in the link of a table's row, so that link ends in `rawTarget`, whose value is all the rest of the address.
 */
export function readQuery(url: string): Query {
  const [, pairs, rawTarget = ''] = /\?(.*?)(?:&rawTarget=(.*))?$/.exec(url) ?? [];
  const entries: [string, string][] = [
    ...new URLSearchParams(pairs),
    ['target', querystring.unescape(rawTarget)],
  ];
  return Object.fromEntries(entries.filter(([, value]) => value !== ''));
}

function search(query: Query): string {
  return new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
}

/** The current page, with another query. */
export function queryLink(query: Query, anchor: string): string {
  // Only a page about one subject has an overview to go back to.
  const isOverview = query.name === undefined && SUBJECT_KEYS.every((key) => query[key] === undefined);
  return `?${search(isOverview ? { ...query, back: undefined } : query)}#${anchor}`;
}

/** The overview's query, whose links to other pages then lead back to this view of it. */
export function withWayBack(query: Query): Query {
  const view: Query = Object.fromEntries(VIEW_KEYS.map((key) => [key, query[key]]));
  return { ...view, back: search(view) };
}

export function overviewLink(root: string, { back }: Query, anchor: string): string {
  return `${root}${back ? `?${search(readQuery(`?${back}`))}` : ''}#${anchor}`;
}

/** A name goes in the query, where no proxy will take its dots or slashes for a path. */
export function targetLink({ node, target }: Partial<TargetId>, { back }: Query = {}): string {
  return `node?${search(target === undefined ? { name: node, back } : { target, back })}`;
}

export function workloadLink({ namespace, workload }: Subject, { back }: Query = {}): string {
  return `workload?${search({ namespace, name: workload, back })}`;
}

/** The page that is most about a subject, if it has one. */
export function pageOf(subject: Subject, query: Query): string | undefined {
  if (subject.workload !== undefined) return workloadLink(subject, query);
  return (subject.target ?? subject.node) === undefined ? undefined : targetLink(subject, query);
}

/** A search for whatever an address names. It is there even when that is not. */
export function searchLink(query: Query): string {
  const { namespace, workload, name, target, node } = query;
  const words = workload ?? name ?? target ?? node;
  return words === undefined && namespace === undefined
    ? ''
    : `?${search({ q: [namespace, words].filter(Boolean).join(' ') })}`;
}

export function subjectIn(labels: Subject | Query): Query {
  return Object.fromEntries(
    SUBJECT_KEYS.flatMap((key) => (labels[key] === undefined ? [] : [[key, labels[key]]])),
  );
}

/** It names no pod and no time, so it still leads somewhere after a rollout, and after the finding has ended. */
export function findingLink(cause: string | undefined, subject: Subject, { back }: Query = {}): string {
  const lasting = subject.workload === undefined ? subject : { ...subject, node: undefined, pod: undefined };
  return `finding?${search({ cause, ...subjectIn(lasting), back })}`;
}

export function runbookLink(alert: string, cause: string, subject: Subject, { back }: Query): string {
  return `runbooks/${alert}?${search({ cause, ...subjectIn(subject), back })}`;
}
