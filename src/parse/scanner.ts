// The hot loop of the census. It reads each byte once, mostly four at a time, and makes a string only for a
// name that the lines just above did not have. test/parse/census.test.js holds it to a simple reference count.
import { KiB } from '../model/units.js';
import { formatCount } from '../text/format.js';
import { DistinctValues, type Label } from './distinct.js';
import { pastLimit } from './errors.js';
import { Families, type Family } from './families.js';
import { LIMITS } from './limits.js';
import { isVital, VitalsReader } from './vitals.js';

export const BLOCK_BYTES = 256 * KiB;

/**
 * The lines being scanned. Scans are synchronous, so all pages share it, and V8 compiles a constant buffer to
 * bare loads. Every line in it ends in a newline, which stops every loop; the slack is for reading whole words.
 */
export const block = Buffer.alloc(LIMITS.lineBytes + BLOCK_BYTES + 8);
const view = new DataView(block.buffer, block.byteOffset, block.length);

// Of the line being read, for each label: where its value starts and ends, and the two halves of its hash.
const values = new Int32Array(4 * LIMITS.labelsPerSeries);

const enum Char {
  Tab = 9,
  Newline = 10,
  Return = 13,
  Space = 32,
  Quote = 34,
  Hash = 35,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Zero = 48,
  Equals = 61,
  H = 72,
  Backslash = 92,
  E = 101,
  Open = 123,
  Close = 125,
}

/** What the functions below return in place of a position when the line is malformed. */
const BAD = -1;
const NAME_CHARS = Uint8Array.from({ length: 256 }, (_, code) =>
  Number(/[\w:]/.test(String.fromCharCode(code))),
);
const NAN = 0x4e614e;
const TYPE_LINE = /^#[ \t]*TYPE[ \t]+(?:"((?:[^"\\]|\\.)+)"|(\S+))[ \t]+(\w+)/;
const MAX_EXAMPLE_BYTES = 200;
const RECENT_NAMES = 4;

const byteAt = (at: number): number => view.getUint8(at);
const isDigit = (byte: number): boolean => (byte - Char.Zero) >>> 0 < 10;
const isBlank = (byte: Char): boolean => byte === Char.Space || byte === Char.Tab || byte === Char.Return;
const is = (at: number, char: number): boolean => view.getUint8(at) === char;

function skipBlanks(at: number): number {
  while (isBlank(byteAt(at))) at++;
  return at;
}

function skipDigits(at: number): number {
  while (isDigit(byteAt(at))) at++;
  return at;
}

function skipSign(at: number): number {
  return is(at, Char.Minus) || is(at, Char.Plus) ? at + 1 : at;
}

/** Skips a bare or quoted name. */
function skipName(start: number): number {
  let at = start;
  if (is(at, Char.Quote)) {
    for (at++; !is(at, Char.Quote); at++) {
      if (is(at, Char.Backslash)) at++;
      if (is(at, Char.Newline)) return BAD;
    }
    return at > start + 1 ? at + 1 : BAD;
  }
  while (NAME_CHARS[byteAt(at)] === 1) at++;
  return at === start || isDigit(byteAt(start)) ? BAD : at;
}

function skipNumber(start: number): number {
  if ((view.getInt32(start, true) & 0xffffff) === NAN) return start + 3;
  const first = skipSign(start);
  let at = skipDigits(first);
  const dots = is(at, Char.Dot) ? 1 : 0;
  if (dots === 1) at = skipDigits(at + 1);
  if (at === first + dots) {
    const word = /^(?:inf(?:inity)?|nan)/i.exec(block.toString('latin1', first, first + 8));
    return word ? first + word[0].length : BAD;
  }
  if ((byteAt(at) | 0x20) !== (Char.E as number)) return at;
  const exponent = skipSign(at + 1);
  return isDigit(byteAt(exponent)) ? skipDigits(exponent) : BAD;
}

/** Skips what may follow a value (a timestamp, an exemplar) up to the newline. */
function skipToNewline(start: number): number {
  if (is(start, Char.Newline)) return start;
  if (!isBlank(byteAt(start))) return BAD;
  let at = skipBlanks(start);
  if (!is(at, Char.Newline) && !is(at, Char.Hash)) {
    at = skipNumber(at);
    if (at === BAD) return BAD;
    at = skipBlanks(at);
  }
  if (is(at, Char.Hash)) return block.indexOf(Char.Newline, at);
  return is(at, Char.Newline) ? at : BAD;
}

/** Whether the bytes at `at` repeat those at `earlier`. Those hold no newline, so this stays on its line. */
function repeats(at: number, earlier: number, length: number): boolean {
  let offset = 0;
  for (; offset + 4 <= length; offset += 4) {
    if (view.getInt32(at + offset, true) !== view.getInt32(earlier + offset, true)) return false;
  }
  for (; offset < length; offset++) if (byteAt(at + offset) !== byteAt(earlier + offset)) return false;
  return true;
}

/** Whether any of four bytes is a quote, a backslash or a newline: `(x - 1) & ~x` tops only a zero byte. */
function hasSpecial(word: number): boolean {
  const zeroes =
    ((word ^ 0x22222222) - 0x01010101) |
    ((word ^ 0x5c5c5c5c) - 0x01010101) |
    ((word ^ 0x0a0a0a0a) - 0x01010101);
  return (zeroes & ~word & 0x80808080) !== 0;
}

/** Hashes the label value at `start` into `values`, and returns the position of its closing quote. */
function hashValue(start: number, seed: number, slot: number): number {
  let at = start;
  let high = seed;
  let low = ~seed;
  for (;;) {
    let word = view.getInt32(at, true);
    if (hasSpecial(word)) {
      word = byteAt(at++);
      if (word === (Char.Quote as number)) break;
      if (word === (Char.Backslash as number)) word |= byteAt(at++) << 8;
      if (is(at - 1, Char.Newline)) return BAD;
    } else {
      at += 4;
    }
    high = Math.imul(high ^ word, 0x9e3779b1);
    high ^= high >>> 15;
    low = (Math.imul(low, 0x85ebca77) + high) | 0;
  }
  values[slot] = start;
  values[slot + 1] = at - 1;
  values[slot + 2] = high;
  values[slot + 3] = (low + at - start) | 0;
  return at - 1;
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
  return is(start, Char.Quote) ? textAt(start + 1, end - 1) : block.toString('latin1', start, end);
}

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

/** From the start of a label's name to the opening quote of its value. */
interface LabelName extends Seen {
  family: Family;
  label: Label;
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
  /** By position on the line. */
  private recentLabels: LabelName[] = [];
  private labelCount = 0;

  constructor(
    /** A label needs this many values before any is kept as an example. */
    private readonly examplesFrom: number,
    private readonly onMalformed: (start: number, end: number) => void,
  ) {}

  /** Scans `block` up to `end`, which follows a newline. */
  scan(end: number): void {
    this.recentNames = [];
    this.recentLabels = [];
    for (let start = 0; start < end;) {
      this.lines++;
      const at = skipBlanks(start);
      let newline = is(at, Char.Newline) ? at : is(at, Char.Hash) ? this.comment(at) : this.sample(at);
      if (newline === BAD) {
        newline = block.indexOf(Char.Newline, at);
        this.onMalformed(at, newline);
      }
      if (newline - start > LIMITS.lineBytes) throw lineTooLong();
      start = newline + 1;
    }
  }

  private comment(start: number): number {
    const newline = block.indexOf(Char.Newline, start);
    if (is(start + 2, Char.H)) return newline;
    const [, quoted, bare, type] = TYPE_LINE.exec(block.toString('utf8', start, newline)) ?? [];
    if (type !== undefined) {
      this.families.declare(bare ?? unescape(quoted ?? ''), type);
      this.recentNames = [];
    }
    return newline;
  }

  private sample(start: number): number {
    // Prometheus 3 puts a name that needs quotes inside the braces.
    const braced = is(start, Char.Open);
    const nameStart = braced ? skipBlanks(start + 1) : start;
    const name = braced === is(nameStart, Char.Quote) ? this.sampleName(nameStart) : undefined;
    if (!name) return BAD;

    const nameEnd = nameStart + name.length;
    let at = skipBlanks(nameEnd);
    this.labelCount = 0;
    if (braced && is(at, Char.Close)) at++;
    else if (is(at, braced ? Char.Comma : Char.Open)) at = this.labels(at + 1, name.family);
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
      if (repeats(start, seen.start, seen.length) && NAME_CHARS[byteAt(start + seen.length)] === 0)
        return seen;
    }
    const end = skipName(start);
    if (end === BAD) return undefined;
    const name = nameAt(start, end);
    const seen = {
      start,
      length: end - start,
      name,
      family: this.families.ofSample(name),
      vital: isVital(name),
    };
    if (this.recentNames.push(seen) > RECENT_NAMES) this.recentNames.shift();
    return seen;
  }

  /** Reads up to and including the closing brace. */
  private labels(start: number, family: Family): number {
    let at = skipBlanks(start);
    while (!is(at, Char.Close)) {
      let seen = this.recentLabels[this.labelCount];
      if (seen?.family !== family || !repeats(at, seen.start, seen.length)) seen = this.labelName(at, family);
      if (!seen) return BAD;
      at = hashValue(at + seen.length, seen.label.seed, 4 * this.labelCount++);
      if (at === BAD) return BAD;
      at = skipBlanks(at + 1);
      if (is(at, Char.Comma)) at = skipBlanks(at + 1);
      else if (!is(at, Char.Close)) return BAD;
    }
    return at + 1;
  }

  private labelName(start: number, family: Family): LabelName | undefined {
    if (this.labelCount === LIMITS.labelsPerSeries) {
      throw pastLimit(`a series with more than ${this.labelCount} labels`);
    }
    const end = skipName(start);
    if (end === BAD) return undefined;
    const equals = skipBlanks(end);
    if (!is(equals, Char.Equals)) return undefined;
    const quote = skipBlanks(equals + 1);
    if (!is(quote, Char.Quote)) return undefined;
    const label = this.families.label(family, nameAt(start, end));
    return (this.recentLabels[this.labelCount] = { start, length: quote + 1 - start, family, label });
  }

  /** Only once the whole line is known to be a sample. */
  private countValues(): void {
    for (let index = 0; index < this.labelCount; index++) {
      const { label } = this.recentLabels[index] as LabelName;
      const high = values[4 * index + 2] ?? 0;
      const low = values[4 * index + 3] ?? 0;
      if (high === label.lastHigh && low === label.lastLow) continue;
      label.lastHigh = high;
      label.lastLow = low;
      if (this.distinct.add(label, high, low)) this.keepExample(label, index);
    }
  }

  /** Keeps ever later values, because a leaking label's first few are usually its healthy ones. */
  private keepExample(label: Label, index: number): void {
    const count = label.exact;
    if (count < this.examplesFrom || (count > 3 && (count & (count - 1)) !== 0)) return;
    if ((label.examples ??= []).push(valueOf(index)) > 3) label.examples.shift();
  }

  private readVital(name: string, start: number, end: number): void {
    this.vitals.read(name, Number(block.toString('latin1', start, end)), (wanted) => {
      const index = this.recentLabels.findIndex(({ label }) => label.name === wanted);
      return index >= 0 && index < this.labelCount ? valueOf(index) : undefined;
    });
  }
}

function valueOf(index: number): string {
  const start = values[4 * index] ?? 0;
  return textAt(start, Math.min(values[4 * index + 1] ?? 0, start + MAX_EXAMPLE_BYTES));
}

export function lineTooLong(): Error {
  return pastLimit(`a line of more than ${formatCount(LIMITS.lineBytes)} bytes`);
}
