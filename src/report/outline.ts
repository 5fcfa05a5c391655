// What `check` has to say, in order and in words. The terminal and Markdown writers only lay it out.
import type { Finding, Json, Subject, Unknown } from '../model/report.js';
import type { StackGroup } from '../formats/goroutines.js';
import { formatBytes, formatCount, formatDuration, formatTime, plural } from '../text/format.js';
import type { Outcome } from '../cli/check/outcome.js';

export type Block =
  | { kind: 'title' | 'heading' | 'paragraph'; text: string }
  | { kind: 'labelled'; label: string; text: string }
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

export function someOf(names: string[], most: number): string {
  const rest = names.length > most + 1 ? names.length - most : 0;
  return rest > 0 ? `${names.slice(0, most).join(', ')} and ${formatCount(rest)} more` : names.join(', ');
}

function subjectName({ node, component, namespace, pod, container }: Subject): string {
  if (pod !== undefined)
    return `${namespace ?? ''}/${pod} (container ${container ?? ''}${node ? ` on ${node}` : ''})`;
  return node === undefined ? 'the cluster' : node + (component ? ` (${component})` : '');
}

/** Values are shown with their units, so `bytesPerSeries` reads as "memory per series". */
function words(key: string): string {
  return key
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/(?<=limit|memory|heap) bytes| seconds$/, '')
    .replace('bytes', 'memory')
    .replace(/^seconds/, 'time')
    .replace(/\bfds\b/, 'descriptors');
}

function factOf(key: string, value: Json): string {
  if (typeof value === 'number') {
    if (/bytes/i.test(key)) return formatBytes(value);
    return /^seconds|Seconds$/.test(key) ? formatDuration(value) : formatCount(value);
  }
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) {
    return value
      .map((item) => factOf(key, item))
      .join(value.some((item) => typeof item === 'object') ? '; ' : ', ');
  }
  return factsOf(value ?? {})
    .map((row) => row.join(' '))
    .join(', ');
}

function factsOf(evidence: Record<string, Json>): [string, string][] {
  return Object.entries(evidence)
    .map(([key, value]): [string, string] => [words(key), factOf(key, value)])
    .filter(([, value]) => value !== '');
}

function withPeriod({ summary, since, until }: Finding): string {
  const detected = `Detected at ${formatTime(since)}, and`;
  return until === undefined
    ? `${summary} ${detected} not cleared.`
    : `${detected} cleared at ${formatTime(until)}. At its height: ${summary}`;
}

function findingBlocks(finding: Finding, timeless: boolean): Block[] {
  const { cause, subject, summary, evidence, knownBug, remedy, commands, relabelRule } = finding;
  const blocks: (Block | false | undefined)[] = [
    { kind: 'heading', text: `${cause}: ${subjectName(subject)}` },
    { kind: 'paragraph', text: timeless ? summary : withPeriod(finding) },
    { kind: 'facts', rows: factsOf(evidence) },
    knownBug && {
      kind: 'labelled',
      label: 'Known bug',
      text: `${knownBug.title} (${knownBug.issue}), fixed in ${knownBug.fixedIn}. ${knownBug.url}`,
    },
    { kind: 'labelled', label: 'What to do', text: remedy },
    commands.length > 0 && { kind: 'code', language: 'sh', lines: commands },
    relabelRule !== undefined && {
      kind: 'labelled',
      label: 'Relabel rule',
      text: "for this target's metric_relabel_configs in Prometheus.",
    },
    relabelRule !== undefined && { kind: 'code', language: 'yaml', lines: relabelRule.trimEnd().split('\n') },
  ];
  return blocks.filter((block) => typeof block === 'object');
}

function causeBlocks(findings: [Finding, ...Finding[]], timeless: boolean): Block[] {
  const told = findings.slice(0, TOLD_IN_FULL).flatMap((finding) => findingBlocks(finding, timeless));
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
    blocks.push(...causeBlocks(group, timeless));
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
