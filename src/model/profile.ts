import type { Runtime } from './signals.js';
import type { TargetId } from './target.js';

/** A `goroutine` profile may be a JVM's threads, and a `heap` profile a dump of objects. */
export type ProfileKind = 'heap' | 'goroutine';

export const PROFILE_KINDS: readonly ProfileKind[] = ['heap', 'goroutine'];

/** Bytes in use that were allocated from one chain of calls, or goroutines that stand in one. */
export interface Stack {
  /** Innermost first, inlined ones included. */
  functions: string[];
  /** Where each of them stands, as `file:line`, or '' where the profile does not say. */
  lines?: string[];
  /** In a thread dump, the pattern of the threads' names. */
  threads?: string;
  value: number;
  /** The longest that any of the goroutines has been blocked; only full dumps say. */
  waitMinutes?: number;
  /** Tells apart stacks of the same functions, as pprof does: by address and label. */
  site?: string;
}

/** A place in the source code. */
export interface SourceLine {
  file?: string;
  line?: number;
}

/** The objects of one class, and their own bytes. */
export interface TypeFigures {
  name: string;
  bytes: number;
  objects: number;
}

/** What keeps a holder alive, where that is more than an ordinary reference. */
export type HeldBy = 'static field' | 'ThreadLocal' | 'listeners' | 'closure' | 'timer' | 'local variable';

/** A place where memory piles up, such as a map or an array. Between two dumps, its figures are of growth. */
export interface Holder extends SourceLine {
  /** The shortest path to it, from a global, a static field or a variable. */
  path: string;
  type: string;
  /** What would be freed with it. */
  bytes: number;
  /** What it had in the earlier dump. */
  earlierBytes?: number;
  /** Its entries, or the links of a chain. */
  objects: number;
  isChain?: true;
  /** The type of its entries. */
  holds?: string;
  heldBy?: HeldBy;
  /** Where `path` starts at a variable: the path to the closure that has captured it. */
  reachedFrom?: string;
  /** How many objects have this path, if more than one does. */
  instances?: number;
  /** Something else holds most of its entries too, so `bytes` would be freed only if both let go. */
  shared?: true;
}

/** The objects of one type that one path leads to. `global.users[].name` is one place for all the users. */
export interface Place extends SourceLine {
  /** The index of the place before it on the path, which is lower than its own. */
  parent: number;
  /** What it adds to the path. */
  step: string;
  /** Its path is written from here, as from a variable. */
  startsPath?: true;
  heldBy?: HeldBy;
  type: string;
  instances: number;
  /** In all its collections, or the links of its chains. */
  entries: number;
  /** Its objects refer to one another, as in a linked list. */
  isChain?: true;
  /** The bytes that nothing else keeps alive. */
  retained: number;
  /** The bytes whose shortest path leads through it. */
  reached: number;
}

/** What is kept of a dump of objects. It has no value of any of them. */
export interface ObjectSummary {
  bytes: number;
  types: TypeFigures[];
  /** Where the list of types is cut: the most that one can have which is not in it. */
  maxUnlistedBytes?: number;
  /** A class histogram has none. */
  places?: Place[];
}

/** A profile of stacks, or a dump of objects. */
export interface Profile {
  kind: ProfileKind;
  /** Go, unless it says otherwise. */
  runtime?: Runtime;
  /** pprof's name for what the values measure, such as `inuse_space`. */
  type: string;
  /** When it was taken, where it says. */
  time?: number;
  /** The name of the binary, where it says. */
  program?: string;
  buildId?: string;
  /** It has less than was written, so its figures are lower bounds. */
  cutShort?: true;
  stacks: Stack[];
  objects?: ObjectSummary;
}

/** A function's own share, and that with all it calls. */
export interface FunctionFigures extends SourceLine {
  name: string;
  flat: number;
  cum: number;
}

/** A function worth searching for. Its `flat` includes the runtime and the generic helpers that it calls. */
export interface Suspect extends FunctionFigures {
  unit: 'bytes' | 'count';
  /** The function that does the allocating or waiting for it, where that is a helper. */
  through?: string;
  /** Its nearest callers in other packages, the largest share first. */
  from: string[];
}

export function unitOf(kind: ProfileKind): Suspect['unit'] {
  return kind === 'heap' ? 'bytes' : 'count';
}

/** A profile with each name written once, as history and recordings hold it. */
export interface PackedProfile extends Omit<Profile, 'stacks'> {
  names: string[];
  /** Each is its value, its longest wait in minutes, and then its functions as indexes into `names`. */
  stacks: number[][];
  /** For each stack, its lines as indexes into `names`. */
  lines?: number[][];
  /** For each stack of a thread dump, its pattern as an index into `names`. */
  threads?: number[];
}

export const CAPTURE_REASONS = ['finding', 'growth', 'last-chance'] as const;

/** Why kubeleak took a profile. One taken for a `finding` is the baseline of those that follow. */
export type CaptureReason = (typeof CAPTURE_REASONS)[number];

export interface WantedProfile extends TargetId {
  reason: CaptureReason;
  /** When it was last profiled. */
  last?: number;
}

export function profilePath(kind: ProfileKind): string {
  return `/debug/pprof/${kind}`;
}

/** What the profiles say of a finding, besides its functions. */
export interface ProfileFacts {
  kind: ProfileKind;
  runtime?: Runtime;
  /** From dumps of objects, the largest growth first. */
  holders?: Holder[];
  types?: TypeFigures[];
  /** Bytes or goroutines in the latest profile. */
  total: number;
  /** The same of the earlier one, where the figures are of growth. */
  earlierTotal?: number;
  /** Between the two, where they say. */
  seconds?: number;
  /** In the stacks that the finding is about, or the growth there. */
  matching: number;
  longestWaitSeconds?: number;
  /** What a known signature says of those stacks, and its function in the largest of them. */
  signature?: { says: string; function: string };
}

/** A profile that can be downloaded. */
export interface ProfileFile {
  name: string;
  kind: ProfileKind;
  time: number;
  bytes: Uint8Array;
}
