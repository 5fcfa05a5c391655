import type { Breakdown } from './breakdown.js';
import type { Subject } from './subject.js';

/** A container that died because its node ran out of memory. */
export interface Victim {
  time?: number;
  noticedAt: number;
  limitBytes?: number;
  usedBytes?: number;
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

/** The deaths on a node that ran out. They are kept apart from the pods, since an evicted pod may be deleted at once. */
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
