// The signatures that both the table of formats and a reader need.

/** Only a metrics page has these. */
export const COMMENT = /^[ \t]*#[ \t]*(?:HELP|TYPE|EOF)\b/m;

export const SAMPLE =
  /^[ \t]*(?:[a-zA-Z_:][\w:]*(?:[ \t]*\{.*\}|[ \t])[ \t]*[-+.\dNI]\S*(?:[ \t]+-?[\d.]+)?[ \t\r]*$|\{".*\} )/m;

/** pprof's protobuf has no signature, but its sample types come at or near the start. */
// eslint-disable-next-line no-control-regex -- a field of two small numbers
export const PROTOBUF_PROFILE = /^[^]{0,40}?\n[\x04-\x08]\x08[^]{1,3}\x10/;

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

export const TIME_TABLE = { test: (head: string): boolean => delimiterOf(head) !== undefined };
