// A heap's objects and their references, whichever runtime dumped them. It has no value of any object.
import { getOrMake } from '../../model/collections.js';
import type { HeldBy, SourceLine } from '../../model/profile.js';
import type { Indexes, Numbers } from './arrays.js';

/** The object that refers to all the roots. A reference to it holds nothing, so a weak one is made to point here. */
export const ROOT = 0;

export interface ObjectType extends SourceLine {
  name: string;
  /** Where a step without a name leads to one, it is part of what refers to it, as a map's table is. */
  isPart?: boolean;
}

/** A kind of reference. */
export interface Step extends SourceLine {
  /** What it adds to a path, such as `.cache` or `[]`. The runtime's own references have none. */
  text?: string;
  /** It leads to an entry of a collection. A map has as many entries as it has keys or values. */
  entry?: 'key' | 'value';
  /** A path is written from here, as from a variable or a static field. */
  startsPath?: true;
  heldBy?: HeldBy;
  /** It means little to the program's author, so a path takes as few of these as it can. */
  isDetour?: true;
}

/** The references of object `n` are those from `firstReference[n]` up to `firstReference[n + 1]`. */
export interface References {
  firstReference: Numbers;
  targets: Numbers;
}

export interface ObjectGraph extends References {
  /** By object: its index into `types`, and its own bytes. */
  typeOf: Indexes;
  sizeOf: Numbers;
  /** By reference: its index into `steps`. */
  stepOf: Indexes;
  types: ObjectType[];
  steps: Step[];
}

/** The steps that every graph starts with, by their indexes. */
export const STEP = { inside: 0, detour: 1, key: 2, value: 3 } as const;

/** Gives each different step an index. */
export class Steps {
  readonly all: Step[] = [
    {},
    { isDetour: true },
    { text: '[]', entry: 'key' },
    { text: '[]', entry: 'value' },
  ];
  private readonly indexes = new Map<string, number>();

  indexOf(step: Step): number {
    return getOrMake(this.indexes, JSON.stringify(step), () => this.all.push(step) - 1);
  }
}
