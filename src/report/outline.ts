// What `check` has to say, in order and in words.
import { groupBy } from '../model/collections.js';
import type { Outcome, StackGroup } from '../model/outcome.js';
import type { Unknown } from '../model/report.js';
import { formatDuration, plural, someOf } from '../text/format.js';
import type { Block } from './blocks.js';
import { comparisonBlocks } from './comparison.js';
import { coverageLines, passesOf, whyGrowthIsUnjudged } from './coverage.js';
import { entriesOf } from './entries.js';
import { findingBlocks, type Room, TEXT_ROOM } from './finding-blocks.js';
import { GROWING_NOTE, GROWING_TITLE, growingItem } from './growing.js';
import { ignoredSentence } from './ignored.js';
import { stateOf, type Tone } from './state.js';
import { explainUnknown, groupUnknown } from './unknown.js';

const LISTED = 20;
const NAMED = 3;
const STACKS_SHOWN = 5;
const FRAMES_SHOWN = 6;

/** The Go runtime's own frames top every stack and say nothing about it. */
function stackLines({ goroutines, functions, waitMinutes }: StackGroup): string[] {
  const own = functions.filter((name) => !/^(?:runtime|internal\/poll)\./.test(name));
  const frames = own.length > 0 ? own : functions;
  const shown =
    frames.length > FRAMES_SHOWN ? [...frames.slice(0, FRAMES_SHOWN - 2), '…', ...frames.slice(-1)] : frames;
  const wait = waitMinutes === undefined ? '' : `, blocked for up to ${formatDuration(60 * waitMinutes)}`;
  return [
    plural(goroutines, 'goroutine') + wait,
    ...shown.map((name) => `  ${name.replace(/^.*\/vendor\//, '')}`),
  ];
}

/** `given` are the details that the reader has seen already. */
function unknownItems(unknown: Unknown[], given: string[], timeless: boolean): string[] {
  const grouping = groupUnknown(unknown);
  let step = grouping.next();
  while (!step.done) step = grouping.next();
  return step.value.map((group) => {
    const why = given.includes(group.example.detail) ? 'See above.' : explainUnknown(group, timeless);
    return `${[...group.causes].join(', ')} on ${someOf([...group.subjects.keys()], NAMED)} [${group.reason}]. ${why}`;
  });
}

function countWorse({ comparison = [] }: Outcome): number {
  return comparison.filter(({ change }) => change === 'worse').length;
}

export function headline(outcome: Outcome): string {
  const findings = entriesOf(outcome.report.findings);
  const { sources, unread } = outcome;
  const counts = [...groupBy(findings, ([{ cause }]) => cause)].map(([cause, { length }]) =>
    length > 1 ? `${length} ${cause}` : cause,
  );
  const where = someOf(sources, NAMED);
  if (findings.length > 0)
    return `${plural(findings.length, 'finding')} in ${where}: ${someOf(counts, NAMED)}.`;
  const none = sources.length > 0 ? `No finding in ${where}` : 'No finding';
  const worse = countWorse(outcome);
  if (worse > 0)
    return `${none}, but ${plural(worse, 'subject grows', 'subjects grow')} faster than in the baseline.`;
  if (unread.length > 0)
    return `${none}. That is no all-clear: ${plural(new Set(unread.map(({ name }) => name)).size, 'source')} could not be read whole.`;
  const doubt = whyGrowthIsUnjudged(outcome);
  return doubt === undefined ? `${none}.` : `${none}, but ${doubt}.`;
}

/** Green only for a pass with nothing left in doubt. */
function toneOf(outcome: Outcome): Tone {
  const { report, unread, alerts } = outcome;
  const [first] = report.findings;
  if (first) return stateOf(first, report.time, alerts).tone === 'critical' ? 'critical' : 'warning';
  if (countWorse(outcome) > 0) return 'warning';
  return unread.length > 0 || whyGrowthIsUnjudged(outcome) !== undefined ? 'info' : 'good';
}

/** Nothing, unless there are items. */
function listUnder(heading: string, items: string[]): Block[] {
  return items.length > 0
    ? [
        { kind: 'heading', text: heading },
        { kind: 'list', items },
      ]
    : [];
}

function dumpBlocks({ name, goroutines, stacks }: Outcome['goroutineDumps'][number]): Block[] {
  const counts = `${plural(goroutines, 'goroutine')}, ${plural(stacks.length, 'stack')}`;
  return [
    { kind: 'heading', text: `Commonest stacks in ${name} (${counts})` },
    { kind: 'code', language: 'text', lines: stacks.slice(0, STACKS_SHOWN).flatMap(stackLines) },
  ];
}

function growingBlocks({ report: { growing = [] }, history }: Outcome): Block[] {
  if (growing.length === 0) return [];
  return [
    { kind: 'heading', text: GROWING_TITLE },
    { kind: 'paragraph', text: GROWING_NOTE },
    { kind: 'sparklines', items: growing.map((each) => growingItem(each, history)) },
  ];
}

export function outline(outcome: Outcome, room: Room = TEXT_ROOM): Block[] {
  const { report, unread, readAs, goroutineDumps, timeless } = outcome;
  const entries = entriesOf(report.findings);
  const pairs = entries.length === 0 ? (outcome.profilePairs ?? []) : [];
  const explained = unread.slice(0, NAMED);
  const others = unread.slice(NAMED).map(({ name }) => name);
  const details = explained.map(({ detail }) => detail);
  return [
    { kind: 'title', text: headline(outcome), tone: toneOf(outcome) },
    ...readAs
      .slice(0, LISTED)
      .map(({ name, detail }): Block => ({ kind: 'labelled', label: name, text: detail })),
    ...(outcome.comparison ? comparisonBlocks(outcome.comparison) : []),
    ...findingBlocks(entries, outcome, room),
    ...listUnder('Judged, with no finding', [...coverageLines(report), ...pairs]),
    { kind: 'passes', judged: passesOf(report) },
    ...goroutineDumps.flatMap(dumpBlocks),
    ...growingBlocks(outcome),
    ...listUnder('Ignored by the config', report.ignored?.map(ignoredSentence) ?? []),
    ...listUnder('Not read whole', [
      ...explained.map(({ name, detail }) => `${name}: ${detail}`),
      ...(others.length > 0 ? [`Also ${someOf(others, LISTED)}.`] : []),
    ]),
    ...listUnder('Not judged', unknownItems(report.unknown, details, timeless)),
  ];
}
