import { causeNamed } from '../../causes/index.js';
import { getOrMake } from '../../model/collections.js';
import type { Finding, Subject, Unknown } from '../../model/report.js';
import { guessWorkload } from '../../model/workload-names.js';
import { concernedBy, wordFinding } from '../../report/finding.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { REASONS } from '../../report/unknown.js';
import type { ServerContext } from '../context.js';
import type { Steps } from '../slices.js';
import { stateNow } from './cards.js';
import { type Query, queryLink, SUBJECT_KEYS } from './links.js';

/** What something is found by. */
export interface Terms {
  /** Its names and states. */
  names: (string | false | undefined)[];
  /** It is also found by all that finds these, and by the words on their cards. */
  findings?: Finding[];
}

/** For a word of the search. A row's own name beats that of something which its findings concern. */
const SCORES = { own: { whole: 5, part: 3 }, ofFindings: { whole: 4, part: 2 }, onCard: 1 };

/** How well terms fit the search: 0 unless each of its words is among them. */
function scorer({ q = '' }: Query, context: ServerContext): (terms: Terms) => number {
  const words = q.toLowerCase().match(/\S+/g) ?? [];
  return ({ names, findings = [] }) => {
    const own = lowerCase(names);
    const ofFindings = lowerCase(findings.flatMap((finding) => findingNames(finding, context)));
    const scores = words.map((word) => {
      const byName = Math.max(
        scoreAmong(own, word, SCORES.own),
        scoreAmong(ofFindings, word, SCORES.ofFindings),
      );
      if (byName > 0) return byName;
      const phrase = spaced(word).trim();
      return phrase && findings.some((finding) => cardText(finding, context).includes(` ${phrase}`))
        ? SCORES.onCard
        : 0;
    });
    return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, 1);
  };
}

function lowerCase(names: Terms['names']): string[] {
  return names.flatMap((name) => (name ? name.toLowerCase() : []));
}

function scoreAmong(names: string[], word: string, { whole, part }: typeof SCORES.own): number {
  if (names.includes(word)) return whole;
  const workload = workloadOfPod(word);
  return names.some((name) => name.includes(word) || name === workload) ? part : 0;
}

/** The pod that an alert named may be gone, but its name still tells its workload. */
function workloadOfPod(word: string): string | undefined {
  // Most names that end in a number are those of nodes.
  return /-\d+$/.test(word) && !word.includes('/') ? undefined : guessWorkload(word);
}

/** Those that match, the best first, and otherwise in the order given. */
export function matching<Item>(
  items: Item[],
  query: Query,
  context: ServerContext,
  termsOf: (item: Item) => Terms,
): Item[] {
  if (query.q === undefined) return items;
  const scoreOf = scorer(query, context);
  return items
    .map((item) => ({ item, score: scoreOf(termsOf(item)) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** A fleet that is warming up has an entry for each cause on each node, too many to search at one go. */
export function* matchingUnknown(unknown: Unknown[], query: Query, context: ServerContext): Steps<Unknown[]> {
  if (query.q === undefined) return unknown;
  const scoreOf = scorer(query, context);
  const found: Unknown[] = [];
  for (const each of unknown) {
    const { cause, reason, subject } = each;
    if (scoreOf({ names: ['unknown', cause, REASONS[reason], ...subjectNames(subject)] }) > 0)
      found.push(each);
    yield;
  }
  return found;
}

export function subjectNames(subject: Subject): Terms['names'] {
  const { namespace, workload, pod } = subject;
  return [
    ...SUBJECT_KEYS.map((key) => subject[key]),
    ...[workload, pod].map((name) => name && `${namespace ?? ''}/${name}`),
  ];
}

function findingNames(finding: Finding, context: ServerContext): Terms['names'] {
  const { cause, culprit, unconfirmed, replicas, labels = {} } = finding;
  return [
    cause,
    culprit,
    stateNow(finding, context).text,
    unconfirmed && `not confirmed ${REASONS[unconfirmed.reason]}`,
    ...Object.values(labels),
    ...concernedBy(finding).flatMap(subjectNames),
    replicas?.firstImage,
  ];
}

/** With a space before each word, so that "stream" does not find "upstream". */
function spaced(text: string): string {
  return text.replace(/[^\p{L}\d]+/gu, ' ');
}

/** Words the cards ahead of a search, since a fleet has too many to do at one go. */
export function* prepareSearch(findings: Finding[], query: Query, context: ServerContext): Steps {
  for (const finding of query.q === undefined ? [] : findings) {
    cardText(finding, context);
    yield;
  }
}

const cardTexts = new WeakMap<Finding, string>();

/** Without its commands, which are much the same on every card. */
function cardText(finding: Finding, { clock }: ServerContext): string {
  return getOrMake(cardTexts, finding, () => {
    const { summary, evidence, advice } = wordFinding(finding, clock.now());
    const parts = [
      causeNamed(finding.cause)?.description,
      summary,
      finding.knownBug && `${finding.knownBug.title} ${finding.knownBug.issue}`,
      ...evidence.flatMap(({ label, shown }) => [label, ...shown]),
      ...advice.map((step) => step.text),
      ...(finding.functions ?? []).map(({ name }) => name),
    ];
    return ` ${spaced(parts.join(' ').toLowerCase())}`;
  });
}

export function searchForm(query: Query): Html {
  const kept = (['cause', 'sort', 'order', 'wsort', 'worder'] as const).filter((name) => query[name]);
  return html`<form id="search" class="search" role="search" action="./">
    <input
      type="search"
      name="q"
      value="${query.q}"
      placeholder="Name, cause or any word"
      aria-label="Search"
    />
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
