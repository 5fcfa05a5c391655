import type { Subject } from '../model/report.js';
import type { Breakdown } from '../model/breakdown.js';
import type { Kill } from './container.js';

export const VICTIMS_KEPT = 20;

/** A container that died because its node ran out of memory. */
export interface Victim extends Pick<Kill, 'noticedAt' | 'limitBytes' | 'usedBytes'> {
  time?: number;
  /** Such as `shop/cart-0 (api)`. */
  name: string;
  subject?: Subject;
  how: 'evicted' | 'OOM-killed';
  /** It is known to have had no limit, so it may itself have taken the memory. */
  unlimited?: true;
  /** Its own leak took the memory, and has a finding. */
  leaked?: true;
}

/** What took a part of the memory that a node lost. */
export interface Grower {
  name: string;
  /** `node` is all that is none of the others. */
  kind: 'kubelet' | 'runtime' | 'container' | 'node';
  /** For a container. */
  subject?: Subject;
  grewBytes: number;
}

/** How a node came to run out. */
export interface RunUp {
  time: number;
  seconds: number;
  lostBytes: number;
  /** The largest first. */
  growers: Grower[];
}

/** Kept apart from the pods, since an evicted pod may be deleted at once. */
export interface Shortage {
  /** Missing for a log that does not name its node. */
  node?: string;
  /** The latest, oldest first. */
  victims: Victim[];
  count: number;
  availableBytes?: number;
  runUp?: RunUp;
  /** By the kernel's latest report. */
  breakdown?: Breakdown;
}

/** By node. */
export type Shortages = Map<string, Shortage>;
