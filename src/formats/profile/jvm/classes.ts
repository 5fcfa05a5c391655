// What a heap dump says of its classes and its threads' stacks, before the objects.
import type { ObjectType, Step, Steps } from '../../../profiles/objects/graph.js';
import { damaged, DUMP_LIMITS, tooMany } from '../dump.js';
import { type Bytes, HEAP_DUMP } from './bytes.js';
import { className, fieldStep, isJdk, staticStep, typeOfClass } from './steps.js';

const RECORD = { name: 1, class: 2, frame: 4, stack: 5 };
const OBJECT = 2;
const INT = 10;
/** By the code of a primitive type, from 4: boolean, char, float, double, byte, short, int and long. */
const PRIMITIVES = { letters: 'ZCFDBSIJ', bytes: [1, 2, 4, 8, 1, 2, 4, 8] };
const MAX_NAME_BYTES = 1024;
const MAX_SUPERCLASSES = 1000;
/** A class that has been loaded so often is no root: what keeps its loaders is the question. */
const MIN_RELOADS = 3;

export interface JavaClass {
  id: number;
  name: string;
  superclass: number;
  fields: { name: string; type: number }[];
}

/** How to read the objects of a class. */
export interface Layout {
  type: number;
  /** In the heap, and in the dump. */
  bytes: number;
  dumpedBytes: number;
  /** For each reference, the bytes to skip before it and its step. `tail` is what follows the last. */
  references: { gap: number; step: number }[];
  tail: number;
  keepsClass: boolean;
}

const aligned = (bytes: number): number => 8 * Math.ceil(bytes / 8);

export class Classes {
  readonly types: ObjectType[] = [{ name: '(roots)', isPart: true }];
  readonly byId = new Map<number, JavaClass>();
  /** A dump has no sizes, but its class Unsafe has these two. The defaults are those of a heap under 32 GiB. */
  private readonly unsafe = new Map([
    ['ARRAY_OBJECT_INDEX_SCALE', 4],
    ['ARRAY_BYTE_BASE_OFFSET', 16],
  ]);
  private readonly names = new Map<number, string>();
  private readonly classNames = new Map<number, string>();
  private readonly namesBySerial = new Map<number, string>();
  private readonly loaded = new Map<string, Set<number>>();
  private readonly frames = new Map<number, Step & { isJdk: boolean }>();
  private readonly stacks = new Map<number, number[]>();
  private readonly layouts = new Map<number, Layout>();
  private readonly typeIndexes = new Map<string, number>();

  constructor(
    private readonly bytes: Bytes,
    private readonly steps: Steps,
  ) {}

  /** Reads as much of a record outside the heap as is of use. */
  readRecord(tag: number, length: number): void {
    const { bytes } = this;
    if (this.names.size + this.classNames.size + this.frames.size > DUMP_LIMITS.names) throw tooMany('names');
    if (tag === RECORD.name)
      this.names.set(bytes.id(), bytes.text(Math.min(length - bytes.idBytes, MAX_NAME_BYTES)));
    else if (tag === RECORD.class) {
      const [serial, id, , name] = [bytes.u32(), bytes.id(), bytes.u32(), className(this.name())];
      this.classNames.set(id, name);
      this.namesBySerial.set(serial, name);
      this.loaded.set(name, (this.loaded.get(name) ?? new Set<number>()).add(id));
    } else if (tag === RECORD.frame) {
      const [id, method, , file] = [bytes.id(), this.name(), bytes.id(), this.name()];
      const [owner = '', line] = [this.namesBySerial.get(bytes.u32()), bytes.u32() | 0];
      const source = file !== '' && line > 0 && { file, line };
      this.frames.set(id, { text: `(a variable in ${owner}.${method})`, ...source, isJdk: isJdk(owner) });
    } else if (tag === RECORD.stack) {
      const [, thread, depth] = [bytes.u32(), bytes.u32(), bytes.u32()];
      if (depth * bytes.idBytes <= Math.min(length, bytes.ready))
        this.stacks.set(
          thread,
          Array.from({ length: depth }, () => bytes.id()),
        );
    }
  }

  /** The method that runs at a depth of a thread's stack. */
  frame(thread: number, depth: number): (Step & { isJdk: boolean }) | undefined {
    return this.frames.get(this.stacks.get(thread)?.[depth] ?? NaN);
  }

  /** Reads a class, and gives each reference that it has to `refer`. Returns the bytes of its static fields. */
  readClass(id: number, refer: (address: number, step?: number) => void): number {
    const { bytes } = this;
    const name = this.classNames.get(id) ?? '(unknown class)';
    const [, superclass, loader] = [bytes.u32(), bytes.id(), bytes.id()];
    refer(loader);
    bytes.skip(4 * bytes.idBytes + 4);
    for (let constants = bytes.u16(); constants > 0; constants--) {
      bytes.skip(2);
      bytes.skip(this.dumpedBytes(bytes.u8()));
    }
    let size = 0;
    for (let statics = bytes.u16(); statics > 0; statics--) {
      const [field, type] = [this.name(), bytes.u8()];
      size += this.heapBytes(type);
      if (type === OBJECT) refer(bytes.id(), staticStep(this.steps, name, field));
      else if (type >= INT && name.endsWith('.misc.Unsafe') && this.unsafe.has(field)) {
        bytes.skip(this.dumpedBytes(type) - 4);
        const value = bytes.u32();
        if (value > 0) this.unsafe.set(field, value);
      } else bytes.skip(this.dumpedBytes(type));
    }
    const fields = Array.from({ length: bytes.u16() }, () => ({ name: this.name(), type: bytes.u8() }));
    this.byId.set(id, { id, name, superclass, fields });
    return aligned(size);
  }

  isReloaded(name: string): boolean {
    return (this.loaded.get(name)?.size ?? 0) >= MIN_RELOADS && !name.includes('$Lambda');
  }

  layoutOf(id: number): Layout {
    let layout = this.layouts.get(id);
    if (!layout) this.layouts.set(id, (layout = this.newLayout(id)));
    return layout;
  }

  typeOf(name: string): number {
    let index = this.typeIndexes.get(name);
    if (index === undefined) this.typeIndexes.set(name, (index = this.types.push(typeOfClass(name)) - 1));
    return index;
  }

  typeOfObjectArray(id: number): number {
    return this.typeOf(this.classNames.get(id) ?? '[Ljava.lang.Object;');
  }

  typeOfPrimitiveArray(type: number): number {
    return this.typeOf(`[${PRIMITIVES.letters[type - 4] ?? ''}`);
  }

  arrayBytes(length: number, type = OBJECT): number {
    return aligned((this.unsafe.get('ARRAY_BYTE_BASE_OFFSET') ?? 0) + length * this.heapBytes(type));
  }

  dumpedBytes(type: number): number {
    const size = type === OBJECT ? this.bytes.idBytes : PRIMITIVES.bytes[type - 4];
    if (size === undefined) throw damaged(HEAP_DUMP);
    return size;
  }

  private heapBytes(type: number): number {
    return type === OBJECT ? (this.unsafe.get('ARRAY_OBJECT_INDEX_SCALE') ?? 0) : this.dumpedBytes(type);
  }

  private name(): string {
    return this.names.get(this.bytes.id()) ?? '';
  }

  private newLayout(id: number): Layout {
    const own = this.byId.get(id);
    if (!own) throw damaged(HEAP_DUMP);
    // An object's header is an array's without the length.
    const header = Math.min(16, (this.unsafe.get('ARRAY_BYTE_BASE_OFFSET') ?? 0) - 4);
    const keepsClass = this.isReloaded(own.name);
    const layout: Layout = {
      type: this.typeOf(own.name),
      bytes: header,
      dumpedBytes: 0,
      references: [],
      tail: 0,
      keepsClass,
    };
    let depth = 0;
    for (let owner: JavaClass | undefined = own; owner; owner = this.byId.get(owner.superclass)) {
      if (++depth > MAX_SUPERCLASSES) throw damaged(HEAP_DUMP);
      for (const { name, type } of owner.fields) {
        layout.bytes += this.heapBytes(type);
        layout.dumpedBytes += this.dumpedBytes(type);
        if (type === OBJECT)
          layout.references.push({ gap: layout.tail, step: fieldStep(this.steps, owner.name, name) });
        layout.tail = type === OBJECT ? 0 : layout.tail + this.dumpedBytes(type);
      }
    }
    return { ...layout, bytes: aligned(layout.bytes) };
  }
}
