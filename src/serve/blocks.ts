import { MiB } from '../model/units.js';

// Large, because gzip waits for a turn of the event loop after each block.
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
      if (this.#used > 0) this.#full.push(this.#block.subarray(0, this.#used));
      this.#block = Buffer.allocUnsafe(Math.max(bytes, Math.min(2 * this.#block.length, MAX_BLOCK_BYTES)));
      this.#used = 0;
    }
    this.#used += this.#block.write(text, this.#used);
  }

  all(): Buffer[] {
    return [...this.#full, this.#block.subarray(0, this.#used)];
  }
}
