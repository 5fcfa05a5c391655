import { MiB } from '../model/units.js';

// A block grows to this size before the next is begun, because gzip waits for a turn of the event loop after each block.
const MAX_BLOCK_BYTES = MiB;

/** A long text, kept as bytes outside the heap and never joined, which would double its memory. */
export class Blocks {
  readonly #full: Buffer[] = [];
  #block = Buffer.alloc(0);
  #used = 0;

  get isEmpty(): boolean {
    return this.#used === 0;
  }

  append(text: string): void {
    const bytes = Buffer.byteLength(text);
    if (this.#used + bytes > this.#block.length) {
      const filled = this.#block.subarray(0, this.#used);
      const isFull = this.#used + bytes > MAX_BLOCK_BYTES;
      if (isFull) this.#full.push(filled);
      this.#block = Buffer.allocUnsafe(Math.max(bytes, Math.min(2 * (this.#used + bytes), MAX_BLOCK_BYTES)));
      this.#used = isFull ? 0 : filled.copy(this.#block);
    }
    this.#used += this.#block.write(text, this.#used);
  }

  all(): Buffer[] {
    return [...this.#full, this.#block.subarray(0, this.#used)];
  }
}
