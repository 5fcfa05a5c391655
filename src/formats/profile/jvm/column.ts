/// <reference lib="es2024.arraybuffer" />
import type { Numbers } from '../../../profiles/objects/arrays.js';
import { DUMP_LIMITS, tooMany } from '../dump.js';

const STEP = 1 << 16;

/** A number for each object or reference. A heap dump does not say how many are to come, so it grows in place. */
export class Column {
  readonly values: Numbers;
  length = 0;
  private room = 0;

  constructor(private readonly of: 'objects' | 'references') {
    this.values = new Uint32Array(new ArrayBuffer(0, { maxByteLength: 4 * (DUMP_LIMITS[of] + STEP) }));
  }

  push(value: number): void {
    if (this.length === this.room) {
      if (this.length >= DUMP_LIMITS[this.of]) throw tooMany(this.of);
      this.values.buffer.resize(4 * (this.room += STEP));
    }
    this.values[this.length++] = value;
  }

  /** An array of fixed size is faster to use. */
  finish(): Numbers {
    const copy = this.values.slice(0, this.length);
    this.discard();
    return copy;
  }

  discard(): void {
    this.values.buffer.resize(0);
  }
}
