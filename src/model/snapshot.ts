import type { Breakdown, Breakdowns } from './breakdown.js';
import type { MetricsPage } from './census.js';
import type { Namespace, NodeState, Pod } from './pod.js';
import type { CaptureReason, Profile } from './profile.js';
import type { Subject } from './subject.js';
import type { CgroupMemory, Summary } from './summary.js';
import type { Path, TargetId } from './target.js';

/** Why a target gave nothing to read. */
export type Failure =
  | 'timeout' // connected, but no complete answer in time
  | 'connection' // never connected, or dropped; also a proxy's 502, 503 and 504
  | 'tls'
  | 'unauthorized' // 401, or no credentials to send
  | 'forbidden' // 403
  | 'http-error' // any other status but 200
  | 'bad-response' // 200, but not what the path should hold
  | 'too-large';

interface Shown extends TargetId {
  time: number;
  path: Path;
  /** Missing when it could be read. */
  failure?: Failure;
  /** The failure and its fix, in a sentence. Never holds a credential or a body. */
  detail?: string;
  /** A `timeout` or `too-large` may still carry the truncated page. */
  page?: MetricsPage;
  summary?: Summary;
  /** Of the process's memory, where the user has said. */
  limitBytes?: number;
}

/** What a target showed at a time, and no more, as a saved file or a Prometheus tells it. */
export interface PlainSample extends Shown {
  kind: 'sample';
}

/** A sample with the record of the request that took it. `time` is when that ended. */
export interface PollSnapshot extends Shown {
  kind: 'poll';
  seconds: number;
  status?: number;
  /** The end of a held request that was already reported as a timeout. */
  late?: true;
}

export type Sample = PlainSample | PollSnapshot;

/** Saved copies of a cgroup's `memory.stat`, or of a node's `/proc/meminfo`. */
export interface SavedBreakdowns {
  kind: 'breakdowns';
  time: number;
  subject: Subject;
  of: Breakdowns['of'];
  /** The first of several. */
  earlier?: Breakdown;
  latest: Breakdown;
}

/** A time series from a file. Of `other` memory, nothing is known but the name of its column. */
export interface SeriesId {
  subject: Subject;
  shows: 'container' | 'node' | 'other';
}

export interface SeriesPoint {
  kind: 'series';
  time: number;
  id: SeriesId;
  /** For a node, what is in use. */
  memory: CgroupMemory;
  /** Set on the last point. One more follows, with no memory, to say `gone` if its replicas go on. */
  end?: 'last' | 'gone';
}

export type EventType = 'ADDED' | 'MODIFIED' | 'DELETED';

export interface PodSnapshot {
  kind: 'pod';
  time: number;
  type: EventType;
  pod: Pod;
  /** Its node belongs to another shard: it counts as churn here, and nothing more. */
  foreign?: true;
}

/** `DELETED` drops all that is known of the node. */
export interface NodeSnapshot {
  kind: 'node';
  time: number;
  type: EventType;
  node: NodeState;
}

/** Namespaces are watched only for `ownerLabels`. */
export interface NamespaceSnapshot {
  kind: 'namespace';
  time: number;
  type: EventType;
  namespace: Namespace;
}

/** A target that is no longer polled, though its node may remain. */
export interface TargetGoneSnapshot extends TargetId {
  kind: 'target-gone';
  time: number;
}

/** The state of a cluster-wide source, sent when it changes. No `problem` means that it works. */
export interface SourceSnapshot {
  kind: 'source';
  time: number;
  /** `pods` and `nodes` work once their list is complete, and for as long as their watch does. */
  source: 'pods' | 'nodes' | 'namespaces' | 'controller-managers';
  problem?: { reason: Failure | 'no-signal'; detail: string };
}

/** A profile of a target, or the failure to take one. */
export interface ProfileSnapshot extends TargetId {
  kind: 'profile';
  time: number;
  /** Missing for a saved file. */
  reason?: CaptureReason;
  profile?: Profile;
  /** As the target sent it. */
  file?: Uint8Array;
  /** Why there is no profile, and the fix. */
  refusal?: string;
}

/** What watching a cluster gives, and so what a recording holds. */
export type Snapshot =
  | PollSnapshot
  | PodSnapshot
  | NodeSnapshot
  | NamespaceSnapshot
  | TargetGoneSnapshot
  | SourceSnapshot
  | ProfileSnapshot;

/** The one form that all input takes: live polls, recordings, simulations, files and Prometheus. */
export type Observation = Snapshot | PlainSample | SeriesPoint | SavedBreakdowns;

export function isSample(observation: Observation): observation is Sample {
  return observation.kind === 'poll' || observation.kind === 'sample';
}
