// The kernel's counters of memory, by the names that it gives them, sorted into kinds.
import type { Breakdown } from '../../model/breakdown.js';

/** In bytes, by name. */
export type Counters = Map<string, number>;

function sumOf(counters: Counters, ...names: string[]): number | undefined {
  const known = names.flatMap((name) => counters.get(name) ?? []);
  return known.length > 0 ? known.reduce((sum, bytes) => sum + bytes) : undefined;
}

function less(bytes: number | undefined, part = 0): number | undefined {
  return bytes === undefined ? undefined : Math.max(0, bytes - part);
}

/** From the names of `memory.stat`, of cgroup v2 or v1. */
export function cgroupKinds(counters: Counters): Breakdown['kinds'] {
  // On v1, a `total_` counter includes the cgroups below.
  const first = (...names: string[]): number | undefined =>
    names
      .map((name) => counters.get(`total_${name}`) ?? counters.get(name))
      .find((bytes) => bytes !== undefined);
  const tmpfs = first('shmem');
  const slab = first('slab') ?? sumOf(counters, 'slab_reclaimable', 'slab_unreclaimable');
  const kernel =
    less(first('kernel', 'kmem'), slab) ?? sumOf(counters, 'kernel_stack', 'pagetables', 'percpu');
  const sockets = first('sock');
  return {
    anonymous: first('anon', 'rss'),
    cache: less(first('file', 'cache'), tmpfs),
    tmpfs,
    slab,
    kernel: sockets === undefined ? kernel : sockets + (kernel ?? 0),
  };
}

/** From the `Mem-Info` of an OOM report. Slab that the kernel could still free counts as cache. */
export function memInfoKinds(counters: Counters): Breakdown['kinds'] {
  const tmpfs = counters.get('shmem');
  return {
    anonymous: less(sumOf(counters, 'active_anon', 'inactive_anon'), tmpfs),
    cache: sumOf(counters, 'active_file', 'inactive_file', 'slab_reclaimable'),
    tmpfs,
    slab: counters.get('slab_unreclaimable'),
    kernel: counters.get('pagetables'),
  };
}

/** From `/proc/meminfo`. Slab that the kernel can free counts as cache, as it does in `free`. */
export function procMeminfoKinds(counters: Counters): Breakdown['kinds'] {
  const tmpfs = counters.get('Shmem');
  const kinds = {
    anonymous: counters.get('AnonPages'),
    cache: less(sumOf(counters, 'Cached', 'Buffers', 'SReclaimable'), tmpfs),
    tmpfs,
    slab: counters.get('SUnreclaim'),
    kernel: sumOf(counters, 'KernelStack', 'PageTables', 'SecPageTables', 'Percpu', 'Zswap'),
  };
  // What is left over means something only if no line was left out.
  const isWhole = ['MemTotal', 'MemFree', 'Cached', 'AnonPages', 'SUnreclaim', 'Hugepagesize'].every((name) =>
    counters.has(name),
  );
  if (!isWhole) return kinds;
  const hugePages =
    counters.get('Hugetlb') ?? (counters.get('HugePages_Total') ?? 0) * (counters.get('Hugepagesize') ?? 0);
  const listed = Object.values(kinds).reduce<number>((sum, bytes = 0) => sum + bytes, hugePages);
  return {
    ...kinds,
    unlisted: less(counters.get('MemTotal'), listed + (sumOf(counters, 'MemFree', 'SwapCached') ?? 0)),
  };
}
