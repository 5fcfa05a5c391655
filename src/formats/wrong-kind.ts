import { ParseError } from './errors.js';

const RAW = 'kubectl get --raw /api/v1/nodes/NODE/proxy/metrics';
const SAVE = `To save a kubelet's page: ${RAW}`;

// The first that matches the start of the input wins.
const KINDS: [RegExp, string][] = [
  [/^$/, `It is empty. The command that saved it probably failed. ${SAVE}`],
  [
    /^(?:HTTP\/\S+ 401|(?:401 )?Unauthorized|error: You must be logged in)|"reason": ?"Unauthorized"/,
    `It is an "Unauthorized" answer (401): the request had no valid token. ${SAVE}`,
  ],
  [
    /^(?:HTTP\/\S+ 403|(?:403 )?Forbidden|Error from server \(Forbidden\))|"reason": ?"Forbidden"/,
    'It is a "Forbidden" answer (403). Ask for "get" on nodes/metrics and nodes/stats, or on nodes/proxy to go through the API server.',
  ],
  [/^(?:HTTP\/\S+ 404|404 )/, `It is a "not found" answer (404), so the path was wrong. ${SAVE}`],
  [/^HTTP\/\S+ [45]\d\d/, `It is an HTTP error. Its first line has the status. ${SAVE}`],
  [
    /^Client sent an HTTP request to an HTTPS/,
    'It is the answer of an HTTPS port to plain HTTP. Use https://.',
  ],
  [/"kind": ?"Status"/, `It is a Kubernetes Status error. Its "message" says what failed. ${SAVE}`],
  [
    /^(?:Error from server|error:|curl: \(|Unable to connect)/,
    `It is an error from kubectl or curl. ${SAVE}`,
  ],
  [/^</, `It seems to be an HTML page, as from a proxy or a login screen. ${SAVE}`],
  [/^(?:[ -~]\0){4}|^(?:\0[ -~]){4}/, 'It seems to be UTF-16 with no byte-order mark. Save it as UTF-8.'],
  [/^k8s\0/, 'It is a Kubernetes protobuf. Save it as JSON: kubectl get pods -A -o json'],
  // eslint-disable-next-line no-control-regex -- these are the signatures of archives
  [/^(?:PK\x03\x04|BZh\d|.7zXZ|\(.\/.)|ustar/s, 'It is an archive other than plain gzip. Unpack it first.'],
  [
    // eslint-disable-next-line no-control-regex -- text has none of these
    /[\0-\x08\x0e-\x1a]/,
    'It is binary, perhaps a protobuf. Ask for text: the header "Accept: text/plain" for metrics, ?debug=1 for a goroutine profile.',
  ],
  [/^(?:apiVersion:|kind:|items:|---)/, 'It seems to be YAML. Save it as JSON: kubectl get pods -A -o json'],
  [
    /^NAME(?:SPACE)? {2}/,
    'It seems to be a table from kubectl. Save it as JSON: kubectl get pods -A -o json',
  ],
  [/^StatusCode +:/, 'It is how PowerShell prints a response. Save (Invoke-WebRequest URL).Content instead.'],
  [/^[{[]/, `It seems to be JSON of another kind. ${SAVE}`],
];

/** Says what input that could not be read seems to be, from its start, and how to get the right one. */
export function wrongKind(head: string): ParseError {
  const start = head.trimStart().slice(0, 1024);
  const [, message] = KINDS.find(([pattern]) => pattern.test(start)) ?? [];
  return new ParseError(message ?? `It is text, but most of its lines are not Prometheus metrics. ${SAVE}`);
}
