// Reads a JVM's .hprof: records of names, classes and stacks, and then the heap in segments.
// The contents of primitive arrays, and so of all strings, are skipped unread.
import type { Profile } from '../../../model/profile.js';
import { type ObjectGraph, STEP, Steps } from '../../../profiles/objects/graph.js';
import type { Chunks } from '../../saved.js';
import { appended, damaged, summarizeDump } from '../dump.js';
import { Addresses } from './addresses.js';
import { Bytes, HEAP_DUMP, MAX_RECORD_BYTES } from './bytes.js';
import { Classes } from './classes.js';
import { Column } from './column.js';
import { finishSteps, isJdk } from './steps.js';

const RECORD = { heap: 0x0c, segment: 0x1c, end: 0x2c };
const IN_HEAP = {
  variable: 3,
  thread: 8,
  class: 0x20,
  object: 0x21,
  objectArray: 0x22,
  primitiveArray: 0x23,
};
/** By tag, what follows the id of a root: further ids, and bytes. */
const ROOTS = new Map([
  [0xff, [0, 0]],
  [1, [1, 0]],
  [2, [0, 8]],
  [4, [0, 4]],
  [5, [0, 0]],
  [6, [0, 4]],
  [7, [0, 0]],
]);
const SIGNATURE = 'JAVA PROFILE 1.0.2\0';
const FILE_HEADER_BYTES = 31;
const RECORD_HEADER_BYTES = 9;
/** No object has such an address, so these stand for the two that refer to the roots. */
const [NEAR_ROOTS, FAR_ROOTS] = [2 ** 48 - 1, 2 ** 48 - 3];

class HeapReader {
  readonly steps = new Steps();
  readonly classes: Classes;
  private readonly addresses = new Addresses('objects');
  private readonly typeOf = new Column('objects');
  private readonly sizeOf = new Column('objects');
  private readonly firstReference = new Column('objects');
  private readonly targets = new Addresses('references');
  private readonly stepOf = new Column('references');
  private readonly threads: number[] = [];
  /** Those of the user's own methods. */
  private readonly variables: { address: number; step: number; depth: number }[] = [];
  private readonly otherRoots: number[] = [];
  /** The elements of an array that are still to come. */
  private elementsLeft = 0;

  constructor(private readonly bytes: Bytes) {
    this.classes = new Classes(bytes, this.steps);
    // The roots come last in a dump, and the root's references must come first.
    this.addObject(0, 0, 0);
    this.refer(NEAR_ROOTS, STEP.inside);
  }

  async readSegment(end: number): Promise<void> {
    const { bytes } = this;
    while (bytes.position < end) {
      await bytes.fill(Math.min(end - bytes.position, MAX_RECORD_BYTES));
      const stop = bytes.position + bytes.ready;
      const safeEnd = stop >= end ? end : stop - MAX_RECORD_BYTES + 1;
      while (bytes.position < safeEnd) {
        if (this.elementsLeft === 0) this.readItem();
        else {
          this.elementsLeft--;
          this.refer(bytes.id(), STEP.value);
        }
      }
    }
    if (bytes.position > end || this.elementsLeft > 0) throw damaged(HEAP_DUMP);
  }

  finish(): ObjectGraph {
    const { classes, steps } = this;
    // Of two paths that are equally short the first is taken, so the user's classes lead, always in one order.
    const roots = [...classes.byId.values()]
      .filter(({ name }) => !classes.isReloaded(name))
      .map(({ id, name }) => ({ id, key: `${Number(isJdk(name))}${name}` }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    this.addObject(NEAR_ROOTS, 0, 0);
    for (const { id } of roots) this.refer(id, STEP.inside);
    const thread = steps.indexOf({ text: '(a thread)', startsPath: true });
    for (const address of this.threads) this.refer(address, thread);
    for (const { address, step } of this.variables.sort((a, b) => b.depth - a.depth))
      this.refer(address, step);
    // As a list grows, the JDK's own variables hold its array, which would make a shorter path than the list's.
    this.refer(FAR_ROOTS);
    this.addObject(FAR_ROOTS, 0, 0);
    for (const address of this.otherRoots) this.refer(address);
    this.firstReference.push(this.stepOf.length);
    this.targets.resolve(this.addresses);
    const graph = {
      typeOf: this.typeOf.finish(),
      sizeOf: this.sizeOf.finish(),
      firstReference: this.firstReference.finish(),
      targets: this.targets.low.finish(),
      stepOf: this.stepOf.finish(),
      types: classes.types,
      steps: steps.all,
    };
    finishSteps(graph, steps);
    return graph;
  }

  private readItem(): void {
    const { bytes, classes } = this;
    const tag = bytes.u8();
    const address = bytes.id();
    if (tag === IN_HEAP.object) this.readObject(address);
    else if (tag === IN_HEAP.primitiveArray) {
      bytes.skip(4);
      const length = bytes.u32();
      const type = bytes.u8();
      this.addObject(address, classes.typeOfPrimitiveArray(type), classes.arrayBytes(length, type));
      bytes.skip(length * classes.dumpedBytes(type));
    } else if (tag === IN_HEAP.objectArray) {
      bytes.skip(4);
      this.elementsLeft = bytes.u32();
      this.addObject(address, classes.typeOfObjectArray(bytes.id()), classes.arrayBytes(this.elementsLeft));
    } else if (tag === IN_HEAP.class) {
      this.addObject(address, classes.typeOf('java.lang.Class'), 0);
      this.sizeOf.values[this.sizeOf.length - 1] = classes.readClass(address, this.refer.bind(this));
    } else this.readRoot(tag, address);
  }

  private readObject(address: number): void {
    const { bytes } = this;
    bytes.skip(4);
    const classId = bytes.id();
    const layout = this.classes.layoutOf(classId);
    if (bytes.u32() !== layout.dumpedBytes) throw damaged(HEAP_DUMP);
    this.addObject(address, layout.type, layout.bytes);
    for (const { gap, step } of layout.references) {
      bytes.skip(gap);
      this.refer(bytes.id(), step);
    }
    bytes.skip(layout.tail);
    if (layout.keepsClass) this.refer(classId);
  }

  private readRoot(tag: number, address: number): void {
    const { bytes } = this;
    if (tag === IN_HEAP.thread) {
      this.threads.push(address);
      bytes.skip(8);
    } else if (tag === IN_HEAP.variable) {
      const [thread, depth] = [bytes.u32(), bytes.u32()];
      const frame = this.classes.frame(thread, depth);
      if (!frame || frame.isJdk) this.otherRoots.push(address);
      else {
        const step = this.steps.indexOf({
          ...frame,
          startsPath: true,
          heldBy: 'local variable',
          isDetour: true,
        });
        this.variables.push({ address, step, depth });
      }
    } else {
      const [ids, more = 0] = ROOTS.get(tag) ?? [];
      if (ids === undefined) throw damaged(HEAP_DUMP);
      this.otherRoots.push(address);
      bytes.skip(ids * bytes.idBytes + more);
    }
  }

  private addObject(address: number, type: number, size: number): void {
    this.addresses.push(address);
    this.typeOf.push(type);
    this.sizeOf.push(Math.min(size, 2 ** 32 - 1));
    this.firstReference.push(this.stepOf.length);
  }

  private refer(address: number, step: number = STEP.detour): void {
    if (address === 0) return;
    this.targets.push(address);
    this.stepOf.push(step);
  }
}

async function readRecords(bytes: Bytes): Promise<ObjectGraph> {
  const heap = new HeapReader(bytes);
  let isWhole = false;
  while (!isWhole) {
    if (bytes.ready < RECORD_HEADER_BYTES) await bytes.fill(RECORD_HEADER_BYTES);
    const [tag, , length] = [bytes.u8(), bytes.u32(), bytes.u32()];
    const end = bytes.position + length;
    if (tag === 0 || tag > RECORD.end) throw damaged(HEAP_DUMP);
    if (tag === RECORD.heap || tag === RECORD.segment) await heap.readSegment(end);
    else {
      if (bytes.ready < length) await bytes.fill(Math.min(length, MAX_RECORD_BYTES));
      heap.classes.readRecord(tag, length);
      if (bytes.position > end) throw damaged(HEAP_DUMP);
      bytes.skip(end - bytes.position);
    }
    isWhole = tag === RECORD.heap || tag === RECORD.end;
  }
  await bytes.fill(0);
  const hasMore = await bytes.fill(SIGNATURE.length).then(
    () => true,
    () => false,
  );
  if (hasMore && bytes.text(SIGNATURE.length) === SIGNATURE) throw appended(HEAP_DUMP);
  return heap.finish();
}

export async function readHeapDump(chunks: Chunks): Promise<Profile> {
  let time: number | undefined;
  const objects = await summarizeDump(chunks, async (iterator) => {
    const bytes = new Bytes(iterator);
    await bytes.fill(FILE_HEADER_BYTES);
    bytes.skip(SIGNATURE.length);
    bytes.idBytes = bytes.u32();
    if (bytes.idBytes !== 4 && bytes.idBytes !== 8) throw damaged(HEAP_DUMP);
    time = (bytes.u32() * 2 ** 32 + bytes.u32()) / 1000 || undefined;
    return readRecords(bytes).catch((error: unknown) => {
      // A length that is wrong leads out of the window.
      throw error instanceof RangeError && error.message.includes('DataView') ? damaged(HEAP_DUMP) : error;
    });
  });
  return { kind: 'heap', runtime: 'jvm', type: 'objects', time, stacks: [], objects };
}
