// What the kernel's own figures say held the memory, as facts and in words.
import {
  type Breakdown,
  type Holder,
  kindsBySize,
  MEMORY_KINDS,
  type BreakdownKind,
} from '../../model/breakdown.js';
import { formatBytes, formatCount, listOf } from '../../text/format.js';
import { bytes, count, rows, type Sentences, text } from '../wording.js';

/** With this share of the whole, a process or a slab cache is worth naming. */
const NOTABLE_SHARE = 0.05;
/** With this share, a program is the culprit. */
const CULPRIT_SHARE = 0.3;
const MAX_NAMED = 3;

export interface HolderFacts {
  /** The limit of the cgroup, or the memory of the node. */
  totalBytes?: number;
  memoryKinds?: Holder[];
  /** Set where most of it is not anonymous, so that no heap profile would show it. */
  mainKind?: BreakdownKind;
  processes?: Holder[];
  slabCaches?: Holder[];
}

export const HOLDER_FIELDS = {
  memoryKinds: rows('kinds of memory', { name: text('kind'), bytes: bytes('held') }),
  processes: rows('largest processes', {
    name: text('name'),
    count: count('processes'),
    bytes: bytes('resident'),
  }),
  slabCaches: rows('largest slab caches', { name: text('name'), bytes: bytes('held') }),
};

const sumOf = (parts: { bytes: number }[]): number => parts.reduce((sum, part) => sum + part.bytes, 0);

/** The largest kind, if anonymous memory is known to be under half of what ran out. */
export function mainKindOf(breakdown: Breakdown | undefined): BreakdownKind | undefined {
  if (breakdown?.kinds.anonymous === undefined) return undefined;
  const kinds = kindsBySize(breakdown);
  const [largest] = kinds;
  // What the counters leave unexplained is no evidence for any of them.
  const whole = Math.max(sumOf(kinds), breakdown.totalBytes ?? 0);
  return largest && largest.kind !== 'anonymous' && largest.bytes > 0.4 * whole ? largest.kind : undefined;
}

export function holderFacts(breakdown: Breakdown | undefined): HolderFacts {
  if (!breakdown) return {};
  const kinds = kindsBySize(breakdown);
  const { totalBytes = sumOf(kinds) || undefined, processes, slabCaches } = breakdown;
  const notable = <Part extends { bytes: number }>(parts: Part[] = []): Part[] | undefined => {
    const large = parts.filter((part) => part.bytes >= NOTABLE_SHARE * (totalBytes ?? sumOf(parts)));
    return large.length > 0 ? large : undefined;
  };
  return {
    totalBytes,
    memoryKinds: notable(kinds)?.map(({ kind, bytes }) => ({ name: MEMORY_KINDS[kind], bytes })),
    mainKind: mainKindOf(breakdown),
    processes: notable(processes),
    slabCaches: notable(slabCaches),
  };
}

/** The kind of memory, or else the program, that held much of it. */
export function mainHolder({
  mainKind,
  processes: [first] = [],
  totalBytes = 0,
}: HolderFacts): string | undefined {
  if (mainKind) return MEMORY_KINDS[mainKind];
  return first && first.bytes >= CULPRIT_SHARE * totalBytes ? first.name : undefined;
}

function heldBy({ name, count = 1, bytes }: Holder): string {
  return `${count > 1 ? `${formatCount(count)} processes of ` : ''}\`${name.replaceAll('`', "'")}\` held ${formatBytes(bytes)}`;
}

/** Nothing if the report had no figures. */
export function holderSentences({
  totalBytes,
  memoryKinds = [],
  mainKind,
  processes = [],
  slabCaches = [],
}: HolderFacts): Sentences {
  const lead = `By the kernel's report, ${totalBytes === undefined ? '' : `of ${formatBytes(totalBytes)}, `}`;
  const [largest] = memoryKinds;
  if (!mainKind || !largest)
    return [processes.length > 0 && `${lead}${listOf(processes.slice(0, MAX_NAMED).map(heldBy))}.`];
  return [
    `${lead}${formatBytes(largest.bytes)} was ${largest.name}, which no heap profile shows.`,
    mainKind === 'slab' && slabCaches[0] && `Of the slab caches, ${heldBy(slabCaches[0])}.`,
  ];
}
