// Gives a snapshot's types and references the names that they have in the user's code.
import { type Numbers, release } from '../../../profiles/objects/arrays.js';
import { type ObjectGraph, type ObjectType, ROOT, STEP, Steps } from '../../../profiles/objects/graph.js';
import { isWords, KINDS, NODE_SYMBOL, type SnapshotNames, USE } from './names.js';

/** A type as the snapshot has it. A class or a function is a type for each place that defines one. */
export interface RawType {
  kind: string;
  /** An index into the strings. The name of a string is its value, so these kinds have none. */
  name?: number;
  script?: number;
  line?: number;
}

/** The graph before it has names. A reference's step is `KINDS` times its name's index, plus its kind's. */
export interface RawGraph extends Omit<ObjectGraph, 'types' | 'steps'> {
  types: RawType[];
  referenceKinds: string[];
  /** By object: the index of its name or, for a string, its value. */
  nameOf: Numbers;
  /** A function of each script. */
  functionOfScript: Map<number, number>;
}

/** V8's own references that the user would think of as the object itself, or as a closure's scope. */
const INSIDE = /^(?:context|previous|table|elements|properties|buffer|backing_store|first|second|parent)$/;
/** The parts of compiled code that list the names in its source. */
const LISTS_NAMES = /^(?:\(constant pool\)|system \/ (?:ScopeInfo|ObjectBoilerplateDescription)|)$/;
/** V8 drops the code that has run only once, and with it the proof that a name such as this was in it. */
const CAMEL_CASE = /^[_$#]{0,2}[a-z]{1,12}(?:[A-Z][a-z]{1,12}){0,3}_{0,2}$/;
/** An object of a class with more references than this is used as a dictionary. */
const MAX_FIELDS = 32;
/** A longer name that the program also holds as a value may be a secret that was written into the code. */
const MAX_COMMON_WORD = 10;

const IDENTIFIER = /^[\p{L}_$#][\p{L}\d_$.]{0,100}$/u;

const TYPE_OF_KIND: Partial<Record<string, string>> = {
  string: 'string',
  'concatenated string': 'string',
  'sliced string': 'string',
  number: 'number',
  bigint: 'bigint',
  symbol: 'symbol',
  regexp: 'RegExp',
  array: '(elements)',
  code: '(compiled code)',
  native: '(native memory)',
};

class Namer {
  readonly steps = new Steps();
  /** By index: the names that compiled code lists, and those that are also some object's value. */
  private readonly inCode = new Set<number>();
  private readonly asValue = new Set<number>();
  private readonly known = new Map<number, number>();
  private readonly unnamed: number[] = [];
  private readonly typeNames: string[];

  constructor(
    private readonly raw: RawGraph,
    private readonly names: SnapshotNames,
  ) {
    this.typeNames = raw.types.map(({ name }) => names.textOf(name) ?? '');
    this.findUses();
  }

  types(): ObjectType[] {
    const files = new Map<number | undefined, string | undefined>();
    for (const [script, closure] of this.raw.functionOfScript) {
      const found = this.follow(this.follow(closure, /^shared$/), /^script/);
      // A script from a data: address has its source for a name.
      const file = this.typeNames[this.raw.typeOf[found] ?? 0]?.replace(
        /^system \/ Script(?: \/ )?|^data:.*|\?.*/s,
        '',
      );
      files.set(script, file?.replace(/^file:\/\//, '') || undefined);
    }
    return this.raw.types.map((type, at) => {
      const file = files.get(type.script);
      return {
        ...typeOf(type, this.typeNames[at] ?? ''),
        ...(file !== undefined && { file, line: type.line }),
      };
    });
  }

  /** Replaces each reference's name and kind with its step. */
  nameReferences(): void {
    const { firstReference, stepOf, targets, typeOf, types } = this.raw;
    const isMap = this.typeNames.map((name) => name === 'Map' || name === 'Set');
    const tables = new Set<number>();
    for (let object = 0; object < typeOf.length; object++)
      if (isMap[typeOf[object] ?? 0]) tables.add(this.follow(object, /^table$/));
    const isTable = types.map(({ kind }) => kind === 'array' || kind === 'hidden');
    const isRoots = types.map(({ kind }) => kind === 'synthetic');
    const maxFields = this.typeNames.map((name) =>
      isGlobal(name) ? Infinity : name === 'Object' ? 0 : MAX_FIELDS,
    );
    for (let object = 0; object < typeOf.length; object++) {
      const start = firstReference[object] ?? 0;
      const end = firstReference[object + 1] ?? 0;
      const type = typeOf[object] ?? 0;
      const hasFields = end - start <= (maxFields[type] ?? 0);
      const keySlot = isTable[type] && tables.has(object) ? this.slotOfKeys(start, end) : undefined;
      for (let reference = start; reference < end; reference++) {
        const raw = stepOf[reference] ?? 0;
        const use = this.names.useOf(Math.floor(raw / KINDS));
        // A weak map's value lives as long as its key does, so only the key's reference holds it.
        if (use === USE.weakMapEntry && isTable[type]) targets[reference] = ROOT;
        if (isRoots[type]) {
          const isUsers = object === ROOT && isGlobal(this.typeNames[typeOf[targets[reference] ?? 0] ?? 0]);
          const isShortcut = this.raw.referenceKinds[raw % KINDS] === 'shortcut';
          stepOf[reference] = isUsers ? this.globalStep() : isShortcut ? STEP.inside : STEP.detour;
        } else if (keySlot !== undefined && use >= USE.firstSlot)
          stepOf[reference] = use === keySlot ? STEP.key : STEP.value;
        else stepOf[reference] = this.stepOf(raw, use, hasFields);
      }
    }
  }

  private findUses(): void {
    const { firstReference, stepOf, targets, typeOf, nameOf, types, referenceKinds } = this.raw;
    const isString = types.map(({ kind }) => kind === 'string');
    const listsNames = types.map(
      ({ kind }, at) => kind === 'code' && LISTS_NAMES.test(this.typeNames[at] ?? ''),
    );
    const givesValue = referenceKinds.map((kind) => ['property', 'element', 'context'].includes(kind));
    for (let object = 0; object < typeOf.length; object++) {
      const isCode = listsNames[typeOf[object] ?? 0];
      const end = firstReference[object + 1] ?? 0;
      for (let reference = firstReference[object] ?? 0; reference < end; reference++) {
        if (!isCode && !givesValue[(stepOf[reference] ?? 0) % KINDS]) continue;
        const target = targets[reference] ?? 0;
        const name = nameOf[target] ?? 0;
        if (isString[typeOf[target] ?? 0] && this.names.useOf(name) === USE.kept)
          (isCode ? this.inCode : this.asValue).add(name);
      }
    }
  }

  /** A map's table has three slots for each entry: the key, the value, and a number. A number is no reference. */
  private slotOfKeys(start: number, end: number): number {
    const isUsed = [false, false, false];
    for (let reference = start; reference < end; reference++) {
      const slot = this.names.useOf(Math.floor((this.raw.stepOf[reference] ?? 0) / KINDS)) - USE.firstSlot;
      if (slot >= 0) isUsed[slot] = true;
    }
    // A set's table has two slots for each, so all three remainders occur.
    return USE.firstSlot + isUsed.findIndex((used, slot) => used && !isUsed[(slot + 2) % 3]);
  }

  private stepOf(raw: number, use: number, hasFields: boolean): number {
    // All the names that were not kept are alike.
    if (use !== USE.kept)
      return (this.unnamed[use * KINDS + (raw % KINDS)] ??= this.newStep(raw, use, hasFields));
    const key = 2 * raw + Number(hasFields);
    let step = this.known.get(key);
    if (step === undefined) this.known.set(key, (step = this.newStep(raw, use, hasFields)));
    return step;
  }

  private newStep(raw: number, use: number, hasFields: boolean): number {
    const [kind, index] = [this.raw.referenceKinds[raw % KINDS], Math.floor(raw / KINDS)];
    const name = this.names.textOf(index);
    if (kind === 'element') return STEP.value;
    if (kind === 'context')
      return this.steps.indexOf({ text: name ?? '<variable>', startsPath: true, heldBy: 'closure' });
    if (use === USE.weakMapEntry) return this.steps.indexOf({ text: '.(its value in a WeakMap)' });
    if (kind === 'internal' && name === 'global_object') return this.globalStep();
    if (kind === 'shortcut' || (kind === 'internal' && INSIDE.test(name ?? ''))) return STEP.inside;
    if (kind !== 'property') return STEP.detour;
    if (name === '__proto__') return this.steps.indexOf({ text: '.__proto__', isDetour: true });
    if (/^[gs]et /.test(name ?? '')) return STEP.detour;
    if (NODE_SYMBOL.test(name ?? ''))
      return this.steps.indexOf({ text: `[${name?.slice('<symbol '.length, -1)}]` });
    if (name === undefined || !this.isCode(index, name, hasFields))
      return this.steps.indexOf({ text: '.<key>', entry: 'value' });
    return this.steps.indexOf({
      text: /^[\w$#]+$/.test(name) ? `.${name}` : `['${name}']`,
    });
  }

  /** Whether a property's name was written by the programmer, and is no key that came with the data. */
  private isCode(index: number, name: string, hasFields: boolean): boolean {
    const isValue = this.asValue.has(index);
    if (this.inCode.has(index)) return isWords(name) && (!isValue || name.length <= MAX_COMMON_WORD);
    return hasFields && !isValue && CAMEL_CASE.test(name);
  }

  private globalStep(): number {
    return this.steps.indexOf({ text: 'global', startsPath: true });
  }

  /** The object that a reference of V8's own leads to, or else the root. */
  private follow(object: number, name: RegExp): number {
    const { firstReference, stepOf, targets } = this.raw;
    const end = object === ROOT ? 0 : (firstReference[object + 1] ?? 0);
    for (let reference = firstReference[object] ?? 0; reference < end; reference++) {
      const raw = stepOf[reference] ?? 0;
      const isInternal = this.raw.referenceKinds[raw % KINDS] === 'internal';
      if (isInternal && name.test(this.names.textOf(Math.floor(raw / KINDS)) ?? ''))
        return targets[reference] ?? ROOT;
    }
    return ROOT;
  }
}

function isGlobal(name = ''): boolean {
  return /^global(?: |$)/.test(name);
}

function typeOf({ kind }: RawType, name: string): ObjectType {
  if (kind === 'closure') return { name: IDENTIFIER.test(name) ? `${name}()` : 'Function' };
  if (kind !== 'object') return { name: TYPE_OF_KIND[kind] ?? '(system)', isPart: true };
  if (name.startsWith('system / Context')) return { name: '(scope)', isPart: true };
  if (isGlobal(name)) return { name: 'global' };
  // A class can be given any name while the program runs.
  return { name: IDENTIFIER.test(name) ? name : 'Object', isPart: name.endsWith('ArrayBuffer') };
}

export function nameGraph(raw: RawGraph, names: SnapshotNames): ObjectGraph {
  const namer = new Namer(raw, names);
  release(raw.nameOf);
  const types = namer.types();
  namer.nameReferences();
  return { ...raw, types, steps: namer.steps.all };
}
