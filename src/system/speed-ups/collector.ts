// V8's defaults suit a busy server. A poller mostly waits, and takes in many bytes of which it keeps few.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MiB } from '../../model/units.js';

/** Node copies each byte two or three times, and V8 lets a small heap grow by only 8 MiB between full collections. */
const COLLECT_BYTES = 2 * MiB;

type Collect = (options: { type: 'minor' }) => void;

let collect: Collect | undefined;
let released = 0;

/** For a process that polls, before it restores or lists anything. */
export function tuneCollector(): Collect {
  // What is made at start-up survives, so V8 would make all such objects in the old generation from then on.
  // There a dead one keeps a whole page's census alive until the next full collection. It saves 10 MiB.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Restoring and listing would grow the young generation to 32 MiB or more, which is then never filled.
  // It saves 13 MiB of heap.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--expose-gc');
  return (collect ??= runInNewContext('gc') as Collect);
}

/**
 * Counts the bytes of buffers that are done with. They lie outside the heap, so they never fill the
 * young generation, whose collection would free them in a millisecond. Collecting it for them takes 35 MiB
 * off the peak of polling, and 20 MiB off that of a restore.
 */
export function releaseBuffers(bytes: number): void {
  if ((released += bytes) < COLLECT_BYTES) return;
  released = 0;
  (collect ?? tuneCollector())({ type: 'minor' });
}
