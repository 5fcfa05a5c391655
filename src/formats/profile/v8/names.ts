// Keeps those of a snapshot's strings that may be names in the code. Values go by without being decoded.
import { DUMP_LIMITS, tooMany } from '../dump.js';

/** There are no more kinds of reference than this. */
export const KINDS = 8;

/** What is known of a string, in a byte. The three slots are a number's remainder by 3. */
export const USE = { unused: 0, reference: 1, type: 2, kept: 3, weakMapEntry: 4, firstSlot: 5 } as const;

/** Words as people write them in code, with at most three digits. Few tokens or ids are like that. */
const WORDS = /^(?:[gs]et )?[A-Za-z_$#][A-Za-z_$.:-]{0,60}(?:\d{1,3}[A-Za-z_$]{0,30})?$/;
/** Node names its own symbols so. Any other may have data for a name. */
export const NODE_SYMBOL = /^<symbol k(?:[A-Z][a-z]+){1,5}>$/;
/** V8 writes the key itself into the name of such a reference. */
const WEAK_MAP_ENTRY = /^\d+ \/ part of key /;

export class SnapshotNames {
  private uses = new Uint8Array(1 << 16);
  private readonly texts = new Map<number, string>();
  private count = 0;

  /** A reference has this name. */
  want(index: number): void {
    if (index >= this.uses.length) this.grow(index);
    this.uses[index] ||= USE.reference;
  }

  /** A class, a function or a script has it. */
  wantType(index: number): void {
    this.want(index);
    this.uses[index] = USE.type;
  }

  /** Takes the next string. */
  add(bytes: Buffer, length: number): void {
    const index = this.count++;
    const use = this.useOf(index);
    if (use === USE.unused) return;
    let [digits, slot] = [0, 0];
    for (let digit; digits < length && (digit = (bytes[digits] ?? 0) - 48) >= 0 && digit <= 9; digits++)
      slot = (slot + digit) % 3;
    if (digits === length && length > 0) {
      this.uses[index] = USE.firstSlot + slot;
      return;
    }
    const text = bytes.toString('latin1', 0, length);
    if (WEAK_MAP_ENTRY.test(text)) this.uses[index] = USE.weakMapEntry;
    else if (use === USE.type || WORDS.test(text) || NODE_SYMBOL.test(text)) {
      this.uses[index] = USE.kept;
      if (this.texts.set(index, unescaped(text)).size > DUMP_LIMITS.names) throw tooMany('names');
    }
  }

  useOf(index: number): number {
    return this.uses[index] ?? USE.unused;
  }

  textOf(index: number | undefined): string | undefined {
    return index !== undefined && this.useOf(index) === USE.kept ? this.texts.get(index) : undefined;
  }

  private grow(index: number): void {
    if (index > DUMP_LIMITS.references) throw tooMany('references');
    const uses = new Uint8Array(Math.ceil(1.5 * index));
    uses.set(this.uses);
    this.uses = uses;
  }
}

export function isWords(text: string): boolean {
  return WORDS.test(text);
}

function unescaped(text: string): string {
  try {
    return text.includes('\\') ? (JSON.parse(`"${text}"`) as string) : text;
  } catch {
    // It was cut inside an escape.
    return text;
  }
}
