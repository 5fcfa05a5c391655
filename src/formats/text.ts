import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { inflateWhole, isGzip } from './gzip.js';
import { LIMITS } from './limits.js';

/** The text of a small file, such as a config or a token. */
export function decodeText(bytes: Uint8Array, maxBytes: number = LIMITS.summaryBytes): string {
  return legacyHookDecode(isGzip(bytes) ? inflateWhole(bytes, maxBytes) : bytes);
}
