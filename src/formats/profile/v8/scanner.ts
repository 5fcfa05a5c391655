// Reads the JSON of a heap snapshot as it streams. A general parser makes a token of each number, and is ten
// times slower than this on a file that is little but numbers.
import { KiB } from '../../../model/units.js';
import { cutShort, damaged } from '../dump.js';

export const SNAPSHOT = 'heap snapshot';

const [QUOTE, BACKSLASH, COMMA, ZERO, NINE, SPACE, MINUS] = [34, 92, 44, 48, 57, 32, 45];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const MAX_HEADER_BYTES = 64 * KiB;
/** No name is longer, so the rest of a string is passed over. */
const MAX_STRING_BYTES = 512;

export class SnapshotScanner {
  private chunk: Uint8Array = new Uint8Array();
  private at = 0;

  constructor(private readonly chunks: AsyncIterator<Uint8Array>) {}

  /** The key of the next member, or nothing at the end of the snapshot. */
  async key(): Promise<string | undefined> {
    let key = '';
    for (let byte; (byte = await this.nonSpace()) !== 58; key += String.fromCharCode(byte)) {
      if (byte === CLOSE_OBJECT && key === '') return undefined;
      if (key.length > 100) throw damaged(SNAPSHOT);
    }
    return /^[{,]"(\w+)"$/.exec(key)?.[1] ?? this.fail();
  }

  /** Whether another snapshot follows. A shell's or kubectl's last words are no matter. */
  async hasAnother(): Promise<boolean> {
    return (await this.nonSpace().catch(() => 0)) === OPEN_OBJECT;
  }

  /** A small object, which has no bracket in any string. */
  async object(): Promise<unknown> {
    const bytes: number[] = [];
    let depth = 0;
    do {
      const byte = this.chunk[this.at++] ?? (await this.nonSpace());
      if (bytes.push(byte) > MAX_HEADER_BYTES) this.fail();
      depth += Number(byte === OPEN_OBJECT) - Number(byte === CLOSE_OBJECT);
    } while (depth > 0 || !bytes.includes(OPEN_OBJECT));
    try {
      return JSON.parse(Buffer.from(bytes).toString());
    } catch {
      return this.fail();
    }
  }

  /** Calls back with each `width` numbers of a list. The row is reused. */
  async rows(width: number, onRow: (row: Float64Array) => void): Promise<void> {
    if ((await this.nonSpace()) !== OPEN_LIST) this.fail();
    const state = { row: new Float64Array(width), filled: 0, value: -1 };
    while (!this.scanNumbers(state, onRow)) await this.refill();
    if (state.filled > 0) this.fail();
  }

  /** Passes over a list of numbers, or of such lists. */
  async skipList(): Promise<void> {
    if ((await this.nonSpace()) !== OPEN_LIST) this.fail();
    for (let depth = 1; depth > 0;) {
      const byte = this.chunk[this.at++] ?? (await this.nonSpace());
      depth += Number(byte === OPEN_LIST) - Number(byte === CLOSE_LIST);
    }
  }

  /** Calls back with the start of each string of a list, still escaped. The buffer is reused. */
  async strings(onString: (text: Buffer, length: number) => void): Promise<void> {
    if ((await this.nonSpace()) !== OPEN_LIST) this.fail();
    const state = { text: Buffer.alloc(MAX_STRING_BYTES), length: -1, isEscaped: false };
    while (!this.scanStrings(state, onString)) await this.refill();
  }

  private scanNumbers(
    state: { row: Float64Array; filled: number; value: number },
    onRow: (row: Float64Array) => void,
  ): boolean {
    const [chunk, row] = [this.chunk, state.row];
    let { filled, value } = state;
    let byte = 0;
    let at = this.at;
    const end = chunk.length;
    const width = row.length;
    while (at < end && byte !== CLOSE_LIST) {
      byte = chunk[at++] ?? 0;
      if (byte >= ZERO && byte <= NINE) {
        value = Math.max(value, 0) * 10 + byte - ZERO;
        for (let digit; at < end && (digit = (chunk[at] ?? 0) - ZERO) >= 0 && digit <= 9; at++)
          value = value * 10 + digit;
      } else if (byte === COMMA || byte === CLOSE_LIST) {
        if (value >= 0) row[filled++] = value;
        else if (byte === COMMA) this.fail();
        value = -1;
        if (filled < width) continue;
        filled = 0;
        onRow(row);
        // A line that is not known is written as -1.
      } else if (byte > SPACE && byte !== MINUS) this.fail();
    }
    [this.at, state.filled, state.value] = [at, filled, value];
    return byte === CLOSE_LIST;
  }

  /** Between strings, `length` is -1. */
  private scanStrings(
    state: { text: Buffer; length: number; isEscaped: boolean },
    onString: (text: Buffer, length: number) => void,
  ): boolean {
    const [chunk, text] = [this.chunk, state.text];
    let { length, isEscaped } = state;
    for (let at = this.at; at < chunk.length;) {
      const byte = chunk[at++] ?? 0;
      if (length < 0) {
        if (byte === QUOTE) length = 0;
        else if (byte === CLOSE_LIST) return (this.at = at) > 0;
        else if (byte > SPACE && byte !== COMMA) this.fail();
      } else if (byte === QUOTE && !isEscaped) {
        onString(text, length);
        length = -1;
      } else {
        isEscaped = byte === BACKSLASH && !isEscaped;
        if (length < MAX_STRING_BYTES) text[length++] = byte;
      }
    }
    [state.length, state.isEscaped] = [length, isEscaped];
    return false;
  }

  private async nonSpace(): Promise<number> {
    for (;;) {
      const byte = this.chunk[this.at++];
      if (byte === undefined) await this.refill();
      else if (byte > SPACE) return byte;
    }
  }

  private async refill(): Promise<void> {
    const next = await this.chunks.next();
    if (next.done === true) throw cutShort(SNAPSHOT);
    [this.chunk, this.at] = [next.value, 0];
  }

  private fail(): never {
    throw damaged(SNAPSHOT);
  }
}
