// The arrays of an object graph, which give their memory back as soon as they are done with.
import { MessageChannel } from 'node:worker_threads';

export type Numbers = Uint32Array<ArrayBuffer>;
export type Indexes = Numbers | Uint16Array<ArrayBuffer>;
export type Sizes = Numbers | Float64Array<ArrayBuffer>;

/** For sums of bytes, which take twice the room only in a heap of 4 GiB or more. */
export function sizes(length: number, totalBytes: number): Sizes {
  return totalBytes < 2 ** 32 ? new Uint32Array(length) : new Float64Array(length);
}

/**
 * Frees arrays at once, by handing them to a port that is closed. The collector would do it only after the next
 * ones have been made, and the graph would then take more memory than its file.
 */
export function release(...arrays: (Sizes | Indexes)[]): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(
    undefined,
    arrays.map(({ buffer }) => buffer),
  );
}

/** Indexes into a short list need only half the room. The array that is given is then released. */
export function narrowed(indexes: Indexes, list: unknown[]): Indexes {
  if (list.length > 2 ** 16) return indexes;
  const narrow = new Uint16Array(indexes);
  release(indexes);
  return narrow;
}
