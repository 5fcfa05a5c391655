// Thousands of nodes send the same names at every poll. Decoding each once takes over a third off the CPU of counting
// a page, and 10 MiB off the history of 1,000 nodes.

const MAX_KNOWN = 4096;
const MAX_BYTES = 256;

/** The next four bytes, or as many as are `left`. */
function wordAt(view: DataView, at: number, left: number): number {
  const word = view.getInt32(at, true);
  return left < 4 ? word & ((1 << (8 * left)) - 1) : word;
}

/** Remembers what short stretches of a buffer meant. */
export class KnownText<Meaning> {
  private readonly known = new Map<number, { length: number; words: number[]; meaning: Meaning }>();

  constructor(
    /** Has three bytes of slack after any stretch. */
    private readonly view: DataView,
    private readonly read: (start: number, end: number) => Meaning,
  ) {}

  at(start: number, end: number): Meaning {
    const { view } = this;
    const length = end - start;
    if (length > MAX_BYTES) return this.read(start, end);
    let hash = length;
    for (let at = start; at < end; at += 4)
      hash = Math.imul(hash ^ (hash >>> 15) ^ wordAt(view, at, end - at), 0x9e3779b1);
    // Thirty bits make a small integer, which a Map takes without boxing it.
    const known = this.known.get((hash >>>= 2));
    if (known?.length === length && this.matches(known.words, start, end)) return known.meaning;

    const words: number[] = [];
    for (let at = start; at < end; at += 4) words.push(wordAt(view, at, end - at));
    const meaning = this.read(start, end);
    if (this.known.size === MAX_KNOWN) this.known.clear();
    this.known.set(hash, { length, words, meaning });
    return meaning;
  }

  private matches(words: number[], start: number, end: number): boolean {
    for (let index = 0, at = start; at < end; at += 4)
      if (words[index++] !== wordAt(this.view, at, end - at)) return false;
    return true;
  }
}
