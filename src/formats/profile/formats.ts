// The rows of the table of formats for the dumps of Node, the JVM, Python and .NET.
import type { Format } from '../format.js';

const NODE =
  'To take a heap snapshot, start Node with --heapsnapshot-signal=SIGUSR2 and send it that signal.';
const JVM = 'To take a heap dump: jcmd PID GC.heap_dump /tmp/heap.hprof';
const PYTHON = `for s in tracemalloc.take_snapshot().statistics('lineno'): print(s)`;

/** `readText` reads a file that may also be a log. */
export function dumpFormats(readText: Format['read']): Format[] {
  const readable: Omit<Format, 'command'>[] = [
    {
      name: 'a V8 heap snapshot',
      start: /^\{\s*"snapshot"\s*:\s*\{/,
      advice: NODE,
      read: async ({ chunks }) => [
        { profile: await (await import('./v8/snapshot.js')).readHeapSnapshot(chunks) },
      ],
    },
    {
      name: 'a V8 heap profile',
      start: /^\{\s*(?:"profile"\s*:\s*\{\s*)?"head"\s*:\s*\{\s*"(?:callFrame|id|selfSize)"/,
      advice: 'To take one: node --heap-prof',
      read: async (saved) => [
        { profile: await (await import('./v8/heap-profile.js')).readHeapProfile(saved) },
      ],
    },
    {
      name: 'a JVM heap dump',
      start: /^JAVA PROFILE 1\.0\.[12]\0/,
      advice: JVM,
      read: async ({ chunks }) => [{ profile: await (await import('./jvm/hprof.js')).readHeapDump(chunks) }],
    },
    {
      name: 'a class histogram',
      start: / num +#instances +#bytes +class name|^num +#instances/,
      advice: 'To take one: jcmd PID GC.class_histogram',
      read: readText,
    },
    {
      name: 'a JVM thread dump',
      start: /(?:^| )Full thread dump /m,
      advice: 'To take one: jcmd PID Thread.print',
      read: readText,
    },
    {
      name: "tracemalloc's statistics",
      start:
        /:\d+: size=[\d.]+ [KMGT]?i?B|<Statistic(?:Diff)? traceback=|\d memory blocks: |#1: \S+:\d+: [\d.]+ KiB/,
      advice: `To print them: ${PYTHON}`,
      read: readText,
    },
    {
      name: 'a goroutine dump in a log',
      start: /^\S+ (?:\S+ )?(?:goroutine \d+ .*\[|(?:goroutine|heap) profile: |SIGQUIT: )/m,
      advice: 'To save one: kubectl logs POD --previous',
      read: readText,
    },
  ];
  return [...UNREAD_DUMPS, ...readable.map((format): Format => ({ ...format, command: 'profile' }))];
}

/* eslint-disable no-control-regex -- these are the signatures of binary files */
export const UNREAD_DUMPS: Format[] = [
  {
    name: 'a recording of Java Flight Recorder',
    start: /^FLR\0/,
    advice: `For its leak suspects: jfr print --events OldObjectSample FILE. ${JVM}`,
  },
  {
    name: "a report of the JVM's native memory tracking",
    start: /^Native Memory Tracking:|^Native memory tracking is not enabled/m,
    advice:
      'To see which part grows: jcmd PID VM.native_memory baseline, and later jcmd PID VM.native_memory summary.diff',
  },
  {
    name: 'a thread dump from Thread.dump_to_file',
    start: /^\{\s*"threadDump"\s*:|^\d+\s+\d{4}-\S+Z\s+\S+\s+#\d+ "/,
    advice: 'For one that kubeleak reads: jcmd PID Thread.print',
  },
  {
    name: "a heap dump in OpenJ9's or Android's own form",
    start: /^\0.portable heap dump|^JAVA PROFILE 1\.0\.3/s,
    advice: 'Open it in Eclipse Memory Analyzer.',
  },
  {
    name: "a profile of jemalloc's",
    start: /^heap_v2\/\d/,
    advice: 'To see what grew: jeprof --text --base=BEFORE.heap BINARY AFTER.heap',
  },
  {
    name: 'a pickle, perhaps of a tracemalloc snapshot',
    start: /^\x80[\x02-\x05][\x95c}\](\x8c]|^ctracemalloc\n/,
    advice: `Loading one can run any code, so kubeleak never does. If you trust it, make it text: python3 -c "import sys, tracemalloc; [print(s) for s in tracemalloc.Snapshot.load(sys.argv[1]).statistics('lineno')]" FILE > heap.txt`,
  },
  {
    name: "a capture of Memray's",
    start: /^(?:\x04"M\x18[^]{0,40})?memray\0/,
    advice: 'To read it: memray flamegraph --leaks FILE',
  },
  {
    name: "a heap dump of .NET's dotnet-gcdump",
    start: /^[^]{0,4}!FastSerialization\.1/,
    advice: 'To list its types: dotnet-gcdump report FILE',
  },
  {
    name: "a trace of .NET's dotnet-trace",
    start: /^Nettrace/,
    advice: 'To read it: dotnet-trace report FILE topN. For the heap: dotnet-gcdump report --process-id PID',
  },
  {
    name: 'a core dump, as dotnet-dump writes',
    start: /^MDMP|^\x7fELF[^]{12}\x04\0/,
    advice: `For .NET: dotnet-dump analyze FILE -c "dumpheap -stat" -c exit. For a JVM: jhsdb jmap --binaryheap --exe JAVA --core FILE`,
  },
  {
    name: "a list of .NET's types, from dotnet-gcdump or dumpheap",
    start: /^\s*(?:[\d,]+ +GC Heap bytes|MT +Count +TotalSize +Class Name)/m,
    advice:
      'To see what holds a type: dotnet-dump analyze FILE, and there "dumpheap -type NAME" and "gcroot ADDRESS".',
  },
  {
    name: 'a CPU profile of V8',
    start: /^\{\s*"nodes"\s*:\s*\[\s*\{\s*"id"/,
    advice: NODE,
  },
];
/* eslint-enable no-control-regex */
