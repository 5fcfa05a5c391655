// The words for what profiles say of a finding.
import { bytes, count, duration, text, type Sentences } from '../causes/wording.js';
import { type ProfileFacts, type Suspect, unitOf } from '../model/profile.js';
import type { Finding } from '../model/report.js';
import { shortName } from '../profiles/names.js';
import { typesInStep } from '../profiles/objects/compare.js';
import { describeHolder, formatFigure, formatSource, formatType, taskName } from '../profiles/words.js';
import { formatBytes, formatCount, formatDuration, listOf } from '../text/format.js';
import { evidenceOf, type Part } from './evidence.js';

const quoted = (text: string): string => `\`${text.replaceAll('`', '')}\``;
const code = (name: string): string => quoted(shortName(name));

/** Such as: in `cache.Add` (/src/cache.go:40). */
function placeOf(top: Suspect, { runtime }: ProfileFacts): string {
  if (runtime === 'python') return `at ${quoted(top.name)}`;
  const source = formatSource(top);
  const waits = top.through === undefined ? '' : `, which wait in ${code(top.through)}`;
  const name = runtime === 'jvm' ? `named ${quoted(top.name)}${waits}` : `in ${code(top.name)}`;
  return source === undefined ? name : `${name} (${source.replace(/^.*\//, '')})`;
}

function between({ kind, runtime, total, earlierTotal = 0, seconds, types }: ProfileFacts): string {
  const figure = (value: number): string => formatFigure(value, unitOf(kind));
  const apart = seconds === undefined ? '' : ` ${formatDuration(seconds)} apart`;
  const what =
    kind === 'goroutine' ? `${taskName(runtime)}s` : runtime === 'python' ? 'the lines listed' : 'the heap';
  return `Between two ${types ? 'dumps' : 'profiles'}${apart}, ${what} went from ${figure(earlierTotal)} to ${figure(total)}:`;
}

function growth(facts: ProfileFacts, top: Suspect): Sentences {
  const { kind, matching, signature } = facts;
  const callers = top.from.length > 0 ? `, reached from ${listOf(top.from.map(code))}` : '';
  const which = `${formatFigure(matching, top.unit)} of the ${kind === 'heap' ? 'growth' : 'new ones'}`;
  return [
    between(facts),
    `${formatFigure(top.flat, top.unit)} more ${placeOf(top, facts)}${callers}.`,
    signature && `${matching !== top.flat ? which : kind === 'heap' ? 'That' : 'They'} ${signature.says}.`,
  ];
}

function inOneProfile(facts: ProfileFacts, top: Suspect): Sentences {
  const { kind, runtime, total, matching, signature } = facts;
  const says = signature?.says ?? `${kind === 'heap' ? 'was allocated' : 'are'} ${placeOf(top, facts)}`;
  return kind === 'heap'
    ? [`In a profile, ${formatBytes(matching)} of the heap's ${formatBytes(total)} ${says}.`]
    : [`${formatCount(matching)} of ${formatCount(total)} ${taskName(runtime)}s ${says}.`];
}

function inObjects(facts: ProfileFacts): Sentences {
  const { total, earlierTotal, holders: [holder] = [], types = [] } = facts;
  const isGrowth = earlierTotal !== undefined;
  const more = isGrowth ? ' more' : '';
  const opening = isGrowth ? between(facts) : `In a dump, the heap has ${formatBytes(total)}:`;
  if (holder)
    return [
      opening,
      `${formatBytes(holder.bytes)}${more} under ${quoted(holder.path)}, ${describeHolder(holder, isGrowth)}.`,
    ];
  const [own] = typesInStep(types.toSorted((a, b) => b.bytes - a.bytes));
  const heaviest = types.reduce((a, b) => (b.bytes > a.bytes ? b : a), { name: '', bytes: 0, objects: 0 });
  const bulk = `${formatBytes(heaviest.bytes)}${more} of ${quoted(formatType(heaviest.name))}`;
  const objects = own && `${formatCount(own.objects)}${more} objects of ${quoted(own.name)}`;
  return [
    opening,
    objects === undefined
      ? `${bulk}.`
      : own === heaviest
        ? `${objects}.`
        : `${objects}, in step with ${bulk}.`,
  ];
}

const FIELDS = {
  goroutine: {
    goroutines: count('goroutines'),
    earlierGoroutines: count('goroutines before'),
    matchingGoroutines: count('matching goroutines'),
  },
  thread: {
    threads: count('threads'),
    earlierThreads: count('threads before'),
    matchingThreads: count('matching threads'),
  },
  heap: {
    heapBytes: bytes('heap in use'),
    earlierHeapBytes: bytes('heap before'),
    matchingBytes: bytes('matching heap'),
  },
};

export function profiled(finding: Finding): Part | undefined {
  const { profiled: facts, functions = [], overruled, profileRefusal } = finding;
  const refusal = profileRefusal !== undefined && `Its last profile could not be taken. ${profileRefusal}`;
  const top = facts?.types ? undefined : functions[0];
  if (!facts || !(top ?? facts.types)) return refusal ? { summary: [refusal], evidence: [] } : undefined;
  const { kind, runtime, total, earlierTotal, matching, longestWaitSeconds, signature } = facts;
  const totals = FIELDS[kind === 'heap' ? kind : taskName(runtime)];
  const figures = Object.fromEntries(
    Object.keys(totals).map((key, at) => [key, [total, earlierTotal, matching][at]]),
  );
  // The heap's figures lead, and would leave a goroutine leak unexplained.
  const tasks =
    kind === 'heap' && earlierTotal !== undefined && functions.find(({ unit }) => unit !== 'bytes');
  const fields = {
    // A cause's own facts have the totals already, by the metrics.
    ...(finding.facts === undefined && totals),
    longestWaitSeconds: duration('longest wait'),
    function: text('function'),
  };
  return {
    summary: [
      ...(!top
        ? inObjects(facts)
        : earlierTotal === undefined
          ? inOneProfile(facts, top)
          : growth(facts, top)),
      tasks &&
        `${runtime === 'jvm' ? 'Threads' : 'Goroutines'} pile up too: ${formatCount(tasks.flat)} more ${placeOf(tasks, facts)}.`,
      longestWaitSeconds !== undefined && `The oldest has waited ${formatDuration(longestWaitSeconds)}.`,
      overruled !== undefined && `By its metrics alone it had looked like ${overruled}.`,
      refusal,
    ],
    evidence: evidenceOf(fields, {
      ...figures,
      longestWaitSeconds,
      function: earlierTotal === undefined ? (signature?.function ?? top?.name) : top?.name,
    }),
  };
}
