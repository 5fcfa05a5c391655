// The signatures that both the table of formats and a reader need.

/** Only a metrics page has these. */
export const COMMENT = /^[ \t]*#[ \t]*(?:HELP|TYPE|EOF)\b/m;

export const SAMPLE =
  /^[ \t]*(?:[a-zA-Z_:][\w:]*(?:[ \t]*\{.*\}|[ \t])[ \t]*(?:[-+.\d]|NaN|Inf)\S*(?:[ \t]+-?[\d.]+)?[ \t\r]*$|\{".*\} )/m;

/** pprof's protobuf has no signature, but its sample types come at or near the start. */
// eslint-disable-next-line no-control-regex -- a field of two small numbers
export const PROTOBUF_PROFILE = /^[^]{0,40}?\n[\x04-\x08]\x08[^]{1,3}\x10/;
