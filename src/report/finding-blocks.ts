import type { Outcome } from '../model/outcome.js';
import type { Finding } from '../model/report.js';
import { formatCount, formatTime } from '../text/format.js';
import type { Advice } from './advice.js';
import type { Block, Row } from './blocks.js';
import { entryName, replicasSentence, type Entry } from './entries.js';
import { adviceTitle, knownBugSentence, outlookOf, wordFinding } from './finding.js';
import { findingPictures } from './pictures.js';
import { stateOf } from './state.js';
import { subjectName } from './subject.js';
import { tableLines, tablesOfFinding } from './profile-tables.js';

/** How much a layout has room for. */
export interface Room {
  /** One cause on a thousand nodes is one story: a few tell it in full, and the rest get a line. */
  toldPerCause: number;
  told: number;
  /** Lines in the table, for each cause. */
  listed: number;
}

export const TEXT_ROOM: Room = { toldPerCause: 3, told: Infinity, listed: 20 };
/** From this many, findings start with a table. */
const MANY = 3;

/** The first `max` of each cause, in the order given. */
function firstOfEachCause(entries: Entry[], max: number): Entry[] {
  const seen = new Map<string, number>();
  return entries.filter(([{ cause }]) => {
    const before = seen.get(cause) ?? 0;
    seen.set(cause, before + 1);
    return before < max;
  });
}

export function findingBlocks(entries: Entry[], outcome: Outcome, room: Room): Block[] {
  const { report, alerts } = outcome;
  const told = firstOfEachCause(entries, room.toldPerCause).slice(0, room.told);
  const idOf = (entry: Entry): string | undefined =>
    told.includes(entry) ? `finding-${told.indexOf(entry) + 1}` : undefined;
  const inFull = told.map((entry): Block => ({
    kind: 'finding',
    id: idOf(entry) ?? '',
    entry,
    title: `${entry[0].cause}: ${entryName(entry)}`,
    tone: stateOf(entry[0], report.time, alerts).tone,
    blocks: story(entry, outcome),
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
    told.length < entries.length &&
      `${formatCount(told.length)} are told in full below; \`--output json\` has every one.`,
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

function story(entry: Entry, { report: { time: now }, history, timeless }: Outcome): Block[] {
  const [finding] = entry;
  const picture = timeless ? undefined : findingPictures(finding, history).find(({ marks }) => !marks.hangs);
  const { knownBug } = finding;
  const { summary, evidence, advice } = wordFinding(finding, now);
  const replicas = replicasSentence(entry);
  const rows = evidence.flatMap(({ label, shown }) =>
    shown.map((line, at): [string, string] => [at === 0 ? label : '', line]),
  );
  const blocks: (Block | false | undefined)[] = [
    { kind: 'paragraph', text: timeless ? summary : withPeriod(summary, finding) },
    replicas !== undefined && { kind: 'paragraph', text: replicas },
    picture && { kind: 'chart', picture },
    rows.length > 0 && { kind: 'facts', rows },
    ...tablesOfFinding(finding).flatMap((table): Block[] => [
      { kind: 'labelled', label: table.title, text: table.caveat },
      { kind: 'code', language: 'text', lines: tableLines(table) },
    ]),
    knownBug && {
      kind: 'labelled',
      label: 'Known bug',
      text: `${knownBugSentence(knownBug)} ${knownBug.url}`,
    },
    advice.length > 0 && { kind: 'labelled', label: adviceTitle(finding), text: '' },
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

function stepBlocks({ text, commands, snippet }: Advice, index: number): Block[] {
  const code = (language: string, lines: string): Block => ({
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
