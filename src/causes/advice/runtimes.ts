// How to look inside a process that is not written in Go.
import type { Step } from '../../model/guide.js';
import { beside } from './process.js';

export const INSPECT_HEAP: Step[] = [
  {
    text: 'Count the live objects by class now and in an hour. The class that gains most is what the process keeps. Each count pauses it for a full collection.',
    runtimes: ['jvm'],
    command: (names) => beside(names, (pid) => `jcmd ${pid} GC.class_histogram | head -25`),
  },
  {
    text: "Run it with `--heapsnapshot-signal=SIGUSR2`, take two snapshots some time apart, and compare them in Chrome's DevTools. A snapshot pauses the process and may double its memory.",
    runtimes: ['node'],
  },
  {
    text: 'Count the live objects by type now and in an hour. The type that gains most is what the process keeps.',
    runtimes: ['dotnet'],
    command: (names) => beside(names, (pid) => `dotnet-gcdump report --process-id ${pid} | head -25`),
  },
];

export const INSPECT_THREADS: Step[] = [
  {
    text: 'Count the threads by name. The commonest is the pool that is made again and again and never shut down.',
    runtimes: ['jvm', 'dotnet'],
    command: (names) =>
      beside(names, (pid) => `cat /proc/${pid}/task/*/comm | tr -d 0-9 | sort | uniq -c | sort -rn | head`),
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
  {
    text: "Python's page says nothing of its heap. Compare two `tracemalloc` snapshots to see which line keeps objects. Growth that they do not show is in a C extension.",
    runtimes: ['python'],
  },
];
