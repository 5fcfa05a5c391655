const GOAL = 'go_memstats_next_gc_bytes';
const GOGC = 'go_gc_gogc_percent';
const IN_USE = 'go_memstats_heap_inuse_bytes';
const ALLOCATED = 'go_memstats_heap_alloc_bytes';

export const GO_HEAP_METRICS = [GOAL, GOGC, IN_USE, ALLOCATED];

/** Go gives the largest integer for a `GOMEMLIMIT` that is not set, and for `GOGC=off`. */
export const NO_LIMIT = 2 ** 50;

/** The live heap of a Go program whose page, as by default, does not give it. */
export function goHeap(gauges: Map<string, number | undefined>, memoryLimit = Infinity): number | undefined {
  const [goal = 0, gogc = 100] = [gauges.get(GOAL), gauges.get(GOGC)];
  // Garbage then piles up until the limit, and nothing on the page tells it from what is live.
  if (gogc >= NO_LIMIT || goal >= NO_LIMIT) return undefined;
  // Near the limit the goal stops following the live heap. Collections are frequent there, so the floor shows it.
  if (goal > 0 && goal < memoryLimit / 2) return goal / (1 + gogc / 100);
  return [gauges.get(IN_USE), gauges.get(ALLOCATED)].find(Boolean);
}
