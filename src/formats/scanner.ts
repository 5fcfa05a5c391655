// The hot loop of the census. It compares each line with those just above, eight bytes at a time, hashes only
// the label values that differ, and makes a string only for a new name.
// test/formats/census.test.js holds it to a simple reference count.
import { KiB } from '../model/units.js';
import { formatCount } from '../text/format.js';
import { DistinctValues, type Label } from './distinct.js';
import { pastLimit } from './errors.js';
import { Families, splitName, typeOf, type Family } from './family-counter.js';
import { KnownText } from '../system/speed-ups/known-text.js';
import { LIMITS } from './limits.js';
import { isVital, VitalsReader } from './vitals.js';

export const BLOCK_BYTES = 128 * KiB;

/**
 * The lines being scanned. Scans are synchronous, so all pages share it, and V8 compiles a constant buffer to
 * bare loads. Every line in it ends in a newline, which stops every loop.
 * The second half is slack for reading ahead.
 */
export const block = Buffer.alloc(2 * (LIMITS.lineBytes + BLOCK_BYTES));
const bytes = new Uint8Array(block.buffer, block.byteOffset, block.length);
const view = new DataView(block.buffer, block.byteOffset, block.length);

const NEWLINE = 10;
const QUOTE = 34;
const HASH = 35;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const DOT = 46;
const EQUALS = 61;
const CAPITAL_H = 72;
const BACKSLASH = 92;
const SMALL_E = 101;
const OPEN = 123;
const CLOSE = 125;

/** What the functions below return in place of a position when the line is malformed. */
const BAD = -1;
const NAME_CHARS = tableOf('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:');
const DIGITS = tableOf('0123456789');
const BLANKS = tableOf(' \t\r');
/** The three bytes of `NaN`, the value of most lines of an idle summary. */
const NAN = 0x4e614e;
const TYPE_LINE = /^#[ \t]*TYPE[ \t]+(?:"((?:[^"\\]|\\.)+)"|(\S+))[ \t]+(\w+)/;
const MAX_EXAMPLE_BYTES = 200;
const RECENT_NAMES = 4;

function tableOf(chars: string): Uint8Array {
  const table = new Uint8Array(256);
  for (const code of Buffer.from(chars)) table[code] = 1;
  return table;
}

function skipBlanks(at: number): number {
  while (BLANKS[bytes[at] as number] === 1) at++;
  return at;
}

function skipDigits(at: number): number {
  while (DIGITS[bytes[at] as number] === 1) at++;
  return at;
}

function skipSign(at: number): number {
  return bytes[at] === MINUS || bytes[at] === PLUS ? at + 1 : at;
}

/** Skips a bare or quoted name. */
function skipName(start: number): number {
  let at = start;
  if (bytes[at] === QUOTE) {
    for (at++; bytes[at] !== QUOTE; at++) {
      if (bytes[at] === BACKSLASH) at++;
      if (bytes[at] === NEWLINE) return BAD;
    }
    return at > start + 1 ? at + 1 : BAD;
  }
  while (NAME_CHARS[bytes[at] as number] === 1) at++;
  return at === start || DIGITS[bytes[start] as number] === 1 ? BAD : at;
}

function skipNumber(start: number): number {
  if ((view.getInt32(start, true) & 0xffffff) === NAN) return start + 3;
  const first = skipSign(start);
  let at = skipDigits(first);
  const dots = bytes[at] === DOT ? 1 : 0;
  if (dots === 1) at = skipDigits(at + 1);
  if (at === first + dots) {
    const word = /^(?:inf(?:inity)?|nan)/i.exec(block.toString('latin1', first, first + 8));
    return word ? first + word[0].length : BAD;
  }
  if (((bytes[at] as number) | 0x20) !== SMALL_E) return at;
  const exponent = skipSign(at + 1);
  return DIGITS[bytes[exponent] as number] === 1 ? skipDigits(exponent) : BAD;
}

/** Skips what may follow a value (a timestamp, an exemplar) up to the newline. */
function skipToNewline(start: number): number {
  if (bytes[start] === NEWLINE) return start;
  if (BLANKS[bytes[start] as number] === 0) return BAD;
  let at = skipBlanks(start);
  if (bytes[at] !== NEWLINE && bytes[at] !== HASH) {
    at = skipNumber(at);
    if (at === BAD) return BAD;
    at = skipBlanks(at);
  }
  if (bytes[at] === HASH) return block.indexOf(NEWLINE, at);
  return bytes[at] === NEWLINE ? at : BAD;
}

/** Whether the bytes at `at` repeat those at `earlier`, which hold no newline. Ends differ most, so go first. */
function repeats(at: number, earlier: number, length: number): boolean {
  if (length < 8) {
    for (let offset = 0; offset < length; offset++)
      if (bytes[at + offset] !== bytes[earlier + offset]) return false;
    return true;
  }
  // A double is the widest load that JavaScript has. Text never spells NaN or -0, the two that compare oddly.
  for (let offset = length - 8; offset > 0; offset -= 8) {
    if (view.getFloat64(at + offset, true) !== view.getFloat64(earlier + offset, true)) return false;
  }
  return view.getFloat64(at, true) === view.getFloat64(earlier, true);
}

/** Whether any of four bytes is a quote, a backslash or a newline: `(x - 1) & ~x` tops only a zero byte. */
function hasSpecial(word: number): boolean {
  const zeroes =
    ((word ^ 0x22222222) - 0x01010101) |
    ((word ^ 0x5c5c5c5c) - 0x01010101) |
    ((word ^ 0x0a0a0a0a) - 0x01010101);
  return (zeroes & ~word & 0x80808080) !== 0;
}

/** Hashes the value of the pair at `start` into `pair`. False if it has no end. */
function hashValue(start: number, pair: Pair): boolean {
  let at = start + pair.nameLength;
  let high = pair.label.seed;
  let low = ~high;
  for (;;) {
    let word = view.getInt32(at, true);
    if (hasSpecial(word)) {
      word = bytes[at++] as number;
      if (word === QUOTE) break;
      if (word === BACKSLASH) word |= (bytes[at++] as number) << 8;
      if (bytes[at - 1] === NEWLINE) return false;
    } else {
      at += 4;
    }
    high = Math.imul(high ^ word, 0x9e3779b1);
    high ^= high >>> 15;
    low = (Math.imul(low, 0x85ebca77) + high) | 0;
  }
  pair.start = start;
  pair.length = at - start;
  pair.high = high;
  pair.low = (low + pair.length - pair.nameLength) | 0;
  pair.counted = false;
  return true;
}

function unescape(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\([\\"n])/g, (_, char: string) => (char === 'n' ? '\n' : char));
}

// Decoding anew, where a slice would do, keeps the result from holding on to its whole line.
function textAt(start: number, end: number): string {
  return unescape(block.toString('utf8', start, end));
}

function nameAt(start: number, end: number): string {
  return bytes[start] === QUOTE ? textAt(start + 1, end - 1) : block.toString('latin1', start, end);
}

const LABEL_NAMES = new KnownText(view, nameAt);
const SAMPLE_NAMES = new KnownText(view, (start, end) => {
  const name = nameAt(start, end);
  return Object.assign(splitName(name), { vital: isVital(name) });
});
const DECLARATIONS = new KnownText(view, (start, end) => {
  const [, quoted, bare, type] = TYPE_LINE.exec(block.toString('utf8', start, end)) ?? [];
  return type === undefined ? undefined : { name: bare ?? unescape(quoted ?? ''), type: typeOf(type) };
});

/** Text on an earlier line of the block, and what it stood for. */
interface Seen {
  start: number;
  length: number;
}

interface SampleName extends Seen {
  name: string;
  family: Family;
  vital: boolean;
}

/** A label's `name="value"`. */
interface Pair extends Seen {
  /** Up to and including the opening quote. */
  nameLength: number;
  family: Family;
  label: Label;
  /** The two halves of the value's hash. */
  high: number;
  low: number;
  counted: boolean;
}

/** Counts the lines of one page, a block at a time. */
export class Scanner {
  readonly families = new Families();
  readonly vitals = new VitalsReader();
  series = 0;
  lines = 0;
  private readonly distinct = new DistinctValues();
  /** A histogram's lines take turns among a few names. */
  private recentNames: SampleName[] = [];
  /** The last seen at each position on a line. The next line mostly repeats them. */
  private pairs: Pair[] = [];
  private labelCount = 0;

  constructor(
    /** A label needs this many values before any is kept as an example. */
    private readonly examplesFrom: number,
    private readonly onMalformed: (start: number, end: number) => void,
  ) {}

  /** Scans `block` up to `end`, which follows a newline. */
  scan(end: number): void {
    this.recentNames = [];
    this.pairs = [];
    for (let start = 0; start < end;) {
      this.lines++;
      const at = skipBlanks(start);
      let newline = bytes[at] === NEWLINE ? at : bytes[at] === HASH ? this.comment(at) : this.sample(at);
      if (newline === BAD) {
        newline = block.indexOf(NEWLINE, at);
        this.onMalformed(at, newline);
      }
      if (newline - start > LIMITS.lineBytes) throw lineTooLong();
      start = newline + 1;
    }
  }

  private comment(start: number): number {
    const newline = block.indexOf(NEWLINE, start);
    if (bytes[start + 2] === CAPITAL_H) return newline;
    const declared = DECLARATIONS.at(start, Math.min(newline, start + 2 * LIMITS.nameBytes));
    if (declared) {
      this.families.declare(declared.name, declared.type);
      this.recentNames = [];
    }
    return newline;
  }

  private sample(start: number): number {
    // Prometheus 3 puts a name that needs quotes inside the braces.
    const braced = bytes[start] === OPEN;
    const nameStart = braced ? skipBlanks(start + 1) : start;
    const name = braced === (bytes[nameStart] === QUOTE) ? this.sampleName(nameStart) : undefined;
    if (!name) return BAD;

    const nameEnd = nameStart + name.length;
    let at = skipBlanks(nameEnd);
    this.labelCount = 0;
    if (braced && bytes[at] === CLOSE) at++;
    else if (bytes[at] === (braced ? COMMA : OPEN)) at = this.labels(at + 1, name.family);
    else if (braced || at === nameEnd) return BAD;
    if (at === BAD) return BAD;

    const valueStart = skipBlanks(at);
    const valueEnd = skipNumber(valueStart);
    const newline = valueEnd === BAD ? BAD : skipToNewline(valueEnd);
    if (newline === BAD) return BAD;

    this.countValues();
    this.series++;
    name.family.series++;
    if (name.vital) this.readVital(name.name, valueStart, valueEnd);
    return newline;
  }

  private sampleName(start: number): SampleName | undefined {
    for (const seen of this.recentNames) {
      const endsAlike = NAME_CHARS[bytes[start + seen.length] as number] === 0;
      if (endsAlike && repeats(start, seen.start, seen.length)) return seen;
    }
    const end = skipName(start);
    if (end === BAD) return undefined;
    const known = SAMPLE_NAMES.at(start, end);
    const { name, vital } = known;
    const seen = { start, length: end - start, name, family: this.families.ofSample(known), vital };
    if (this.recentNames.push(seen) > RECENT_NAMES) this.recentNames.shift();
    return seen;
  }

  /** Reads up to and including the closing brace. */
  private labels(start: number, family: Family): number {
    let at = skipBlanks(start);
    while (bytes[at] !== CLOSE) {
      let pair = this.pairs[this.labelCount];
      if (pair?.family !== family || !repeats(at, pair.start, pair.length)) {
        if (pair?.family !== family || !repeats(at, pair.start, pair.nameLength))
          pair = this.pairAt(at, family);
        if (!pair || !hashValue(at, pair)) return BAD;
        this.pairs[this.labelCount] = pair;
      }
      this.labelCount++;
      at = skipBlanks(at + pair.length);
      if (bytes[at] === COMMA) at = skipBlanks(at + 1);
      else if (bytes[at] !== CLOSE) return BAD;
    }
    return at + 1;
  }

  private pairAt(start: number, family: Family): Pair | undefined {
    if (this.labelCount === LIMITS.labelsPerSeries) {
      throw pastLimit(`a series with more than ${this.labelCount} labels`);
    }
    const end = skipName(start);
    if (end === BAD) return undefined;
    const equals = skipBlanks(end);
    if (bytes[equals] !== EQUALS) return undefined;
    const quote = skipBlanks(equals + 1);
    if (bytes[quote] !== QUOTE) return undefined;
    const label = this.families.label(family, LABEL_NAMES.at(start, end));
    return {
      start,
      length: 0,
      nameLength: quote + 1 - start,
      family,
      label,
      high: 0,
      low: 0,
      counted: false,
    };
  }

  /** Only once the whole line is known to be a sample. */
  private countValues(): void {
    for (let index = 0; index < this.labelCount; index++) {
      const pair = this.pairs[index] as Pair;
      if (pair.counted) continue;
      pair.counted = true;
      if (this.distinct.add(pair.label, pair.high, pair.low)) this.keepExample(pair);
    }
  }

  /** Keeps ever later values, because a leaking label's first few are usually its healthy ones. */
  private keepExample(pair: Pair): void {
    const { label } = pair;
    const count = label.exact;
    if (count < this.examplesFrom || (count > 3 && (count & (count - 1)) !== 0)) return;
    if ((label.examples ??= []).push(valueOf(pair)) > 3) label.examples.shift();
  }

  private readVital(name: string, start: number, end: number): void {
    this.vitals.read(name, Number(block.toString('latin1', start, end)), (wanted) => {
      const pair = this.pairs.find(({ label }, index) => index < this.labelCount && label.name === wanted);
      return pair && valueOf(pair);
    });
  }
}

function valueOf({ start, nameLength, length }: Pair): string {
  return textAt(start + nameLength, start + Math.min(length - 1, nameLength + MAX_EXAMPLE_BYTES));
}

export function lineTooLong(): Error {
  return pastLimit(`a line of more than ${formatCount(LIMITS.lineBytes)} bytes`);
}
