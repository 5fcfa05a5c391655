import type { Basis } from './basis.js';
import type { OwnerLabels } from './owner.js';
import type { ProfileFacts, Suspect } from './profile.js';
import type { Traits } from './kinds.js';
import type { Ignore, SubjectMatch } from './settings.js';
import type { Signal } from './signals.js';
import type { Failure } from './snapshot.js';
import type { Subject } from './subject.js';

export type Json = string | number | boolean | null | undefined | Json[] | { [key: string]: Json };

export type { Signal, Subject };

export interface KnownBug {
  /** Such as `kubernetes/kubernetes#73587`. */
  issue: string;
  url: string;
  title: string;
  fixedIn: string;
}

/** What a leak means for memory. */
export interface Outlook {
  /** Growth of memory. */
  bytesPerSecond?: number;
  /** When the node's memory or the limit is expected to run out. */
  exhaustion?: number;
  /** The memory of the process; empty if that is not known. The total is given when this leak is only a share of it. */
  memory?: { residentBytes?: number; totalBytesPerSecond?: number };
  /** What the growth runs into, as it was when last judged; empty if that is not known. */
  room?: { endsAt?: 'limit' | 'node'; nodeAvailableBytes?: number; secondsLeft?: number };
}

/** The pods of a workload that share a leak. */
export interface Replicas {
  /** Those that are gone, too. */
  pods: string[];
  /** The image of the first that grew, and of the last one before it that did not. */
  firstImage?: string;
  earlierImage?: string;
}

/** How a pod of a leaking workload's new image has done. */
export interface NewImage {
  image: string;
  /** For how long it has run, and how fast its memory changed, once that can be told. */
  seconds: number;
  bytesPerSecond?: number;
  leaked: { image: string; bytesPerSecond: number };
  /** It has shown that it does not leak. */
  fixed?: true;
}

/** What a cause says when it detects: plain data, which `report/` words when it is shown. */
export interface Diagnosis<Facts = unknown> extends Outlook {
  /** The cause's own. A finding that rests only on the facts below has none. */
  facts?: Facts;
  /** What two saved pages of the process show of `signal`. */
  compared?: { before: number; after: number };
  traits?: Traits;
  /** From profiles, the largest growth first. */
  functions?: Suspect[];
  profiled?: ProfileFacts;
  /** The cause that the metrics alone had suggested. */
  overruled?: string;
  /** Why the last profile could not be taken, and the fix. */
  profileRefusal?: string;
  /** In place of facts, on a finding from a checkpoint of 0.1 until it is judged again. */
  storedWords?: { summary: string; evidence: Record<string, Json> };
  /** A short, steady name for what is at fault: a family, a kind of stream, an owner, the hung paths. */
  culprit?: string;
  /** The history that shows it best. */
  signal?: Signal;
  /** Growth of what the cause counts: streams, series, descriptors, goroutines or deleted pods. */
  itemsPerSecond?: number;
  /** It alerts however slowly it grows. */
  cannotWait?: boolean;
  replicas?: Replicas;
  newImage?: NewImage;
  /** Pod churn does not explain this growth, but there is enough of it to be a suspect. */
  deletedPodsPerSecond?: number;
  suggestedLimitBytes?: number;
  /** When a leak in a container last ended in an OOM kill. */
  lastKill?: number;
  knownBug?: KnownBug;
}

/** One episode of one cause on one subject. */
export interface Finding extends Diagnosis {
  cause: string;
  subject: Subject;
  /** The first detection, not a back-dated onset. */
  since: number;
  until?: number;
  /** Why its growth was taken for a leak. */
  basis?: Basis;
  /** The soonest and the latest end, as multiples of the time to `exhaustion`. */
  timeLeftRange?: [soonest: number, latest: number];
  /** What leaked is gone for now, by a restart or otherwise. Its figures are from before. */
  recovering?: true;
  /** When it was last seen to be so. */
  seenAt?: number;
  /** Why it cannot be judged now. It stays open, with the figures of `seenAt`. */
  unconfirmed?: Pick<Unknown, 'reason' | 'detail'>;
  labels?: OwnerLabels;
  /** Such as `Deployment`, where the subject's workload is known from more than a name. */
  workloadKind?: string;
  /** The subject's `node` only stands for one, as the name of a file does. */
  nodeUnknown?: true;
}

export type UnknownReason = Failure | 'warming-up' | 'no-signal' | 'stale' | 'few-samples' | 'ambiguous';

/** A cause that cannot be judged now. A finding that was open stays open meanwhile. */
export interface Unknown {
  cause: string;
  subject: Subject;
  reason: UnknownReason;
  detail: string;
  /** How much history it takes, while there is too little. */
  needsSeconds?: number;
}

/** Why a source lacks what a cause reads. Without a subject, it explains each `no-signal` verdict of that cause. */
export interface Gap extends Pick<Unknown, 'cause' | 'detail'> {
  subject?: Subject;
}

/** A subject whose memory rises, and which has no finding. */
export interface Growing {
  subject: Subject;
  bytesPerSecond: number;
  range: [low: number, high: number];
  /** The time over which that was measured. */
  seconds: number;
  /** Missing for a series of free memory, which has `freeBytes`. */
  memoryBytes?: number;
  limitBytes?: number;
  freeBytes?: number;
}

/** A subject whose growth was judged, with what that could have shown. */
export interface Judged {
  subject: Subject;
  from: number;
  to: number;
  /** The slowest leak that this data would have shown. */
  smallestVisibleBytesPerSecond: number;
  /** How fast its memory changed, which may be a fall, and the range in which that lies. */
  rate?: { bytesPerSecond: number; range: [low: number, high: number] };
}

export type Change = 'better' | 'worse' | 'same' | 'unknown';

/** One subject's growth in one of two runs. */
export interface Compared extends NonNullable<Judged['rate']> {
  requestsPerSecond?: number;
}

export interface Comparison {
  subject: Subject;
  change: Change;
  before?: Compared;
  after?: Compared;
}

/** One `ignore` entry of the config, and how many findings it kept out of the report. */
export interface Ignored extends Pick<Ignore, 'reason' | 'until'> {
  cause: string;
  match: SubjectMatch;
  expired?: true;
  findings: number;
}

export interface Report {
  time: number;
  /** Open findings first, the most urgent on top; then those that ended. */
  findings: Finding[];
  unknown: Unknown[];
  ignored?: Ignored[];
  /** The fastest first. */
  growing?: Growing[];
  judged?: Judged[];
}
