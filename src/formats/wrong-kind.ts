import { ParseError } from './errors.js';

/** What a command wanted: how to get one, and what to say of text that is nothing known. */
const WANTED = {
  page: {
    save: "To save a kubelet's page: kubectl get --raw /api/v1/nodes/NODE/proxy/metrics",
    otherText: 'It is text, but most of its lines are not Prometheus metrics.',
  },
  profile: {
    save: 'To save one: curl -o heap.pb.gz http://HOST:PORT/debug/pprof/heap',
    otherText: 'It is no heap or goroutine profile.',
  },
};

const PODS = 'kubectl get pods -A -o yaml';
const OVER_TIME = 'For growth, run "kubeleak record --duration 1h" or export a memory graph as CSV.';
const SUMMARY = 'kubectl get --raw /api/v1/nodes/NODE/proxy/stats/summary';

/** What people paste in place of something that can be read. */
const OTHER_TOOLS: [RegExp, string][] = [
  [
    /CPU\(cores\) .*MEMORY\(bytes\)/,
    `It is the output of "kubectl top", which has no limits, restarts or kills. For those, save: ${PODS}. ${OVER_TIME}`,
  ],
  [
    /^ *flat +flat% +sum%/m,
    'It is the output of "pprof -top". Give the profile itself, and better two, an hour apart: curl -o heap.pb.gz http://HOST:PORT/debug/pprof/heap',
  ],
  [
    /^CONTAINER(?: ID)? .*CPU % +MEM/m,
    `It is the output of "crictl stats" or "docker stats", which shows one moment. Save the kubelet's figures: ${SUMMARY}. ${OVER_TIME}`,
  ],
  [
    /^(?:anon|cache) \d+\s+(?:file|rss) \d+/m,
    `It is a cgroup's memory.stat, which shows one moment and names no container. Save the kubelet's figures: ${SUMMARY}. ${OVER_TIME}`,
  ],
  [
    /^MemTotal: +\d+ kB|^ +total +used +free|^ *(?:USER +PID|PID +USER) .*%MEM/m,
    `It is the output of free, top, ps or /proc/meminfo, which shows one moment. ${OVER_TIME}`,
  ],
  [
    /^Roles: |^Pod Template:/m,
    `It describes a node or a workload, and kills are told by pods and events. Save: kubectl get pods,events -A -o yaml`,
  ],
  [
    /^(?:NAMESPACE +)?LAST SEEN +TYPE/m,
    'It is a table of events from kubectl. Save them whole: kubectl get events -A -o yaml',
  ],
];

export function isOtherTool(head: string): boolean {
  return OTHER_TOOLS.some(([pattern]) => pattern.test(head));
}

// The first that matches the start of the input wins.
const kinds = (save: string): [RegExp, string][] => [
  [/^$/, `It is empty. The command that saved it probably failed. ${save}`],
  [
    /^(?:HTTP\/\S+ 401|(?:401 )?Unauthorized|error: You must be logged in)|"reason": ?"Unauthorized"/,
    `It is an "Unauthorized" answer (401): the request had no valid token. ${save}`,
  ],
  [
    /^(?:HTTP\/\S+ 403|(?:403 )?Forbidden|Error from server \(Forbidden\))|"reason": ?"Forbidden"/,
    'It is a "Forbidden" answer (403). Ask for "get" on nodes/metrics and nodes/stats, or on nodes/proxy to go through the API server.',
  ],
  [/^(?:HTTP\/\S+ 404|404 )/, `It is a "not found" answer (404), so the path was wrong. ${save}`],
  [/^HTTP\/\S+ [45]\d\d/, `It is an HTTP error. Its first line has the status. ${save}`],
  [
    /^Client sent an HTTP request to an HTTPS/,
    'It is the answer of an HTTPS port to plain HTTP. Use https://.',
  ],
  [/"kind": ?"Status"/, `It is a Kubernetes Status error. Its "message" says what failed. ${save}`],
  [
    /^(?:Error from server|error:|curl: \(|Unable to connect)/,
    `It is an error from kubectl or curl. ${save}`,
  ],
  [/^</, `It seems to be an HTML page, as from a proxy or a login screen. ${save}`],
  [/^(?:[ -~]\0){4}|^(?:\0[ -~]){4}/, 'It seems to be UTF-16 with no byte-order mark. Save it as UTF-8.'],
  [/^k8s\0/, 'It is a Kubernetes protobuf. Save it as JSON: kubectl get pods -A -o json'],
  // eslint-disable-next-line no-control-regex -- these are the signatures of archives
  [/^(?:PK\x03\x04|BZh\d|.7zXZ|\(.\/.)|ustar/s, 'It is an archive other than plain gzip. Unpack it first.'],
  [
    // eslint-disable-next-line no-control-regex -- text has none of these
    /[\0-\x08\x0e-\x1a]/,
    'It is binary, perhaps a protobuf, and no Go profile. For metrics, ask for text with the header "Accept: text/plain".',
  ],
  [
    /^(?:apiVersion:|kind:|items:|---)/,
    `It seems to be YAML, but not of pods, nodes or events. Save: ${PODS}`,
  ],
  [/^NAME(?:SPACE)? {2}/, `It seems to be a table from kubectl. Save the objects: ${PODS}`],
  [
    /^\[(?: *\d+\.\d+|\w{3} \w{3} [\d :]+)\] | kernel: /m,
    'It is a kernel log with no OOM kill in it. An older one may be in: journalctl -k --since -7d',
  ],
  [/^[A-Z][\w ]{1,30} [45]\d\d\b/, `It is an error message with an HTTP status. ${save}`],
  [/^StatusCode +:/, 'It is how PowerShell prints a response. Save (Invoke-WebRequest URL).Content instead.'],
  [/^[{[]/, `It seems to be JSON of another kind. ${save}`],
];

/** Input that kubeleak has no reader for, as against input that is damaged. */
export class WrongKind extends ParseError {}

/** Says what input that could not be read seems to be, from its start, and how to get the right one. */
export function wrongKind(head: string, wanted: keyof typeof WANTED = 'page'): WrongKind {
  const { save, otherText } = WANTED[wanted];
  const start = head.trimStart().slice(0, 1024);
  const [, message] =
    OTHER_TOOLS.find(([pattern]) => pattern.test(head)) ??
    kinds(save).find(([pattern]) => pattern.test(start)) ??
    [];
  return new WrongKind(message ?? `${otherText} ${save}`);
}
