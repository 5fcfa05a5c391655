import { KiB, MiB } from '../../model/units.js';
import { formatCount } from '../../text/format.js';
import { type ParseError, pastLimit } from '../errors.js';

/** What the profile readers accept. A real API server's heap profile is 0.9 MiB. docs/limits.md shows these. */
export const PROFILE_LIMITS = {
  /** Of a protobuf, after decompression. */
  bytes: 32 * MiB,
  /** Of each kind: samples, locations, functions and strings. */
  records: 250_000,
  /** Twice the most that Go can be set to record. */
  depth: 2048,
  /** In all stacks that hold anything. */
  frames: 2_000_000,
  /** A longer function name is cut. */
  nameBytes: 4 * KiB,
} as const;

export function tooDeep(): ParseError {
  return pastLimit(`a stack of more than ${formatCount(PROFILE_LIMITS.depth)} frames`);
}

export function tooManyFrames(): ParseError {
  return pastLimit(`more than ${formatCount(PROFILE_LIMITS.frames)} frames in all its stacks`);
}
