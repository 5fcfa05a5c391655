import type { Finding } from '../model/report.js';
import { formatCount, formatTime } from '../text/format.js';
import type { Advice } from './advice.js';
import type { Block } from './blocks.js';
import { entryName, replicasSentence, type Entry } from './entries.js';
import { knownBugSentence, outlookOf, wordFinding } from './finding.js';
import { tableLines, tablesOfFinding } from './profile-tables.js';

// One cause on a thousand nodes is one story: a few tell it in full, some more get a line, the rest a count.
const TOLD_IN_FULL = 3;
const LISTED = 20;

/** In the order given. `timeless` is for saved files, which cannot say when a finding began. */
export function findingBlocks(entries: Entry[], now: number, timeless = false): Block[] {
  const blocks: Block[] = [];
  const seen = new Map<string, number>();
  let list: string[] | undefined;
  for (const entry of entries) {
    const [{ cause }] = entry;
    const before = seen.get(cause) ?? 0;
    seen.set(cause, before + 1);
    if (before < TOLD_IN_FULL) {
      blocks.push(...inFull(entry, now, timeless));
      list = undefined;
    } else if (before < TOLD_IN_FULL + LISTED) {
      if (!list)
        blocks.push(
          { kind: 'heading', text: 'More of the same (--output json has each in full)' },
          { kind: 'list', items: (list = []) },
        );
      list.push(inBrief(entry, now));
    }
  }
  for (const [cause, count] of seen) {
    const rest = count - TOLD_IN_FULL - LISTED;
    if (rest > 0) blocks.push({ kind: 'paragraph', text: `And ${formatCount(rest)} more of ${cause}.` });
  }
  return blocks;
}

function inBrief(entry: Entry, now: number): string {
  const [finding] = entry;
  const { cause, culprit, until } = finding;
  const end = until === undefined ? outlookOf(finding, now) : `cleared at ${formatTime(until)}`;
  return [`${cause}: ${entryName(entry)}`, culprit, end].filter(Boolean).join(', ');
}

function inFull(entry: Entry, now: number, timeless: boolean): Block[] {
  const [finding] = entry;
  const { cause, knownBug } = finding;
  const { summary, evidence, advice } = wordFinding(finding, now);
  const replicas = replicasSentence(entry);
  const rows = evidence.flatMap(({ label, shown }) =>
    shown.map((line, at): [string, string] => [at === 0 ? label : '', line]),
  );
  const blocks: (Block | false | undefined)[] = [
    { kind: 'heading', text: `${cause}: ${entryName(entry)}` },
    { kind: 'paragraph', text: timeless ? summary : withPeriod(summary, finding) },
    replicas !== undefined && { kind: 'paragraph', text: replicas },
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
    advice.length > 0 && { kind: 'labelled', label: 'What to do', text: '' },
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
