export type ProfileKind = 'heap' | 'goroutine';

export const PROFILE_KINDS: readonly ProfileKind[] = ['heap', 'goroutine'];

/** Bytes in use that were allocated from one chain of calls, or goroutines that stand in one. */
export interface Stack {
  /** Innermost first, inlined ones included. */
  functions: string[];
  value: number;
  /** The longest that any of the goroutines has been blocked; only full dumps say. */
  waitMinutes?: number;
  /** Tells apart stacks of the same functions, as pprof does: by address and label. */
  site?: string;
}

/** A Go heap or goroutine profile, or a goroutine dump. */
export interface Profile {
  kind: ProfileKind;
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
}

/** A function's own share, and that with all it calls. */
export interface FunctionFigures {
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
