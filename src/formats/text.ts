import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { inflateWhole, isGzip } from './gzip.js';
import { LIMITS } from './limits.js';

/** Turns each chunk of the text that begins with `start` into UTF-8, with no byte-order mark. */
export function utf8From(start: Uint8Array): (chunk: Uint8Array) => Uint8Array {
  const encoding = getBOMEncoding(start);
  if (encoding === null) return (chunk) => chunk;
  const decoder = new TextDecoder(encoding);
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** The text of a small file, such as a config or a token. */
export function decodeText(bytes: Uint8Array, maxBytes: number = LIMITS.summaryBytes): string {
  const plain = isGzip(bytes) ? inflateWhole(bytes, maxBytes) : bytes;
  return Buffer.from(utf8From(plain)(plain)).toString();
}
