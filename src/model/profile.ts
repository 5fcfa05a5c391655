import type { TargetId } from './target.js';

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

/** A profile with each name written once, as history and recordings hold it. */
export interface PackedProfile extends Omit<Profile, 'stacks'> {
  names: string[];
  /** Each is its value, its longest wait in minutes, and then its functions as indexes into `names`. */
  stacks: number[][];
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
