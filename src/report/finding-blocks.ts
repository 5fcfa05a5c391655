import { groupBy } from '../model/collections.js';
import type { Outcome } from '../model/outcome.js';
import type { Finding } from '../model/report.js';
import { formatCount, formatTime } from '../text/format.js';
import type { Advice } from './advice.js';
import type { Block, Row, TextBlock } from './blocks.js';
import { type Entry, entryName, replicasSentence } from './entries.js';
import { outlookOf, wordFinding } from './finding.js';
import { findingPictures } from './pictures.js';
import { tableLines, tablesOfFinding } from './profile-tables.js';
import { stateOf } from './state.js';
import { subjectName } from './subject.js';

/** How much a layout has room for. */
export interface Room {
  /** One cause on a thousand nodes is one fault: a few findings are shown in full, and the rest get a line. */
  shownPerCause: number;
  shown: number;
  /** Lines in the table, for each cause. */
  listed: number;
}

export const TEXT_ROOM: Room = { shownPerCause: 3, shown: Infinity, listed: 20 };
/** From this many, findings start with a table. */
const MANY = 3;

/** The first `max` of each cause, in the order given. */
function firstOfEachCause(entries: Entry[], max: number): Entry[] {
  const groups = [...groupBy(entries, ([{ cause }]) => cause).values()];
  const first = new Set(groups.flatMap((group) => group.slice(0, max)));
  return entries.filter((entry) => first.has(entry));
}

export function findingBlocks(entries: Entry[], outcome: Outcome, room: Room): Block[] {
  const { report, alerts } = outcome;
  const shown = firstOfEachCause(entries, room.shownPerCause).slice(0, room.shown);
  const idOf = (entry: Entry): string | undefined =>
    shown.includes(entry) ? `finding-${shown.indexOf(entry) + 1}` : undefined;
  const inFull = shown.map((entry): Block => ({
    kind: 'finding',
    id: idOf(entry) ?? '',
    entry,
    title: `${entry[0].cause}: ${entryName(entry)}`,
    tone: stateOf(entry[0], report.time, alerts).tone,
    blocks: cardBlocks(entry, outcome),
  }));
  if (entries.length < MANY) return inFull;

  const rows = firstOfEachCause(entries, room.listed).map((entry): Row => {
    const [finding] = entry;
    const { tone, text } = stateOf(finding, report.time, alerts);
    const outlook = finding.until === undefined ? outlookOf(finding, report.time) : formatTime(finding.until);
    return { tone, link: idOf(entry), cells: [text, finding.cause, shortName(entry), outlook ?? ''] };
  });
  const notes = [
    rows.length < entries.length &&
      `And ${formatCount(entries.length - rows.length)} more of the same causes.`,
    shown.length < entries.length &&
      `${formatCount(shown.length)} are shown in full below; \`--output json\` has every one.`,
  ].filter(Boolean);
  return [
    { kind: 'table', head: ['State', 'Cause', 'Subject', 'Outlook'], rows },
    ...(notes.length > 0 ? [{ kind: 'paragraph', text: notes.join(' ') } as const] : []),
    ...inFull,
  ];
}

/** For a line of a table, which has no room for a pod and its node. */
function shortName([{ subject }]: Entry): string {
  const { cluster, namespace, workload, container, component } = subject;
  if (workload !== undefined) return `${subjectName({ cluster, namespace, workload })} (${container ?? ''})`;
  return subjectName(component === 'kubelet' ? { ...subject, component: undefined } : subject);
}

function cardBlocks(entry: Entry, { report: { time: now }, history, timeless }: Outcome): TextBlock[] {
  const [finding] = entry;
  const picture = timeless ? undefined : findingPictures(finding, history).find(({ marks }) => !marks.hangs);
  const { summary, evidence, bug, adviceTitle, advice } = wordFinding(finding, now);
  const replicas = replicasSentence(entry);
  const rows = evidence.flatMap(({ label, shown }) =>
    shown.map((line, at): [string, string] => [at === 0 ? label : '', line]),
  );
  const blocks: (TextBlock | false | undefined)[] = [
    { kind: 'paragraph', text: timeless ? summary : withPeriod(summary, finding) },
    replicas !== undefined && { kind: 'paragraph', text: replicas },
    picture && { kind: 'chart', picture },
    rows.length > 0 && { kind: 'facts', rows },
    ...tablesOfFinding(finding).flatMap((table): TextBlock[] => [
      { kind: 'labelled', label: table.title, text: table.caveat },
      { kind: 'code', language: 'text', lines: tableLines(table) },
    ]),
    bug && { kind: 'labelled', label: 'Known bug', text: `${bug.text} ${bug.url}` },
    advice.length > 0 && { kind: 'labelled', label: adviceTitle, text: '' },
    ...advice.flatMap(stepBlocks),
  ];
  return blocks.filter((block) => typeof block === 'object');
}

function withPeriod(summary: string, { since, until }: Finding): string {
  const detected = `Detected at ${formatTime(since)}, and`;
  return until === undefined
    ? `${summary} ${detected} not cleared.`
    : `${detected} cleared at ${formatTime(until)}. At its height: ${summary}`;
}

function stepBlocks({ text, commands, snippet }: Advice, index: number): TextBlock[] {
  const code = (language: string, lines: string): TextBlock => ({
    kind: 'code',
    language,
    lines: lines.trimEnd().split('\n'),
  });
  return [
    {
      kind: 'step',
      number: index + 1,
      text: [text, ...commands.map(({ caption }) => `${caption}:`)].join(' '),
    },
    ...commands.map(({ run }) => code('sh', run)),
    ...(snippet ? [code('yaml', snippet.yaml)] : []),
  ];
}
