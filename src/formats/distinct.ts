import type { LabelCensus } from '../model/census.js';
import { formatCount } from '../text/format.js';
import { pastLimit } from './errors.js';
import { LIMITS } from './limits.js';

const REGISTERS = 1 << 16;

const rankOf = (low: number): number => Math.min(30, Math.clz32(low) + 1);

/**
 * A HyperLogLog with the martingale estimator: each change of a register adds the inverse of the chance
 * that a new value had of causing one. It is unbiased at every size, with a standard error of 0.33%.
 */
class Sketch {
  estimate = 0;
  private readonly ranks = new Uint8Array(REGISTERS);
  private chance = 1;

  /** Whether adding this hash would change anything. */
  lacks(high: number, low: number): boolean {
    return rankOf(low) > (this.ranks[high >>> 16] ?? 0);
  }

  /** Only for a hash that it lacks. */
  add(high: number, low: number): void {
    const register = high >>> 16;
    const rank = rankOf(low);
    const before = this.ranks[register] ?? 0;
    this.estimate += 1 / this.chance;
    this.chance -= (1 / (1 << before) - 1 / (1 << rank)) / REGISTERS;
    this.ranks[register] = rank;
  }
}

/** One label of one family. */
export class Label {
  exact = 0;
  /** Counts the values that came after the exact ones. */
  sketch: Sketch | undefined = undefined;
  examples: string[] | undefined = undefined;

  constructor(
    readonly name: string,
    /** Starts the hash of its values, so that all labels can share one table. */
    readonly seed: number,
  ) {}

  /** An estimate may overshoot, but a label has no more values than its family has `series`. */
  census(series: number): LabelCensus {
    const { name, exact, sketch, examples = [] } = this;
    if (!sketch) return { name, values: exact, examples };
    return { name, values: Math.min(series, exact + Math.round(sketch.estimate)), estimated: true, examples };
  }
}

/** The last step of MurmurHash3: every bit of the result depends on every bit of `hash`. */
function avalanche(hash: number): number {
  const once = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** The slot that holds a hash, or the empty one where it belongs. */
function slotOf(table: Int32Array, high: number, low: number): number {
  const mask = table.length - 2;
  let slot = high & mask;
  while (table[slot + 1] !== 0 && (table[slot] !== high || table[slot + 1] !== low)) slot = (slot + 2) & mask;
  return slot;
}

/** The label values of a page, as 63-bit hashes in one open-addressed table. */
export class DistinctValues {
  private table = new Int32Array(4096);
  private size = 0;

  /** Counts a value by the two halves of its hash. True if it was new and counted exactly. */
  add(label: Label, rawHigh: number, rawLow: number): boolean {
    const high = avalanche(rawHigh ^ Math.imul(rawLow, 0x27d4eb2f));
    // Zero marks an empty slot.
    const low = avalanche(rawLow) | 1;
    // The sketch is asked first because it fits the processor's cache, and the table does not.
    if (label.sketch?.lacks(high, low) === false) return false;
    const slot = slotOf(this.table, high, low);
    if (this.table[slot + 1] !== 0) return false;
    if (label.exact === LIMITS.exactValues) {
      (label.sketch ??= new Sketch()).add(high, low);
      return false;
    }
    if (this.size === LIMITS.labelValues) throw pastLimit(`more than ${formatCount(this.size)} label values`);
    this.table[slot] = high;
    this.table[slot + 1] = low;
    label.exact++;
    if (++this.size * 4 > this.table.length) this.grow();
    return true;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(old.length * 2);
    for (let from = 0; from < old.length; from += 2) {
      const high = old[from] ?? 0;
      const low = old[from + 1] ?? 0;
      if (low === 0) continue;
      const slot = slotOf(this.table, high, low);
      this.table[slot] = high;
      this.table[slot + 1] = low;
    }
  }
}
