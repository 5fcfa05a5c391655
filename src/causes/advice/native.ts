// Memory outside a runtime's heap: native code's, or the C allocator's.
import type { Step } from '../../model/guide.js';

export const TEST_ALLOCATOR: Step = {
  text: "For growth outside the heap, rule out the C allocator. glibc keeps freed memory in up to 8 arenas for each core of the node, so a program with many threads can grow for days with no leak. Run one replica with `MALLOC_ARENA_MAX=2`, or with jemalloc in `LD_PRELOAD`. If it still grows, native code leaks, and jemalloc's profiler (`MALLOC_CONF=prof:true`) shows which.",
  kinds: ['process'],
};
