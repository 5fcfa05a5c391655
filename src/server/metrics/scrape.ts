import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import { KiB } from '../../model/units.js';
import type { ServerContext } from '../context.js';
import { runInSlices } from '../slices.js';
import { writeCluster } from './cluster.js';
import { Exposition } from './exposition.js';
import { selfMetrics } from './self.js';
import { writeTargets } from './targets.js';
import { writeVerdicts } from './verdicts.js';

// A page is kept for some ten times as long as it takes to render: 10 s at 5,000 nodes.
const SERIES_PER_CACHED_SECOND = 35_000;
// Below this, about 150 nodes, every scrape gets a fresh page.
const MIN_CACHED_SERIES = 10_000;

interface Page {
  series: number;
  plain: Buffer[];
  gzipped?: Promise<Buffer[]>;
}

export interface Scraper {
  scrape(options: { gzip: boolean }): Promise<Buffer[]>;
  close(): void;
}

/** Renders `/metrics`. Scrapes that overlap share one render, so their number does not add to our load. */
export function createScraper(context: ServerContext): Scraper {
  const { registry, renderSeconds } = selfMetrics();
  let current: Promise<Page> | undefined;
  let cancelExpiry: (() => void) | undefined;
  let closed = false;

  async function render(): Promise<Page> {
    const stopTimer = renderSeconds.startTimer();
    const out = new Exposition();
    await runInSlices(writeVerdicts(out, context));
    await runInSlices(writeTargets(out, context));
    writeCluster(out, context);
    stopTimer();
    return { series: out.series, plain: [...out.blocks(), Buffer.from(await registry.metrics())] };
  }

  function drop(): void {
    current = undefined;
  }

  function keep({ series }: Page): void {
    if (closed || series < MIN_CACHED_SERIES) drop();
    else cancelExpiry = context.clock.after(series / SERIES_PER_CACHED_SECOND, drop);
  }

  return {
    async scrape(options) {
      if (!current) {
        current = render();
        current.then(keep, drop);
      }
      const page = await current;
      return options.gzip ? (page.gzipped ??= compress(page.plain)) : page.plain;
    },
    close() {
      closed = true;
      cancelExpiry?.();
    },
  };
}

/** zlib works on the thread pool, off the event loop. */
async function compress(plain: Buffer[]): Promise<Buffer[]> {
  const gzipped: Buffer[] = [];
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 128 * KiB });
  await pipeline(Readable.from(plain), gzip, async (blocks: AsyncIterable<Buffer>) => {
    for await (const block of blocks) gzipped.push(block);
  });
  return gzipped;
}
