import { isOtherTool } from './wrong-kind.js';

/** What an input can be. A `log` is any other text, and may hold a goroutine dump or an OOM kill further down. */
export type Kind =
  'recording' | 'json' | 'metrics' | 'profile' | 'csv' | 'promtool' | 'yaml' | 'describe' | 'log';

const SAMPLE_OR_TYPE =
  /^[ \t]*(?:#[ \t]*(?:HELP|TYPE|EOF)\b|[a-zA-Z_:][\w:]*(?:[ \t]*\{.*\}|[ \t])[ \t]*[-+.\dNI]\S*(?:[ \t]+-?[\d.]+)?[ \t\r]*$|\{".*\} )/m;

const TEXT_PROFILE = /^(?:goroutine(?:leak)?|heap) profile:|^goroutine \d+ .*\[|^SIGQUIT/m;

const KERNEL = /oom-kill[:e]|ut of memory: Kill|Killed process \d|^\[ *\d+\.\d{6}\] /m;
const YAML =
  /^[ -]{0,12}(?:apiVersion|kind|items|metadata|spec|status|(?:initC|c)ontainerStatuses|lastState|terminated):(?: [\w"/.[\]]+)?\s*$/m;
const DESCRIBED_POD =
  /^\s{0,12}(?:(?:Last )?State:\s+(?:Running|Waiting|Terminated)|Reason:\s+Evicted|Node:\s+(?:\S+\/|<none>))/m;

const TIME_HEADER = '"?_?(?:time|date|ts|epoch|unix|timestamp)\\b[^,;\\t|\\n]{0,30}';
const TIME = '"?(?:\\d{1,4}[-/.]\\d\\d?[-/.]\\d{1,4}(?:[ T][\\d:.+ APMZ-]{4,24})?|\\d{10,19}(?:\\.\\d+)?)"?';
/** Each captures the delimiter. */
const CSV = [
  /^"?sep=(.)/im,
  new RegExp(`^${TIME_HEADER}([,;\\t|])[^\\n]`, 'im'),
  new RegExp(`([,;\\t|]) ?${TIME_HEADER}(?:\\1|\\r?$)`, 'im'),
  new RegExp(`^${TIME}([,;\\t|])[ "]?(?:[\\d.,]+ ?(?:[kKMGT]?i?B)?)?"?(?:\\1|\\r?$)`, 'm'),
];

/** What parts the cells, if this starts as a table with a time column. */
export function delimiterOf(head: string): string | undefined {
  const top = head.split('\n', 20).join('\n');
  return CSV.map((pattern) => pattern.exec(top)?.[1]).find(Boolean);
}

/** Only a metrics page has these. */
export function hasComments(head: string): boolean {
  return /^[ \t]*#[ \t]*(?:HELP|TYPE|EOF)\b/m.test(head);
}

/** pprof's protobuf has no signature, but its sample types come at or near the start. */
export function isProtobufProfile(head: string): boolean {
  // eslint-disable-next-line no-control-regex -- a field of two small numbers
  return /^[^]{0,40}?\n[\x04-\x08]\x08[^]{1,3}\x10/.test(head);
}

/** Tells an input's kind from its start. */
export function kindOf(head: string): Kind {
  const start = head.trimStart();
  if (/^\{[^\n]*"kubeleak"\s*:\s*"recording"/.test(start)) return 'recording';
  if (/^(?:\{\s*(?:"[^"]*"\s*:|\})|\[\s*[{\]])/.test(start)) return 'json';
  if (isProtobufProfile(head) || TEXT_PROFILE.test(start)) return 'profile';
  if (hasComments(start)) return 'metrics';
  if (/ =>\s+\S+ @\[\d/.test(start)) return 'promtool';
  if (YAML.test(start.split('\n', 20).join('\n'))) return 'yaml';
  if (DESCRIBED_POD.test(start)) return 'describe';
  if (KERNEL.test(start) || isOtherTool(start)) return 'log';
  // A label's value may hold anything, so a page without comments is known by its first line.
  if (SAMPLE_OR_TYPE.test(start.split('\n', 1).join())) return 'metrics';
  if (delimiterOf(start) !== undefined) return 'csv';
  return SAMPLE_OR_TYPE.test(start) ? 'metrics' : 'log';
}
