import { release } from '../../../profiles/objects/arrays.js';
import { ROOT } from '../../../profiles/objects/graph.js';
import { Column } from './column.js';

/** Of the slots of the table, so that a search soon meets an empty one. */
const MAX_LOAD = 0.7;

/** Addresses in six bytes each, which is all that a machine uses of the eight. */
export class Addresses {
  readonly low: Column;
  /** Two to a number. */
  private readonly high: Column;

  constructor(what: 'objects' | 'references') {
    [this.low, this.high] = [new Column(what), new Column(what)];
  }

  push(address: number): void {
    const index = this.low.length;
    const high = (address / 2 ** 32) & 0xffff;
    this.low.push(address >>> 0);
    if (index & 1) this.high.values[index >>> 1] = (this.high.values[index >>> 1] ?? 0) | (high << 16);
    else this.high.push(high);
  }

  /** Replaces each address in `low` with its index among `objects`, or with the root. That uses both up. */
  resolve(objects: Addresses): void {
    const slots = new Uint32Array(Math.ceil(objects.low.length / MAX_LOAD) + 1);
    const [known, targets] = [objects.low.values, this.low.values];
    const slotOf = (low: number, high: number): number => {
      // Neighbours stay neighbours within 256 bytes, which spares most misses of the processor's cache.
      const block = Math.imul((low >>> 8) ^ ((high + (low & 7)) << 24), 0x9e3779b1) >>> 0;
      let slot = (Math.floor((block / 2 ** 32) * slots.length) + ((low & 0xff) >>> 4)) % slots.length;
      for (
        let object;
        (object = slots[slot] ?? ROOT) !== ROOT;
        slot = slot + 1 === slots.length ? 0 : slot + 1
      )
        if (known[object] === low && objects.highAt(object) === high) break;
      return slot;
    };
    for (let at = ROOT + 1; at < objects.low.length; at++)
      slots[slotOf(known[at] ?? 0, objects.highAt(at))] = at;
    for (let at = 0; at < this.low.length; at++)
      targets[at] = slots[slotOf(targets[at] ?? 0, this.highAt(at))] ?? ROOT;
    release(slots);
    for (const column of [objects.low, objects.high, this.high]) column.discard();
  }

  private highAt(index: number): number {
    return ((this.high.values[index >>> 1] ?? 0) >>> (16 * (index & 1))) & 0xffff;
  }
}
