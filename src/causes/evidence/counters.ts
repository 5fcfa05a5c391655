// What saved copies of memory.stat or /proc/meminfo show. They have no times, so they give no rate.
import { type Breakdown, kindsBySize, MEMORY_KINDS, type BreakdownKind } from '../../model/breakdown.js';
import type { SavedBreakdowns } from '../../model/snapshot.js';
import { formatBytes } from '../../text/format.js';
import { bytes, type Sentences, text } from '../wording.js';

/** When a kind of memory is a finding. */
export interface KindRule {
  kind: BreakdownKind;
  /** In one reading: from this size and this share of the whole. Without it, size alone proves nothing. */
  size?: { minBytes: number; minShare: number };
  /** Between two: from this growth, which must also be this share of the earlier size. */
  growth: { minBytes: number; minShare: number };
}

export interface CounterFacts {
  suspectKind: BreakdownKind;
  kindName: string;
  kindBytes: number;
  /** Given if it grew. */
  earlierKindBytes?: number;
  wholeBytes: number;
}

export const COUNTER_FIELDS = {
  kindName: text('kind of memory'),
  earlierKindBytes: bytes('in the earlier reading'),
  kindBytes: bytes('held'),
};

/** A node's memory, or what a cgroup holds besides its page cache. */
function wholeOf({ kinds, totalBytes }: Breakdown, of: SavedBreakdowns['of']): number {
  const held = kindsBySize({ kinds }).reduce(
    (sum, { kind, bytes }) => sum + (kind === 'cache' ? 0 : bytes),
    0,
  );
  return of === 'node' ? (totalBytes ?? Infinity) : kinds.anonymous === undefined ? Infinity : held;
}

/** The kind that grew most beyond its rule, or else the largest beyond its rule. */
export function counterFacts(
  { of, earlier, latest }: SavedBreakdowns,
  rules: KindRule[],
): CounterFacts | undefined {
  const wholeBytes = wholeOf(latest, of);
  const suspects = rules.flatMap(({ kind, size, growth }) => {
    const [before = NaN, kindBytes = NaN] = [earlier?.kinds[kind], latest.kinds[kind]];
    const grew = kindBytes - before >= Math.max(growth.minBytes, growth.minShare * before);
    const isLarge = size !== undefined && kindBytes >= Math.max(size.minBytes, size.minShare * wholeBytes);
    const facts = {
      suspectKind: kind,
      kindName: MEMORY_KINDS[kind],
      kindBytes,
      wholeBytes,
      earlierKindBytes: grew ? before : undefined,
    };
    return grew || isLarge ? facts : [];
  });
  const gain = ({ kindBytes, earlierKindBytes = kindBytes }: CounterFacts): number =>
    kindBytes - earlierKindBytes;
  return suspects.sort((a, b) => gain(b) - gain(a) || b.kindBytes - a.kindBytes)[0];
}

export function counterSentences(
  { kindName = '', kindBytes = 0, earlierKindBytes, wholeBytes = 0 }: Partial<CounterFacts>,
  owner: 'node' | 'container',
): Sentences {
  if (earlierKindBytes !== undefined)
    return [
      `Between the two readings, the ${owner}'s ${kindName} grew from ${formatBytes(earlierKindBytes)} to ${formatBytes(kindBytes)}.`,
    ];
  return [
    `Of the ${owner}'s ${formatBytes(wholeBytes)}${owner === 'node' ? '' : ' besides page cache'}, ${formatBytes(kindBytes)} is ${kindName}, far more than is usual.`,
    'That does not show whether it still grows: a reading some hours later does.',
  ];
}
