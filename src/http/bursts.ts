import type { Readable } from 'node:stream';
import { KiB } from '../model/units.js';

const MOST_BYTES = 256 * KiB;

/**
 * The chunks of a body, as many at a time as came in one pass of the event loop. A stream's own iterator wakes
 * its reader for each TLS record, which costs as much as counting the record does.
 */
export async function* bursts(body: Readable): AsyncGenerator<Buffer[]> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  let wake = (): void => undefined;
  const onNews = (): void => wake();
  body.on('close', onNews).on('data', (chunk: Buffer) => {
    if (chunks.push(chunk) === 1) setImmediate(onNews);
    if ((bytes += chunk.length) >= MOST_BYTES) body.pause();
  });
  try {
    while (chunks.length > 0 || !body.closed) {
      if (chunks.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      bytes = 0;
      yield chunks.splice(0);
      if (bytes < MOST_BYTES) body.resume();
    }
    if (!body.readableEnded) throw body.errored ?? new Error('The body was closed before its end.');
  } finally {
    body.destroy();
  }
}
