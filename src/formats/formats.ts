// The table of formats. A new format is one row here, or in unreadable.ts if it has no reader.
import { WrongKind } from './errors.js';
import type { Content, Format, Reading } from './format.js';
import { LIMITS } from './limits.js';
import type { Saved } from './saved.js';
import { COMMENT, PROTOBUF_PROFILE, SAMPLE } from './signatures.js';
import { startsAsTable } from './table/patterns.js';
import { FAILED_SAVES, OTHER_KINDS, OTHER_TOOLS, refusal, SAVE, UNREAD_DUMPS } from './unreadable.js';

/** Any text may be a journal, with a goroutine dump or the kernel's kills further down. */
export const readLog: NonNullable<Format['read']> = async (saved, reading) =>
  (await import('./log.js')).readLog(saved, reading);

const readObjects =
  (kind: 'json' | 'yaml' | 'describe') =>
  async (saved: Saved, reading: Reading): Promise<Content[]> => [
    await (await import('./objects.js')).readObjects(saved, kind, reading),
  ];

const PAGE: Omit<Format, 'start'> = {
  name: 'a metrics page',
  advice: SAVE.page,
  command: 'census',
  read: async (saved, { unread }) => [{ page: await (await import('./page.js')).readPage(saved, unread) }],
};

const PROFILE: Omit<Format, 'start'> = {
  name: 'a profile or a goroutine dump',
  advice: SAVE.profile,
  command: 'profile',
  read: readLog,
};

/** Of Node, the JVM, Python and Go. */
const DUMPS: Format[] = [
  {
    name: 'a V8 heap snapshot',
    start: /^\{\s*"snapshot"\s*:\s*\{/,
    advice: SAVE.snapshot,
    read: async ({ chunks }) => [
      { profile: await (await import('./profile/v8/snapshot.js')).readHeapSnapshot(chunks) },
    ],
  },
  {
    name: 'a V8 heap profile',
    start: /^\{\s*(?:"profile"\s*:\s*\{\s*)?"head"\s*:\s*\{\s*"(?:callFrame|id|selfSize)"/,
    advice: 'To take one: node --heap-prof',
    read: async (saved) => [
      { profile: await (await import('./profile/v8/heap-profile.js')).readHeapProfile(saved) },
    ],
  },
  {
    name: 'a JVM heap dump',
    start: /^JAVA PROFILE 1\.0\.[12]\0/,
    advice: SAVE.heapDump,
    read: async ({ chunks }) => [
      { profile: await (await import('./profile/jvm/hprof.js')).readHeapDump(chunks) },
    ],
  },
  {
    name: 'a class histogram',
    start: / num +#instances +#bytes +class name|^num +#instances/,
    advice: 'To take one: jcmd PID GC.class_histogram',
    read: readLog,
  },
  {
    name: 'a JVM thread dump',
    start: /(?:^| )Full thread dump /m,
    advice: 'To take one: jcmd PID Thread.print',
    read: readLog,
  },
  {
    name: "tracemalloc's statistics",
    start:
      /:\d+: size=[\d.]+ [KMGT]?i?B|<Statistic(?:Diff)? traceback=|\d memory blocks: |#1: \S+:\d+: [\d.]+ KiB/,
    advice: "To print them: for s in tracemalloc.take_snapshot().statistics('lineno'): print(s)",
    read: readLog,
  },
  {
    name: 'a goroutine dump in a log',
    start: /^\S+ (?:\S+ )?(?:goroutine \d+ .*\[|(?:goroutine|heap) profile: |SIGQUIT: )/m,
    advice: 'To save one: kubectl logs POD --previous',
    read: readLog,
  },
];

const COUNTERS =
  /^[ \t]*(?:(?:total_)?(?:anon|cache|rss|shmem|slab\w*) +\d+\s+[a-z_]+ +\d+\s|(?:MemTotal|SUnreclaim):\s+\d+ kB)/m;

/** A few of its lines, logged again and again with the time, are a table. */
const isMeminfoLoop = (head: string): boolean =>
  head.split('MemTotal:').length > 3 && !head.includes('Slab:') && startsAsTable(head);

/** The first row that fits wins, so those with a sure signature come first. */
export const FORMATS: Format[] = [
  {
    name: 'a recording',
    start: /^\{[^\n]*"kubeleak"\s*:\s*"recording"/,
    advice: 'To make one: kubeleak record --duration 1h',
    async read(saved, reading) {
      await (await import('./recording/read.js')).readRecording(saved, reading);
      return [{ replayed: true }];
    },
  },
  ...FAILED_SAVES,
  ...UNREAD_DUMPS,
  ...DUMPS.map((format): Format => ({ ...format, command: 'profile' })),
  {
    name: 'the JSON of a summary, pods, nodes or a query',
    start: /^(?:\{\s*(?:"[^"]*"\s*:|\})|\[\s*[{\]])/,
    advice: 'Save less at a time, such as one namespace.',
    read: readObjects('json'),
  },
  { ...PROFILE, start: PROTOBUF_PROFILE },
  { ...PROFILE, start: /^(?:goroutine(?:leak)?|heap) profile:|^goroutine \d+ .*\[|^SIGQUIT/m },
  { ...PAGE, start: COMMENT },
  {
    name: 'a time series from promtool',
    start: / =>\s+\S+ @\[\d/,
    advice: 'Ask for fewer series, or use a longer step.',
    maxBytes: LIMITS.pageBytes,
    read: async (saved, reading) => [
      { series: await (await import('./time-series/promtool.js')).readPromtoolRange(saved, reading) },
    ],
  },
  {
    name: 'YAML',
    start:
      /^(?!Name: )(?:[^\n]*\n){0,19}?[ -]{0,12}(?:apiVersion|kind|items|metadata|spec|status|(?:initC|c)ontainerStatuses|lastState|terminated):(?: [\w"/.[\]]+)?[ \t\r]*(?:\n|$)/,
    advice: SAVE.pods,
    read: readObjects('yaml'),
  },
  {
    name: 'the description of a pod',
    start:
      /^(?:\d+[:-]|>)?\s{0,16}(?:(?:Last )?State:\s+\S{0,20}(?:Running|Waiting|Terminated)|Reason:\s+\S{0,20}Evicted|Node:\s+(?:\S+\/|<none>))/m,
    advice: SAVE.pods,
    read: readObjects('describe'),
  },
  {
    name: "a cgroup's memory.stat or a node's /proc/meminfo",
    // An OOM report has the lines of memory.stat too.
    start: {
      test: (head) => COUNTERS.test(head) && !head.includes('Memory cgroup stats') && !isMeminfoLoop(head),
    },
    advice: 'Save one reading, or two.',
    read: async (saved, reading) =>
      (await import('./kernel/counter-files.js')).readCounterFiles(saved, reading),
  },
  {
    name: 'a kernel log',
    start: /oom-kill[:e]|ut of memory: Kill|Killed process \d|^\[ *\d+\.\d{6}\] /m,
    advice: 'To save one: journalctl -k --since -7d',
    command: 'profile',
    read: readLog,
  },
  {
    name: 'the log of a program that ran out of heap',
    start: /<--- Last few GCs|JavaScript heap out of memory|OutOfMemory(?:Error|Exception)/,
    advice: 'To save one: kubectl logs POD --previous',
    command: 'profile',
    read: readLog,
  },
  {
    name: 'a table of numbers over time',
    // A label's value may hold anything, so a page without comments is known by its first line.
    start: { test: (head) => !SAMPLE.test(head.split('\n', 1).join()) && startsAsTable(head) },
    advice: 'Export fewer series, or use a longer step.',
    maxBytes: LIMITS.pageBytes,
    read: async (saved, reading) => [
      { series: await (await import('./table/read.js')).readTable(saved, reading) },
    ],
  },
  ...OTHER_TOOLS,
  { ...PAGE, start: SAMPLE },
  ...OTHER_KINDS,
];

export function formatOf(head: string): Format | undefined {
  const text = head.trimStart();
  // A protobuf may start with a byte that is white space.
  return FORMATS.find(({ start }) => start.test(start === PROTOBUF_PROFILE ? head : text));
}

/** Throws unless the file may be what `command` reads. */
export function requireFormat({ head }: Saved, command: 'census' | 'profile'): void {
  const format = formatOf(head);
  if (format?.command === command || (command === 'profile' && !format?.read)) return;
  if (!format?.read) throw refusal(head, command);
  const wanted = command === 'census' ? PAGE : PROFILE;
  throw new WrongKind(`It is ${format.name}, not ${wanted.name}. Give it to "kubeleak check".`);
}
