/** The processes of one name, or one of the kernel's slab caches. */
export interface Holder {
  name: string;
  bytes: number;
  /** How many processes have the name. */
  count?: number;
}

/** The kinds of memory that the kernel tells apart. They do not overlap. */
export const MEMORY_KINDS = {
  anonymous: 'anonymous memory',
  cache: 'page cache',
  tmpfs: 'tmpfs or shared memory',
  slab: 'kernel memory (slab)',
  /** Page tables, stacks and socket buffers. On cgroup v1 it includes slab. */
  kernel: 'other kernel memory',
  /** Of a node: in use, and in none of the kernel's counters. Drivers and balloons take memory in this way. */
  unlisted: 'memory that the kernel does not list',
} as const;

export type BreakdownKind = keyof typeof MEMORY_KINDS;

export const COUNTER_FILES = { cgroup: 'memory.stat', node: '/proc/meminfo' } as const;

/** The readings of one of those in a file, the oldest first. */
export interface Breakdowns {
  of: keyof typeof COUNTER_FILES;
  moments: Breakdown[];
}

/** What held the memory of a cgroup or a node at one moment. */
export interface Breakdown {
  /** The cgroup's limit, or the node's memory. */
  totalBytes?: number;
  /** A cgroup's running count, which puts its readings in order. */
  pageFaults?: number;
  /** In bytes. A kind that is missing is unknown. */
  kinds: Partial<Record<BreakdownKind, number>>;
  /** The largest first. */
  processes?: Holder[];
  /** The largest first. */
  slabCaches?: Holder[];
}

/** The kinds that hold anything, the largest first. */
export function kindsBySize({ kinds }: Pick<Breakdown, 'kinds'>): { kind: BreakdownKind; bytes: number }[] {
  return (Object.keys(MEMORY_KINDS) as BreakdownKind[])
    .map((kind) => ({ kind, bytes: kinds[kind] ?? 0 }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.bytes - a.bytes);
}
