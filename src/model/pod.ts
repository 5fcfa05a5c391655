import type { Breakdown } from './breakdown.js';
import type { OwnerLabels } from './owner.js';

export type HeapRuntime = 'V8' | 'JVM' | '.NET';

/** How a container ran out of memory: by default, an end with the reason `OOMKilled`. Times are by the node's clock. */
export interface OomKill {
  /** Tells one kill from another: the container's id and the time of its end. */
  id: string;
  startedAt?: number;
  finishedAt?: number;
  /** The kubelet evicted its pod, because the node was short of memory. */
  evicted?: true;
  /** This runtime gave up at its own heap's limit. */
  heapOf?: HeapRuntime;
  /** Only this exit code, repeated under a heap flag, points to a full heap. Other crashes end with it too. */
  suspectExitCode?: number;
  /** Only the kernel's log says which; `OOMKilled` is set for both. */
  ranOut?: 'node' | 'limit';
  /** What it held at the end, by the kernel or the eviction's message. For a full heap, the heap's size. */
  usedBytes?: number;
  /** Of shared memory and tmpfs, by the kernel. */
  sharedBytes?: number;
  /** How many kills of this process a kernel's log has, with this one. */
  count?: number;
  /** Of the cgroup or the node that ran out, by the kernel's report. */
  breakdown?: Breakdown;
}

/** A kill in a kernel's log, which knows processes and cgroups, but no names from Kubernetes. */
export interface KernelKill extends Pick<OomKill, 'ranOut' | 'usedBytes' | 'sharedBytes' | 'breakdown'> {
  process: string;
  pid?: number;
  node?: string;
  /** Only if the line has a year and a zone. */
  time?: number;
  podUid?: string;
  containerId?: string;
  limitBytes?: number;
}

/** What a container's runtime is told that its heap may take: a size, or a share of the container's limit. */
export interface HeapLimit {
  setting: '-Xmx' | 'MaxRAMPercentage' | '--max-old-space-size' | 'GOMEMLIMIT';
  bytes?: number;
  percent?: number;
}

/** What decides the advice for a container, besides its limit. Most containers have none of it. */
export interface ContainerSetup {
  /** It is among the `initContainers`, as a native sidecar is. */
  init?: true;
  /** The limit of the pod as a whole, which no container's may pass. */
  podLimitBytes?: number;
  /** It has no limit of its own, and shares the pod's with the other containers. */
  sharesLimit?: true;
  /** Its spec was not seen, so a missing limit does not show that it has none. */
  unseen?: true;
  heapLimit?: HeapLimit;
}

export interface PodContainer {
  name: string;
  /** The spec's, else the status's. */
  image?: string;
  /** The limit in force: the status's, else the spec's, else the pod's. */
  limitBytes?: number;
  /** From `lastState` and `state`, older first. */
  kills: OomKill[];
  setup?: ContainerSetup;
  /** Given with a kill. */
  restarts?: number;
  /** Given with a kill: it is not back at work since. */
  failing?: true;
}

/** What the causes read of a pod. */
export interface Pod {
  namespace: string;
  name: string;
  uid: string;
  node?: string;
  /** The controller, as in `ownerReferences`. */
  owner?: { kind: string; name: string };
  /** The owner that people know: a ReplicaSet's Deployment, a Job's CronJob, or else the pod itself. */
  workload: { kind: string; name: string };
  /** It has tolerations besides the two that every pod is given. Missing if the source does not tell. */
  ownTolerations?: boolean;
  /** From a cluster, only those that `ownerLabels` names. */
  labels?: OwnerLabels;
  /** Init containers included. */
  containers: PodContainer[];
}

/** What kubeleak reads of a node. */
export interface NodeState {
  name: string;
  ready: boolean;
  deleting: boolean;
  /** Backed by virtual-kubelet or the like: it has no kubelet to watch. */
  virtual: boolean;
  createdAt?: number;
  kubeletVersion?: string;
}

export interface Namespace {
  name: string;
  labels?: OwnerLabels;
}
