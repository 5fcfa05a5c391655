import { createGunzip } from 'node:zlib';
import { codeOf } from '../model/errors.js';
import { KiB } from '../model/units.js';
import { tryJson } from '../formats/json.js';
import { formatBytes } from '../text/format.js';
import { RequestFailure } from './failure.js';

async function* inflate(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 64 * KiB });
  // Not a pipe, which reads ahead: time spent waiting for the next chunk must be the sender's alone.
  async function fill(): Promise<void> {
    for await (const chunk of chunks) {
      await new Promise((resolve) => gunzip.write(chunk, resolve));
      if (gunzip.destroyed) return;
    }
    gunzip.end();
  }
  fill().catch((error: unknown) => gunzip.destroy(error as Error));
  try {
    yield* gunzip as AsyncIterable<Buffer>;
  } catch (error) {
    if (!codeOf(error)?.startsWith('Z_')) throw error;
    throw new RequestFailure('bad-response', 'Its gzip stream is damaged or cut short.');
  }
}

/** The bytes of an answer, inflated. */
export function decode({
  body,
  gzipped,
}: {
  body: AsyncIterable<Buffer>;
  gzipped: boolean;
}): AsyncIterable<Buffer> {
  return gzipped ? inflate(body) : body;
}

export function tooLarge(limitBytes: number): RequestFailure {
  return new RequestFailure(
    'too-large',
    `It sent more than ${formatBytes(limitBytes)}, which is kubeleak's limit.`,
  );
}

/** Holds a JSON answer until it is whole, and refuses one past the limit as it arrives. */
export class JsonBody {
  private readonly chunks: Buffer[] = [];
  private bytes = 0;

  constructor(private readonly limitBytes: number) {}

  write(chunk: Buffer): void {
    this.bytes += chunk.length;
    if (this.bytes > this.limitBytes) throw tooLarge(this.limitBytes);
    this.chunks.push(chunk);
  }

  /** `undefined` if it is not JSON. */
  parse(): unknown {
    return tryJson(Buffer.concat(this.chunks).toString());
  }
}
