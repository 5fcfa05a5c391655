// The words for what profiles say of a finding.
import { bytes, count, duration, text, type Sentences } from '../causes/wording.js';
import type { ProfileFacts, Suspect } from '../model/profile.js';
import type { Finding } from '../model/report.js';
import { shortName } from '../profiles/names.js';
import { formatFigure, WHO_ALLOCATED } from '../profiles/words.js';
import { formatBytes, formatCount, formatDuration, listOf } from '../text/format.js';
import { evidenceOf, type Part } from './evidence.js';

const code = (name: string): string => `\`${shortName(name).replaceAll('`', '')}\``;

function growth(facts: ProfileFacts, earlierTotal: number, top: Suspect): Sentences {
  const { kind, total, seconds, matching, signature } = facts;
  const figure = (value: number): string => formatFigure(value, top.unit);
  const callers = top.from.length > 0 ? `, reached from ${listOf(top.from.map(code))}` : '';
  const which = `${figure(matching)} of the ${kind === 'heap' ? 'growth' : 'new ones'}`;
  return [
    `Between two profiles${seconds === undefined ? '' : ` ${formatDuration(seconds)} apart`},`,
    `${kind === 'heap' ? 'the heap' : 'goroutines'} went from ${figure(earlierTotal)} to ${figure(total)}:`,
    `${figure(top.flat)} more in ${code(top.name)}${callers}.`,
    signature && `${matching !== top.flat ? which : kind === 'heap' ? 'That' : 'They'} ${signature.says}.`,
  ];
}

function pile({ kind, total, matching, signature }: ProfileFacts, top: Suspect): Sentences {
  if (kind === 'heap') {
    const says = signature?.says ?? `was allocated in ${code(top.name)}`;
    return [`In a profile, ${formatBytes(matching)} of the heap's ${formatBytes(total)} ${says}.`];
  }
  return [
    `${formatCount(matching)} of ${formatCount(total)} goroutines ${signature?.says ?? `are in ${code(top.name)}`}.`,
  ];
}

const FIELDS = {
  goroutine: {
    goroutines: count('goroutines'),
    earlierGoroutines: count('goroutines before'),
    matchingGoroutines: count('matching goroutines'),
  },
  heap: {
    heapBytes: bytes('heap in use'),
    earlierHeapBytes: bytes('heap before'),
    matchingBytes: bytes('matching heap'),
  },
};

export function profiled({
  profiled: facts,
  functions,
  overruled,
  profileRefusal,
  facts: own,
}: Finding): Part | undefined {
  const refusal = profileRefusal !== undefined && `Its last profile could not be taken. ${profileRefusal}`;
  const top = functions?.[0];
  if (!facts || !top) return refusal ? { summary: [refusal], evidence: [] } : undefined;
  const { kind, total, earlierTotal, matching, longestWaitSeconds, signature } = facts;
  const figures = Object.fromEntries(
    Object.keys(FIELDS[kind]).map((key, at) => [key, [total, earlierTotal, matching][at]]),
  );
  // The heap's figures lead, and would leave a goroutine leak unexplained.
  const piled =
    kind === 'heap' && earlierTotal !== undefined && functions.find(({ unit }) => unit !== 'bytes');
  const fields = {
    // A cause's own facts have the totals already, by the metrics.
    ...(own === undefined && FIELDS[kind]),
    longestWaitSeconds: duration('longest wait'),
    function: text('function'),
  };
  return {
    summary: [
      ...(earlierTotal === undefined ? pile(facts, top) : growth(facts, earlierTotal, top)),
      piled && `Goroutines pile up too: ${formatCount(piled.flat)} more in ${code(piled.name)}.`,
      longestWaitSeconds !== undefined && `The oldest has waited ${formatDuration(longestWaitSeconds)}.`,
      overruled !== undefined && `By its metrics alone it had looked like ${overruled}.`,
      refusal,
    ],
    evidence: evidenceOf(fields, {
      ...figures,
      longestWaitSeconds,
      function: earlierTotal === undefined ? (signature?.function ?? top.name) : top.name,
    }),
  };
}

/** What a reader of a finding's functions must know. */
export function functionsCaveat({ functions = [] }: Finding): string {
  return functions.some(({ unit }) => unit === 'bytes') ? WHO_ALLOCATED : '';
}
