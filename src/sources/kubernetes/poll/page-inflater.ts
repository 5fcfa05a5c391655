import { inflateStart, tryInflate } from '../../../formats/gzip.js';
import { KiB, MiB } from '../../../model/units.js';
import { decode } from '../../../http/body.js';

/** A healthy kubelet's page is 10 to 20 KiB zipped. */
const SMALL_BYTES = 32 * KiB;
const SMALL_INFLATED_BYTES = MiB;

/** Inflates a small page in one step, which spares it several trips to the thread pool, and streams any other. */
export class PageInflater {
  private readonly head: Buffer[] = [];

  async *inflate(body: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    while (bytes < SMALL_BYTES) {
      const next = await body.next();
      if (next.done) break;
      this.head.push(next.value);
      bytes += next.value.length;
    }
    const start = Buffer.concat(this.head.splice(0));
    // A gzip stream ends with its inflated size. Whatever is amiss is left to the stream to name.
    const size = bytes >= 4 && bytes < SMALL_BYTES ? start.readUInt32LE(bytes - 4) : Infinity;
    const whole =
      size < SMALL_INFLATED_BYTES
        ? tryInflate(start, SMALL_INFLATED_BYTES, { chunkSize: size + KiB })
        : undefined;
    if (whole) {
      if (whole.length > 0) yield whole;
      return;
    }
    async function* again(): AsyncGenerator<Buffer> {
      yield start;
      yield* body;
    }
    yield* decode({ body: again(), gzipped: true });
  }

  /** What has come but is still held back, to see whether the page is small. */
  heldBack(): Buffer | undefined {
    if (this.head.length === 0) return undefined;
    return inflateStart(Buffer.concat(this.head), SMALL_INFLATED_BYTES);
  }
}
