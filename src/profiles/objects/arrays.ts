// The arrays of an object graph. They are resizable, so they grow without a copy, and give their memory back at once.
/// <reference lib="es2024.arraybuffer" />

export type Numbers = Uint32Array<ArrayBuffer>;

/** Sums of bytes, which take twice the room only for a heap of 4 GiB or more. */
export type Sizes = Numbers | Float64Array<ArrayBuffer>;

const GROWTH = 1 << 18;

function buffer(bytes: number, maxByteLength = bytes): ArrayBuffer {
  return new ArrayBuffer(bytes, { maxByteLength });
}

export function numbers(length: number): Numbers {
  return new Uint32Array(buffer(4 * length));
}

export function sizes(length: number, totalBytes: number): Sizes {
  return totalBytes < 2 ** 32 ? numbers(length) : new Float64Array(buffer(8 * length));
}

/** The collector would free them only some time after the next ones are made. */
export function release(...arrays: Sizes[]): void {
  for (const array of arrays) array.buffer.resize(0);
}

/** Numbers that are added one at a time. Past `maxLength`, it throws what `tooLong` gives. */
export class Column {
  readonly values: Numbers;
  length = 0;
  private room = 0;

  constructor(
    private readonly maxLength: number,
    private readonly tooLong: () => Error = () => new RangeError('The column is full.'),
  ) {
    this.values = new Uint32Array(buffer(0, 4 * maxLength));
  }

  push(value: number): void {
    if (this.length === this.room) {
      if (this.room === this.maxLength) throw this.tooLong();
      this.room = Math.min(this.room + GROWTH, this.maxLength);
      this.values.buffer.resize(4 * this.room);
    }
    this.values[this.length++] = value;
  }

  finish(): Numbers {
    this.values.buffer.resize(4 * this.length);
    return this.values;
  }
}
