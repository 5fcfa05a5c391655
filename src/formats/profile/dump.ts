// What the readers of heap snapshots and heap dumps share.
import type { ObjectSummary } from '../../model/profile.js';
import { GiB, MiB } from '../../model/units.js';
import type { ObjectGraph } from '../../profiles/objects/graph.js';
import { summarize } from '../../profiles/objects/summary.js';
import { createProgress } from '../../system/progress.js';
import { formatBytes, formatCount, plural } from '../../text/format.js';
import { ParseError, pastLimit } from '../errors.js';
import { bounded, type Chunks } from '../saved.js';

/** docs/limits.md shows these. A dump at the limits takes about 8 GiB to read. */
export const DUMP_LIMITS = {
  bytes: 32 * GiB,
  objects: 100_000_000,
  references: 500_000_000,
  /** Classes, functions and the names of fields. */
  names: 4_000_000,
} as const;

/** A smaller dump is read before anyone wonders. */
const SHOWS_PROGRESS = 128 * MiB;
const PROGRESS_STEP = 16 * MiB;

export function tooMany(what: 'objects' | 'references' | 'names'): ParseError {
  const fix = 'Take one earlier, while the heap is smaller.';
  return pastLimit(`more than ${formatCount(DUMP_LIMITS[what])} ${what}`, fix);
}

export function cutShort(what: string): ParseError {
  return new ParseError(
    `It is a ${what} that is cut short. The process may have been killed while it wrote, or it was copied too soon. Take or copy it again.`,
  );
}

export function appended(what: string): ParseError {
  return new ParseError(
    `It goes on after its ${what} ends. If several were appended, save each in a file of its own.`,
  );
}

export function damaged(what: string): ParseError {
  return new ParseError(
    `It is a damaged ${what}. Copy it again, and without a terminal (no -t for kubectl exec).`,
  );
}

/** Reads a graph and sums it up, with progress shown for a large one. */
export async function summarizeDump(
  chunks: Chunks,
  readGraph: (chunks: AsyncIterator<Uint8Array>) => Promise<ObjectGraph>,
): Promise<ObjectSummary> {
  const progress = createProgress();
  let [bytes, shownAt] = [0, 0];
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bounded(chunks, DUMP_LIMITS.bytes)) {
      bytes += chunk.length;
      if (bytes >= Math.max(SHOWS_PROGRESS, shownAt + PROGRESS_STEP))
        progress.show(`Reading the dump: ${formatBytes((shownAt = bytes))}`);
      yield chunk;
    }
  }
  try {
    const graph = await readGraph(counted());
    if (shownAt > 0) progress.show(`Finding what holds ${plural(graph.sizeOf.length, 'object')}`);
    return summarize(graph);
  } finally {
    if (shownAt > 0) progress.clear();
  }
}
