import { getHeapStatistics } from 'node:v8';
import { formatBytes, formatCount } from '../text/format.js';
import { pastLimit } from './errors.js';
import { tryJson } from './json.js';
import { LIMITS } from './limits.js';

/** Of heap, for the costliest shape: small objects that each have a key of their own. */
const BYTES_PER_VALUE = 100;
/** One document may take half of the heap. Running out of it cannot be caught. */
const ROOM_BYTES = getHeapStatistics().heap_size_limit / 2;

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Buffer.from('"\\,{[');

/** Each value but the outermost follows a comma or an opening bracket. */
function hasMoreValues(json: string | Buffer, max: number): boolean {
  if (json.length <= max) return false;
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const code = typeof json === 'string' ? json.charCodeAt(at) : json[at];
    if (code === QUOTE) inString = !inString;
    else if (inString) at += code === BACKSLASH ? 1 : 0;
    else if ((code === COMMA || code === BRACE || code === BRACKET) && ++values > max) return true;
  }
  return false;
}

export interface JsonBounds {
  maxValues?: number;
  /** A sentence on how to send less. */
  fix?: string;
}

/**
 * Throws a `too-large` ParseError for JSON that `JSON.parse` could not take in safety. A limit on bytes is
 * not enough: `{},` is three bytes of text and 64 of heap.
 */
export function boundJson(
  json: string | Buffer,
  { maxValues = LIMITS.jsonValues, fix }: JsonBounds = {},
): void {
  // The text is held twice: whole, and as the strings that are cut from it.
  const fitting = Math.floor((ROOM_BYTES - 2 * json.length) / BYTES_PER_VALUE);
  if (!hasMoreValues(json, Math.min(maxValues, fitting)) && fitting > 0) return;
  throw fitting < maxValues
    ? pastLimit(`more JSON than fits in ${formatBytes(ROOM_BYTES)}, half of Node's heap`, fix)
    : pastLimit(`more than ${formatCount(maxValues)} JSON values`, fix);
}

/** `undefined` for text that is not JSON. Throws as `boundJson` does. */
export function parseJson(json: string | Buffer, bounds?: JsonBounds): unknown {
  boundJson(json, bounds);
  return tryJson(json.toString());
}
