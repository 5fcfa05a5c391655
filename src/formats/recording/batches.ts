// A gzipped recording is a row of batches, each a gzip member of its own. A batch that a kill cut short, or the
// zero bytes that a power cut leaves, would end one long stream, so each is inflated alone.
import { KiB, MiB } from '../../model/units.js';
import { type Chunks, GzipError, inflate, inflateStart } from '../gzip.js';

const MAGIC = Buffer.of(0x1f, 0x8b, 0x08);
/** As `record` writes it, with no name and no time: too long to turn up by chance. */
const OWN_HEADER = Buffer.concat([MAGIC], 9);
/** Holds a gzip header, a block's code tables and the first few characters. */
const TRIAL_BYTES = KiB;
const NEXT_BATCH = Symbol('next batch');

/** Three bytes also turn up by chance, so a batch is known by what it inflates to. */
export function startsBatch(bytes: Uint8Array): boolean {
  // As few bytes as will do, since a break further on would fail the trial.
  for (let length = TRIAL_BYTES / 16; length <= TRIAL_BYTES; length *= 2) {
    const start = inflateStart(bytes.subarray(0, length), 2 * MiB);
    if (!start) break;
    if (start.length >= 12) return /^\{ ?"(?:kubeleak|time)"/.test(start.toString('latin1', 0, 12));
  }
  return false;
}

async function* marked(chunks: Chunks): AsyncGenerator<Buffer | typeof NEXT_BATCH, void> {
  let held = Buffer.alloc(0);
  // The first batch needs no mark.
  let from = 1;
  function* release(end: number): Generator<Buffer | typeof NEXT_BATCH> {
    let start = 0;
    for (let at = from; (at = held.indexOf(MAGIC, at)) >= 0 && at < end; at++) {
      if (!OWN_HEADER.equals(held.subarray(at, at + OWN_HEADER.length)) && !startsBatch(held.subarray(at)))
        continue;
      yield held.subarray(start, at);
      yield NEXT_BATCH;
      start = at;
    }
    yield held.subarray(start, end);
    held = held.subarray(end);
    from = 0;
  }
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    if (held.length > TRIAL_BYTES) yield* release(held.length - TRIAL_BYTES);
  }
  yield* release(held.length);
}

/** Reads on past a broken batch, which ends its last line. `onBroken` is told whether it was the file's last. */
export async function* inflateBatches(
  chunks: Chunks,
  onBroken: (last: boolean) => void,
): AsyncGenerator<Uint8Array> {
  const pieces = marked(chunks);
  let piece = await pieces.next();
  async function* batch(): AsyncGenerator<Buffer> {
    for (; piece.value instanceof Buffer; piece = await pieces.next()) yield piece.value;
  }
  while (piece.done !== true) {
    let broken = false;
    try {
      yield* inflate(batch());
    } catch (error) {
      if (!(error instanceof GzipError)) throw error;
      broken = true;
    }
    while (piece.value instanceof Buffer) piece = await pieces.next();
    piece = await pieces.next();
    if (broken) onBroken(piece.done === true);
    if (broken && piece.done !== true) yield Buffer.from('\n');
  }
}
