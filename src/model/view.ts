import type { LabelCensus, Vitals } from './census.js';
import type { NodeState } from './pod.js';
import type { ProfileFile, Profile, Stack } from './profile.js';
import type { Finding, Judged, Report, Signal, Subject, Unknown } from './report.js';
import type { Failure } from './snapshot.js';
import type { Path, TargetId } from './target.js';

/** Upper bounds of `kubeleak_request_duration_seconds`. Few, because each costs two series a node. */
export const DURATION_BUCKETS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10] as const;

export interface PollRecord {
  time: number;
  seconds: number;
  status?: number;
  failure?: Failure;
  detail?: string;
  late?: true;
}

export interface FamilyView {
  name: string;
  series: number;
  /** Over the last hours; missing for a family that has not changed. */
  seriesPerHour(): number | undefined;
  /** The labels with the most values, where they were counted. */
  labels: LabelCensus[];
}

export interface PathView {
  path: Path;
  up: boolean;
  lastSuccess?: number;
  /** `counts[i]` requests took at most `DURATION_BUCKETS[i]`; not cumulative. */
  durations: { counts: readonly number[]; count: number; sum: number };
  /** The last few polls, newest last. */
  recent: readonly PollRecord[];
  /** The latest census, while it is fresh. `families` are the ones to export; `other` is the rest. */
  page?: { series: number; truncated: boolean; families: FamilyView[]; other: number };
}

export interface TargetView extends TargetId {
  paths: PathView[];
  /** Only what is fresh; the version is kept. */
  vitals: Vitals;
  runtimeBytes?: number;
  outsideBytes?: number;
  availableBytes?: number;
}

export interface Chart {
  /** What it shows, where that is not what was asked for. */
  signal?: Signal;
  points: [time: number, value: number][];
  /** The value at which memory runs out, where the signal has one. */
  ceiling?: number;
  /** The ceiling is the subject's own limit, and not what its node has left. */
  isLimit?: boolean;
  /** When the container was OOM-killed. */
  kills?: number[];
}

/** One container of one pod, as it is now. */
export interface ContainerView {
  subject: Subject;
  memoryBytes?: number;
  /** Only where it stands well above the anonymous memory. */
  workingSetBytes?: number;
  limitBytes?: number;
  image?: string;
  lastKill?: number;
}

/** A container, with what its workload's page says of it. Its memory is the last reading, however old. */
export interface ReplicaView extends ContainerView {
  /** It has a finding, shown or not, or the config would hide one. */
  mayBeHidden: boolean;
  /** What a pass of it covers, or nothing while it is too soon to say. It takes a look at the whole history. */
  coverage(): Judged | undefined;
  /** Why its growth cannot be judged now. */
  unjudged?: Pick<Unknown, 'reason' | 'detail'>;
}

/** One container of a workload. */
export interface WorkloadView {
  /** Such as `Deployment`. */
  kind?: string;
  /** The nearest to its limit first. */
  replicas: [ReplicaView, ...ReplicaView[]];
  /** Of the replica that grows fastest, as `MonitorView.growth` gives it. */
  bytesPerSecond?: number;
}

/** One profile of a target, or what grew between two. */
export interface ProfileView extends Pick<Profile, 'kind' | 'runtime'> {
  isGrowth: boolean;
  seconds?: number;
  stacks: Stack[];
}

/** What the server may read of the monitor. */
export interface MonitorView {
  report(): Report;
  /** The findings that ended in the last day, the latest first. */
  ended(): Finding[];
  targetIds(): TargetId[];
  target(id: TargetId): TargetView | undefined;
  /** Those taken since a finding began. */
  profiles(id: TargetId, since: number): ProfileView[];
  profileFiles(): (ProfileFile & TargetId)[];
  /** Of its memory or its runtime's, in bytes a second: 0 if it does not grow, and nothing if that is not known. */
  growth(id: TargetId, of?: 'runtimeBytes'): number | undefined;
  /** The causes that are switched on for it. */
  causesOf(id: TargetId): string[];
  /** There may be 100,000 pods to go through, so it yields where it can be paused. */
  workloads(only?: Pick<Subject, 'namespace' | 'workload'>): Generator<undefined, WorkloadView[], undefined>;
  /** These containers, in every pod of their workloads. */
  replicas(containers: Subject[]): Generator<undefined, ContainerView[], undefined>;
  nodes(): NodeState[];
  /** Whether each cluster-wide source that is in use works. */
  sources(): { source: string; up: boolean }[];
  /** The history held, or its last `seconds`. */
  chart(subject: Subject, signal: Signal, seconds?: number): Chart;
}
