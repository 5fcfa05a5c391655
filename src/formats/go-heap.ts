// Go's default page gives neither its live heap nor what its runtime holds, but enough to work them out.
import type { Vitals } from '../model/census.js';

const GOALS = ['go_memstats_next_gc_bytes', 'go_memory_gc_goal_bytes', 'go_memory_gc_goal'];
const IN_USE = [
  'go_memstats_heap_inuse_bytes',
  'go_memstats_heap_alloc_bytes',
  'process_runtime_go_mem_heap_inuse_bytes',
];
const TAKEN = 'go_memstats_sys_bytes';
const RELEASED = 'go_memstats_heap_released_bytes';

export const GO_HEAP_METRICS = [...GOALS, ...IN_USE, TAKEN, RELEASED];

/** Go gives the largest integer for a `GOMEMLIMIT` that is not set, and for `GOGC=off`. */
export const NO_LIMIT = 2 ** 50;

type Gauges = (metric: string) => number | undefined;

export function goLiveHeap(
  gauges: Gauges,
  { gcPercent = 100, heapLimitBytes = Infinity }: Vitals,
): number | undefined {
  const goal = GOALS.map(gauges).find(Boolean) ?? 0;
  // Garbage then piles up until the limit, and nothing on the page tells it from what is live.
  if (gcPercent >= NO_LIMIT || goal >= NO_LIMIT) return undefined;
  // Near the limit the goal stops following the live heap. Collections are frequent there, so the floor shows it.
  if (goal > 0 && goal < heapLimitBytes / 2) return goal / (1 + gcPercent / 100);
  return IN_USE.map(gauges).find(Boolean);
}

export function goMapped(gauges: Gauges): number {
  return (gauges(TAKEN) ?? NaN) - (gauges(RELEASED) ?? NaN);
}
