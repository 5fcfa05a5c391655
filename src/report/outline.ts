// What `check` has to say, in order and in words. The terminal and Markdown writers only lay it out.
import type { Outcome, StackGroup } from '../model/outcome.js';
import type { Finding, Unknown } from '../model/report.js';
import { formatCount, formatDuration, formatTime, plural, someOf } from '../text/format.js';
import type { Advice } from './advice.js';
import { knownBugSentence, wordFinding } from './finding.js';
import { subjectName } from './subject.js';

export type Block =
  | { kind: 'title' | 'heading' | 'paragraph'; text: string }
  | { kind: 'labelled'; label: string; text: string }
  | { kind: 'step'; number: number; text: string }
  | { kind: 'facts'; rows: [name: string, value: string][] }
  | { kind: 'list'; items: string[] }
  | { kind: 'code'; language: string; lines: string[] };

// One cause on a thousand nodes is one story: a few tell it in full, some more get a line, the rest a count.
const TOLD_IN_FULL = 3;
const LISTED = 20;
const NAMED = 3;
const STACKS_SHOWN = 5;
const FRAMES_SHOWN = 6;

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

function withPeriod(summary: string, { since, until }: Finding): string {
  const detected = `Detected at ${formatTime(since)}, and`;
  return until === undefined
    ? `${summary} ${detected} not cleared.`
    : `${detected} cleared at ${formatTime(until)}. At its height: ${summary}`;
}

function stepBlocks({ text, commands, snippet }: Advice, index: number): Block[] {
  const code = (language: string, lines: string): Block => ({ kind: 'code', language, lines: lines.trimEnd().split('\n') });
  return [
    { kind: 'step', number: index + 1, text: [text, ...commands.map(({ caption }) => `(${caption}.)`)].join(' ') },
    ...commands.map(({ run }) => code('sh', run)),
    ...(snippet ? [code('yaml', snippet.yaml)] : []),
  ];
}

function findingBlocks(finding: Finding, { report, timeless }: Outcome): Block[] {
  const { cause, subject, knownBug } = finding;
  const { summary, evidence, advice } = wordFinding(finding, report.time);
  const rows = evidence.flatMap(({ label, shown }) => shown.map((line, at): [string, string] => [at === 0 ? label : '', line]));
  const blocks: (Block | false | undefined)[] = [
    { kind: 'heading', text: `${cause}: ${subjectName(subject)}` },
    { kind: 'paragraph', text: timeless ? summary : withPeriod(summary, finding) },
    rows.length > 0 && { kind: 'facts', rows },
    knownBug && { kind: 'labelled', label: 'Known bug', text: `${knownBugSentence(knownBug)} ${knownBug.url}` },
    { kind: 'labelled', label: 'What to do', text: '' },
    ...advice.flatMap(stepBlocks),
  ];
  return blocks.filter((block) => typeof block === 'object');
}

function causeBlocks(findings: [Finding, ...Finding[]], outcome: Outcome): Block[] {
  const told = findings.slice(0, TOLD_IN_FULL).flatMap((finding) => findingBlocks(finding, outcome));
  const rest = findings.slice(TOLD_IN_FULL);
  if (rest.length === 0) return told;
  const items = rest
    .slice(0, LISTED)
    .map(
      ({ subject, culprit, until }) =>
        subjectName(subject) +
        (culprit ? `: ${culprit}` : '') +
        (until === undefined ? '' : `, cleared at ${formatTime(until)}`),
    );
  if (rest.length > LISTED) items.push(`and ${formatCount(rest.length - LISTED)} more`);
  return [
    ...told,
    {
      kind: 'heading',
      text: `${findings[0].cause}: ${formatCount(rest.length)} more (--output json has each in full)`,
    },
    { kind: 'list', items },
  ];
}

/** The Go runtime's own frames top every stack and say nothing about it. */
function stackLines({ goroutines, functions, waitMinutes }: StackGroup): string[] {
  const telling = functions.filter((name) => !/^(?:runtime|internal\/poll)\./.test(name));
  const frames = telling.length > 0 ? telling : functions;
  const shown =
    frames.length > FRAMES_SHOWN ? [...frames.slice(0, FRAMES_SHOWN - 2), '…', ...frames.slice(-1)] : frames;
  const wait = waitMinutes === undefined ? '' : `, blocked for up to ${formatDuration(60 * waitMinutes)}`;
  return [
    plural(goroutines, 'goroutine') + wait,
    ...shown.map((name) => `  ${name.replace(/^.*\/vendor\//, '')}`),
  ];
}

/** A line for each reason and each set of causes that it leaves unjudged, however many subjects share it. */
function unknownItems(unknown: Unknown[], told: string[], timeless: boolean): string[] {
  // Details differ by name and number from node to node; one of each kind is enough.
  const kindOf = ({ reason, detail }: Unknown): string =>
    reason === 'no-signal' ? detail.replace(/\d+/g, '') : reason;
  return groupBy(unknown, kindOf).map((group) => {
    const { reason, detail } = group[0];
    const causes = [...new Set(group.map(({ cause }) => cause))].join(', ');
    const subjects = [...new Set(group.map(({ subject }) => subjectName(subject)))];
    const varies = group.some((each) => each.detail !== detail);
    const growth = timeless
      ? 'One moment cannot show growth. "kubeleak check --duration", "record" and "serve" watch over time.'
      : `There is too little history yet. ${varies ? `For ${group[0].cause}: ` : ''}${detail}`;
    const other = group.some((each) => told.includes(each.detail))
      ? 'See above.'
      : (varies ? 'For example: ' : '') + detail;
    const why = reason === 'warming-up' ? growth : other;
    return `${causes} on ${someOf(subjects, NAMED)} [${reason}]. ${why}`;
  });
}

function title({ report: { findings }, sources, unread }: Outcome): string {
  const counts = groupBy(findings, ({ cause }) => cause).map(
    (group) => (group.length > 1 ? `${group.length} ` : '') + group[0].cause,
  );
  const where = someOf(sources, NAMED);
  if (findings.length > 0) return `${plural(findings.length, 'finding')} in ${where}: ${counts.join(', ')}.`;
  if (unread.length === 0) return `No finding in ${where}.`;
  return `No finding in ${where}. That is no all-clear: ${plural(unread.length, 'source')} could not be read.`;
}

export function outline(outcome: Outcome): Block[] {
  const { report, unread, goroutineDumps, timeless = false } = outcome;
  const blocks: Block[] = [{ kind: 'title', text: title(outcome) }];
  for (const group of groupBy(report.findings, ({ cause }) => cause))
    blocks.push(...causeBlocks(group, outcome));
  for (const { name, goroutines, stacks } of goroutineDumps) {
    blocks.push(
      {
        kind: 'heading',
        text: `Commonest stacks in ${name} (${plural(goroutines, 'goroutine')}, ${plural(stacks.length, 'stack')})`,
      },
      { kind: 'code', language: 'text', lines: stacks.slice(0, STACKS_SHOWN).flatMap(stackLines) },
    );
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
    blocks.push({ kind: 'heading', text: 'Never read' }, { kind: 'list', items });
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
