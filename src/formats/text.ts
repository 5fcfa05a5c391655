import { gunzipSync } from 'node:zlib';
import { codeOf } from '../model/errors.js';
import { formatBytes } from '../text/format.js';
import { encodingOf, isGzip } from './encoding.js';
import { ParseError, pastLimit } from './errors.js';
import { LIMITS } from './limits.js';
import { blankPreamble, PREAMBLE_BYTES } from './preamble.js';

function inflate(bytes: Uint8Array, maxBytes: number): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw pastLimit(`more than ${formatBytes(maxBytes)}`);
    throw new ParseError('It is a damaged gzip file. Copy or save it again.');
  }
}

/** The text of a small file as people save it: gzipped, UTF-16, with a byte-order mark or below a prompt. */
export function decodeText(bytes: Uint8Array, maxBytes: number = LIMITS.summaryBytes): string {
  const plain = isGzip(bytes) ? inflate(bytes, maxBytes) : bytes;
  const text = new TextDecoder(encodingOf(plain)).decode(plain);
  const { blank, length } = blankPreamble(text.slice(0, PREAMBLE_BYTES));
  return blank + text.slice(length);
}
