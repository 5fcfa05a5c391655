// The rows of the table of formats that have no reader, each with the way to a readable form.
import { WrongKind } from './errors.js';
import type { Format } from './format.js';

export const SAVE = {
  page: "To save a kubelet's page: kubectl get --raw /api/v1/nodes/NODE/proxy/metrics",
  summary: "To save a kubelet's figures: kubectl get --raw /api/v1/nodes/NODE/proxy/stats/summary",
  profile: 'To save a profile: curl -o heap.pb.gz http://HOST:PORT/debug/pprof/heap',
  pods: 'To save restarts and kills: kubectl get pods,events -A -o yaml',
  snapshot: 'To take a heap snapshot, start Node with --heapsnapshot-signal=SIGUSR2 and send it that signal.',
  heapDump: 'To take a heap dump: jcmd PID GC.heap_dump /tmp/heap.hprof',
  loop: 'For growth, log it with the time: while sleep 60; do date; COMMAND; done > memory.log',
};

const row = (name: string, start: RegExp, advice: string): Format => ({ name, start, advice });
const failed = (name: string, start: RegExp, advice: string): Format => ({
  ...row(name, start, advice),
  failedSave: true,
});

/** What people paste in place of something that can be read. Some would pass for a metrics page or a table. */
export const OTHER_TOOLS: Format[] = [
  row(
    'the output of "kubectl top", with no time',
    /CPU\(cores\) .*MEMORY\(bytes\)/,
    `${SAVE.pods}. ${SAVE.loop}`,
  ),
  row('the output of "pprof -top"', /^ *flat +flat% +sum%/m, `Give the profile itself. ${SAVE.profile}`),
  row(
    'the output of "crictl stats" or "docker stats", with no time',
    /^CONTAINER(?: ID)? .*CPU % +MEM/m,
    `${SAVE.summary}. ${SAVE.loop}`,
  ),
  row(
    'the output of free, top or ps, with no time',
    /^ +total +used +free|^ *(?:USER +PID|PID +USER) .*%MEM/m,
    SAVE.loop,
  ),
  row('what describes a node or a workload', /^Roles: |^Pod Template:/m, SAVE.pods),
  row('a table of events from kubectl', /^(?:NAMESPACE +)?LAST SEEN +TYPE/m, SAVE.pods),
];

const AGAIN = 'Fix what it says, and save it again.';

export const FAILED_SAVES: Format[] = [
  failed('empty', /^$/, 'The command that saved it probably failed.'),
  failed(
    'an "Unauthorized" answer (401)',
    /^(?:HTTP\/\S+ 401|(?:401 )?Unauthorized|error: You must be logged in|\{[^[]{0,900}"reason": ?"Unauthorized")/,
    'The request had no valid token.',
  ),
  failed(
    'a "Forbidden" answer (403)',
    /^(?:HTTP\/\S+ 403|(?:403 )?Forbidden|Error from server \(Forbidden\)|\{[^[]{0,900}"reason": ?"Forbidden")/,
    'Ask for the permission that it names. A kubelet\'s pages need "get" on nodes/metrics and nodes/stats, or on nodes/proxy through the API server.',
  ),
  failed('a "not found" answer (404)', /^(?:HTTP\/\S+ 404|404 [a-zA-Z])/, 'The path was wrong.'),
  failed('an HTTP error', /^HTTP\/\S+ [45]\d\d/, AGAIN),
  failed('the answer of an HTTPS port to plain HTTP', /^Client sent an HTTP request to/, 'Use https://.'),
  failed('a Kubernetes Status error', /^\{[^[]{0,100}"kind": ?"Status"/, AGAIN),
  failed(
    'an error from kubectl or curl',
    /^(?:Error from server|error:|curl: \(|Unable to connect|The connection to the server|E\d{4} [\d:.]+ +\d+ memcache)/,
    AGAIN,
  ),
  failed(
    'an HTML page from a proxy or a login screen',
    /^<[^]{0,2000}(?:<title>[^<]{0,80}(?:\b[45]\d\d\b|error|(?:sign|log) ?in)|Error [45]\d\d)/i,
    'The request did not reach its target.',
  ),
];

/* eslint-disable no-control-regex -- signatures, and what text never has */
export const UNREAD_DUMPS: Format[] = [
  row(
    'a recording of Java Flight Recorder',
    /^FLR\0/,
    `For its leak suspects: jfr print --events OldObjectSample FILE. ${SAVE.heapDump}`,
  ),
  row(
    "a report of the JVM's native memory tracking",
    /^Native Memory Tracking:|^Native memory tracking is not enabled/m,
    'To see which part grows: jcmd PID VM.native_memory baseline, and later jcmd PID VM.native_memory summary.diff',
  ),
  row(
    'a thread dump from Thread.dump_to_file',
    /^\{\s*"threadDump"\s*:|^\d+\s+\d{4}-\S+Z\s+\S+\s+#\d+ "/,
    'For one that kubeleak reads: jcmd PID Thread.print',
  ),
  row(
    "a heap dump in OpenJ9's or Android's own form",
    /^\0.portable heap dump|^JAVA PROFILE 1\.0\.3/s,
    'Open it in Eclipse Memory Analyzer.',
  ),
  row(
    "a profile of jemalloc's",
    /^heap_v2\/\d/,
    'To see what grew: jeprof --text --base=BEFORE.heap BINARY AFTER.heap',
  ),
  row(
    'a pickle, perhaps of a tracemalloc snapshot',
    /^\x80[\x02-\x05][\x95c}\](\x8c]|^ctracemalloc\n/,
    `Loading one can run any code, so kubeleak never does. If you trust it, make it text: python3 -c "import sys, tracemalloc; [print(s) for s in tracemalloc.Snapshot.load(sys.argv[1]).statistics('lineno')]" FILE > heap.txt`,
  ),
  row(
    "a capture of Memray's",
    /^(?:\x04"M\x18[^]{0,40})?memray\0/,
    'To read it: memray flamegraph --leaks FILE',
  ),
  row(
    "a heap dump of .NET's dotnet-gcdump",
    /^[^]{0,4}!FastSerialization\.1/,
    'To list its types: dotnet-gcdump report FILE',
  ),
  row(
    "a trace of .NET's dotnet-trace",
    /^Nettrace/,
    'To read it: dotnet-trace report FILE topN. For the heap: dotnet-gcdump report --process-id PID',
  ),
  row(
    'a core dump, as dotnet-dump writes',
    /^MDMP|^\x7fELF[^]{12}\x04\0/,
    `For .NET: dotnet-dump analyze FILE -c "dumpheap -stat" -c exit. For a JVM: jhsdb jmap --binaryheap --exe JAVA --core FILE`,
  ),
  row(
    "a list of .NET's types, from dotnet-gcdump or dumpheap",
    /^\s*(?:[\d,]+ +GC Heap bytes|MT +Count +TotalSize +Class Name)/m,
    'To see what holds a type: dotnet-dump analyze FILE, and there "dumpheap -type NAME" and "gcroot ADDRESS".',
  ),
  row('a CPU profile of V8', /^\{\s*"nodes"\s*:\s*\[\s*\{\s*"id"/, SAVE.snapshot),
];

export const OTHER_KINDS: Format[] = [
  row('an HTML page or XML', /^</, 'Give the data that it shows, as CSV or JSON.'),
  row('a Kubernetes protobuf', /^k8s\0/, SAVE.pods),
  row(
    'a workbook',
    /^PK\x03\x04[^]*(?:xl\/|opendocument\.spreadsheet)|^\xd0\xcf\x11\xe0/,
    'Open it, and save it as CSV.',
  ),
  row('a picture or a PDF', /^(?:\x89PNG|\xff\xd8\xff|GIF8|%PDF)/, "Export the graph's data as CSV."),
  row('a Parquet file', /^PAR1/, 'Export it as CSV.'),
  row("one of sar's own files", /^(?:\x96\xd5|\xd5\x96)/, 'To print its memory: sadf -d FILE -- -r'),
  row('an archive other than plain gzip', /^(?:PK\x03\x04|BZh\d|.7zXZ|\(.\/.)|^.{257}ustar/s, 'Unpack it.'),
  row(
    'binary, perhaps a protobuf, and no Go profile',
    /^[^]{0,1024}[\0-\x08\x0e-\x1a]/,
    'If it is text, save it as UTF-8. For metrics, ask for text with the header "Accept: text/plain".',
  ),
  row('YAML, but not of pods, nodes or events', /^(?:apiVersion:|kind:|items:|---)/, SAVE.pods),
  row('a table from kubectl', /^NAME(?:SPACE)? {2}/, SAVE.pods),
  row(
    'a kernel log with no OOM kill in it',
    /^\[(?: *\d+\.\d+|\w{3} \w{3} [\d :]+)\] | kernel: /m,
    'An older one may be in: journalctl -k --since -7d',
  ),
  failed('an error message with an HTTP status', /^[A-Z][\w ]{1,30} [45]\d\d\b/, AGAIN),
  row('how PowerShell prints a response', /^StatusCode +:/, 'Save (Invoke-WebRequest URL).Content instead.'),
];
/* eslint-enable no-control-regex */

/** What is said of text that no row knows, by the command that it was given to. */
const UNKNOWN = {
  census: `It is text, but most of its lines are not Prometheus metrics. ${SAVE.page}`,
  profile: `It is no heap or goroutine profile, and no dump of Node, the JVM or Python. ${SAVE.profile}`,
  check:
    'It is of no kind that kubeleak reads: memory over time, a recording, a metrics page, a profile, pods, or a log with an OOM kill.',
};

/** Says what a file that no reader could use seems to be. */
export function refusal(head: string, command: keyof typeof UNKNOWN = 'check'): WrongKind {
  const text = head.trimStart();
  const format = [...FAILED_SAVES, ...UNREAD_DUMPS, ...OTHER_TOOLS, ...OTHER_KINDS].find(({ start }) =>
    start.test(text),
  );
  const other = /^[{[]/.test(text) ? `It is JSON of another kind. ${SAVE.pods}` : UNKNOWN[command];
  const message = format ? `It is ${format.name}. ${format.advice}` : other;
  return new WrongKind(message, format?.failedSave);
}
