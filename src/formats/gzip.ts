import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { codeOf } from '../model/errors.js';
import { KiB } from '../model/units.js';
import { formatBytes } from '../text/format.js';
import { ParseError, pastLimit } from './errors.js';

/** A chunk is valid only until the next one is asked for. */
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

// gzip expands at most a thousandfold, so this bounds what one step can put in memory.
const STEP_BYTES = 16 * KiB;

export class GzipError extends ParseError {
  constructor(readonly cutShort: boolean) {
    super('It is a damaged gzip file. Copy or save it again.');
  }
}

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

export function inflateWhole(bytes: Uint8Array, maxBytes: number): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw pastLimit(`more than ${formatBytes(maxBytes)}`);
    throw new GzipError(codeOf(error) === 'Z_BUF_ERROR');
  }
}

/** As much as the first bytes of a gzip stream give. Nothing if that is damaged or too large. */
export function inflateStart(bytes: Uint8Array, maxBytes: number): Buffer | undefined {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes, finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}

/**
 * Yields all that can be inflated, and only then fails with a GzipError. It is no pipeline, which would read
 * ahead of its reader, and on an error drop the output that it had not yet handed on.
 */
export async function* inflate(chunks: Chunks): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 128 * KiB });
  const output: Buffer[] = [];
  let failure: unknown;
  let wake = (): void => undefined;
  gunzip.on('data', (chunk: Buffer) => output.push(chunk));
  gunzip.on('error', (error) => (failure = error)).on('close', () => wake());
  const step = async (start: () => void): Promise<Buffer[]> => {
    if (!gunzip.destroyed) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        start();
      });
    }
    return output.splice(0);
  };
  try {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += STEP_BYTES) {
        yield* await step(() => gunzip.write(chunk.subarray(at, at + STEP_BYTES), () => wake()));
      }
      if (gunzip.destroyed) break;
    }
    yield* await step(() => gunzip.end());
  } finally {
    gunzip.destroy();
  }
  if (failure) throw new GzipError(codeOf(failure) === 'Z_BUF_ERROR');
}
