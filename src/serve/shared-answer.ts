import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { constants, createGzip } from 'node:zlib';
import type { Clock } from '../model/runtime.js';
import { KiB, MiB } from '../model/units.js';

// An answer is kept for some ten times as long as it takes to render: 10 s for /metrics at 5,000 nodes.
const BYTES_PER_KEPT_SECOND = 3.5 * MiB;
// Below this, about 150 nodes or 500 findings, every reader gets a fresh one.
const MIN_KEPT_BYTES = MiB;

interface Rendered {
  plain: Buffer[];
  gzipped?: Promise<Buffer[]>;
}

export interface SharedAnswer {
  get(options: { gzip: boolean }): Promise<Buffer[]>;
  close(): void;
}

export function lengthOf(blocks: Buffer[]): number {
  return blocks.reduce((sum, block) => sum + block.length, 0);
}

/** Readers that overlap share one render, so their number does not add to our load. */
export function shareAnswer(clock: Clock, render: () => Promise<Buffer[]>): SharedAnswer {
  let current: Promise<Rendered> | undefined;
  let cancelExpiry: (() => void) | undefined;
  let closed = false;

  function drop(): void {
    current = undefined;
  }

  function keep({ plain }: Rendered): void {
    const bytes = lengthOf(plain);
    if (closed || bytes < MIN_KEPT_BYTES) drop();
    else cancelExpiry = clock.after(bytes / BYTES_PER_KEPT_SECOND, drop);
  }

  return {
    async get(options) {
      if (!current) {
        current = render().then((plain) => ({ plain }));
        current.then(keep, drop);
      }
      const answer = await current;
      return options.gzip ? (answer.gzipped ??= compress(answer.plain)) : answer.plain;
    },
    close() {
      closed = true;
      cancelExpiry?.();
    },
  };
}

/** zlib works off the event loop. The result is one block, as each block that is sent waits for a pass of polls. */
async function compress(plain: Buffer[]): Promise<Buffer[]> {
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 128 * KiB });
  return [await buffer(Readable.from(plain).pipe(gzip))];
}
