import { MiB } from '../../../model/units.js';
import { cutShort } from '../dump.js';

export const HEAP_DUMP = 'JVM heap dump';

/** No class or object is larger, since a class has at most 65,535 fields. An array is read in pieces. */
export const MAX_RECORD_BYTES = 2 * MiB;

/** A window on a stream of big-endian numbers. What is read must have been made ready by `fill`. */
export class Bytes {
  /** The size of an object's id, which is its address. */
  idBytes = 8;
  private readonly window = Buffer.alloc(4 * MAX_RECORD_BYTES);
  private readonly view = new DataView(this.window.buffer);
  private at = 0;
  private end = 0;
  private dropped = 0;
  private rest: Uint8Array = new Uint8Array();

  constructor(private readonly chunks: AsyncIterator<Uint8Array>) {}

  get position(): number {
    return this.dropped + this.at;
  }

  get ready(): number {
    return this.end - this.at;
  }

  /** Makes `bytes` ready, or throws. */
  async fill(bytes: number): Promise<void> {
    while (this.ready < bytes) {
      // After a skip, `at` may be far past the end.
      const used = Math.min(this.at, this.end);
      this.window.copyWithin(0, used, this.end);
      [this.at, this.end, this.dropped] = [this.at - used, this.end - used, this.dropped + used];
      while (this.end < this.window.length) {
        if (this.rest.length === 0) {
          const next = await this.chunks.next();
          if (next.done === true && this.ready >= bytes) return;
          if (next.done === true) throw cutShort(HEAP_DUMP);
          this.rest = next.value;
        }
        const piece = this.rest.subarray(0, this.window.length - this.end);
        this.window.set(piece, this.end);
        this.end += piece.length;
        this.rest = this.rest.subarray(piece.length);
      }
    }
  }

  skip(bytes: number): void {
    this.at += bytes;
  }

  u8(): number {
    return this.view.getUint8(this.at++);
  }

  u16(): number {
    return this.view.getUint16((this.at += 2) - 2);
  }

  u32(): number {
    return this.view.getUint32((this.at += 4) - 4);
  }

  id(): number {
    return this.idBytes === 4 ? this.u32() : this.u32() * 2 ** 32 + this.u32();
  }

  text(bytes: number): string {
    return this.window.toString('utf8', this.at, (this.at += bytes));
  }
}
