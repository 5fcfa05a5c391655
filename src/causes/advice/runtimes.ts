// How to look inside a process that is not written in Go, and outside any runtime's heap.
import type { Step } from '../../model/guide.js';
import { DUMP_HEAP, DUMP_THREADS, inEveryRunbook, TRACE_PYTHON } from './dumps.js';
import { beside } from './process.js';
import { COMMONEST } from './shell.js';

export const INSPECT_HEAP: Step[] = inEveryRunbook([
  ...DUMP_HEAP,
  TRACE_PYTHON,
  {
    text: 'Count the live objects by type now and in an hour. The type that gains most is what the process keeps.',
    runtimes: ['dotnet'],
    command: (names) => beside(names, (pid) => `dotnet-gcdump report --process-id ${pid} | head -25`),
  },
  {
    text: 'See whether its connections, clusters or statistics grow with it, on `/stats` of its admin port. If none does, compare two heap profiles from `/heap_dump` with `pprof`.',
    runtimes: ['envoy'],
  },
]);

export const INSPECT_THREADS: Step[] = [
  ...inEveryRunbook([DUMP_THREADS]),
  {
    text: 'Count the threads by name. The commonest is the pool that is made again and again and never shut down.',
    runtimes: ['dotnet'],
    command: (names) => beside(names, (pid) => `cat /proc/${pid}/task/*/comm | tr -d 0-9 | ${COMMONEST}`),
  },
];

export const INSPECT_NATIVE: Step[] = [
  {
    text: 'Run it with `-XX:NativeMemoryTracking=summary`, and see which part grows. Growth that shows in none is in a native library, or in malloc.',
    runtimes: ['jvm'],
    command: (names) => beside(names, (pid) => `jcmd ${pid} VM.native_memory summary`),
  },
  {
    text: 'Look for Buffers that are kept, and at native add-ons.',
    runtimes: ['node'],
  },
  TRACE_PYTHON,
];

export const TEST_ALLOCATOR: Step = {
  text: "For growth outside the heap, rule out the C allocator. glibc keeps freed memory in up to 8 arenas for each core of the node, so a program with many threads can grow for days with no leak. Run one replica with `MALLOC_ARENA_MAX=2`, or with jemalloc in `LD_PRELOAD`. If it still grows, native code leaks, and jemalloc's profiler (`MALLOC_CONF=prof:true`) shows which.",
  kinds: ['process'],
};
