// Inflating a kubelet's page in one call spares it several trips to the thread pool: 0.35 ms of CPU against 0.75.
import { gunzipSync } from 'node:zlib';
import { KiB, MiB } from '../../model/units.js';

/** A healthy kubelet's page is 10 to 20 KiB zipped. */
const SMALL_BYTES = 32 * KiB;
export const SMALL_INFLATED_BYTES = MiB;

/** Nothing if it is large or damaged. Whatever is amiss is left to the stream to name. */
function inflateSmall(zipped: Buffer): Buffer | undefined {
  try {
    // A gzip stream ends with its inflated size.
    const size = zipped.readUInt32LE(zipped.length - 4);
    if (zipped.length >= SMALL_BYTES || size >= SMALL_INFLATED_BYTES) return undefined;
    return gunzipSync(zipped, { chunkSize: size + KiB, maxOutputLength: SMALL_INFLATED_BYTES });
  } catch {
    return undefined;
  }
}

/** Inflates a small page at once, and any other with `stream`. `heldBack` has what came while that is not yet known. */
export async function* inflatePage(
  body: AsyncGenerator<Buffer>,
  heldBack: Buffer[],
  stream: (zipped: AsyncIterable<Buffer>) => AsyncIterable<Buffer>,
): AsyncGenerator<Buffer> {
  for (let bytes = 0; bytes < SMALL_BYTES;) {
    const next = await body.next();
    if (next.done) break;
    heldBack.push(next.value);
    bytes += next.value.length;
  }
  const start = Buffer.concat(heldBack.splice(0));
  async function* fromStart(): AsyncGenerator<Buffer> {
    yield start;
    yield* body;
  }
  const whole = inflateSmall(start);
  if (!whole) yield* stream(fromStart());
  else if (whole.length > 0) yield whole;
}
