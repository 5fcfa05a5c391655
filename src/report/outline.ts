// What `check` has to say, in order and in words.
import type { Outcome, StackGroup } from '../model/outcome.js';
import type { Unknown } from '../model/report.js';
import { formatDuration, plural, someOf } from '../text/format.js';
import type { Block } from './blocks.js';
import { comparisonBlocks } from './comparison.js';
import { coverageLines, passesOf, whyGrowthIsUnjudged } from './coverage.js';
import { entriesOf } from './entries.js';
import { findingBlocks, type Room, TEXT_ROOM } from './finding-blocks.js';
import { GROWING_NOTE, GROWING_TITLE, growingSentence } from './growing.js';
import { ignoredSentence } from './ignored.js';
import { memorySignal } from './pictures.js';
import { stateOf, type Tone } from './state.js';
import { subjectName } from './subject.js';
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

/** `told` are the details that the reader has been given already. */
function unknownItems(unknown: Unknown[], told: string[], timeless: boolean): string[] {
  const grouping = groupUnknown(unknown);
  let step = grouping.next();
  while (!step.done) step = grouping.next();
  return step.value.map((group) => {
    const why = told.includes(group.example.detail) ? 'See above.' : explainUnknown(group, timeless);
    return `${[...group.causes].join(', ')} on ${someOf([...group.subjects.keys()], NAMED)} [${group.reason}]. ${why}`;
  });
}

export function headline(outcome: Outcome): string {
  const findings = entriesOf(outcome.report.findings);
  const { sources, unread } = outcome;
  const byCause = new Map<string, number>();
  for (const [{ cause }] of findings) byCause.set(cause, (byCause.get(cause) ?? 0) + 1);
  const counts = [...byCause].map(([cause, count]) => (count > 1 ? `${count} ${cause}` : cause));
  const where = someOf(sources, NAMED);
  if (findings.length > 0)
    return `${plural(findings.length, 'finding')} in ${where}: ${someOf(counts, NAMED)}.`;
  const none = sources.length > 0 ? `No finding in ${where}` : 'No finding';
  const worse = outcome.comparison?.filter(({ change }) => change === 'worse').length ?? 0;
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
  return unread.length > 0 || whyGrowthIsUnjudged(outcome) !== undefined ? 'info' : 'good';
}

export function outline(outcome: Outcome, room: Room = TEXT_ROOM): Block[] {
  const { report, unread, readAs, goroutineDumps, timeless } = outcome;
  const entries = entriesOf(report.findings);
  const blocks: Block[] = [
    { kind: 'title', text: headline(outcome), tone: toneOf(outcome) },
    ...readAs
      .slice(0, LISTED)
      .map(({ name, detail }): Block => ({ kind: 'labelled', label: name, text: detail })),
    ...(outcome.comparison ? comparisonBlocks(outcome.comparison) : []),
    ...findingBlocks(entries, outcome, room),
  ];
  const pairs = entries.length === 0 ? (outcome.profilePairs ?? []) : [];
  const covered = [...coverageLines(report), ...pairs];
  if (covered.length > 0)
    blocks.push(
      { kind: 'heading', text: 'Judged, with no finding' },
      { kind: 'list', items: covered },
      { kind: 'passes', judged: passesOf(report) },
    );
  for (const { name, goroutines, stacks } of goroutineDumps) {
    blocks.push(
      {
        kind: 'heading',
        text: `Commonest stacks in ${name} (${plural(goroutines, 'goroutine')}, ${plural(stacks.length, 'stack')})`,
      },
      { kind: 'code', language: 'text', lines: stacks.slice(0, STACKS_SHOWN).flatMap(stackLines) },
    );
  }
  if (report.growing?.length) {
    const items = report.growing.map((each) => ({
      name: subjectName(each.subject),
      chart: outcome.history.chart(each.subject, memorySignal(each.subject), each.seconds),
      text: growingSentence(each),
    }));
    blocks.push(
      { kind: 'heading', text: GROWING_TITLE },
      { kind: 'paragraph', text: GROWING_NOTE },
      { kind: 'sparklines', items },
    );
  }
  if (report.ignored?.length) {
    const items = report.ignored.map(ignoredSentence);
    blocks.push({ kind: 'heading', text: 'Ignored by the config' }, { kind: 'list', items });
  }
  if (unread.length > 0) {
    const items = unread.slice(0, NAMED).map(({ name, detail }) => `${name}: ${detail}`);
    if (unread.length > NAMED)
      items.push(
        `Also ${someOf(
          unread.slice(NAMED).map(({ name }) => name),
          LISTED,
        )}.`,
      );
    blocks.push({ kind: 'heading', text: 'Not read whole' }, { kind: 'list', items });
  }
  if (report.unknown.length > 0) {
    const told = unread.slice(0, NAMED).map(({ detail }) => detail);
    blocks.push(
      { kind: 'heading', text: 'Not judged' },
      { kind: 'list', items: unknownItems(report.unknown, told, timeless) },
    );
  }
  return blocks;
}
