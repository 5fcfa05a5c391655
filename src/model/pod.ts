/** A container's end with the reason `OOMKilled`. Times are by the node's clock. */
export interface OomKill {
  /** Tells one kill from another: the container's id and the time of its end. */
  id: string;
  startedAt?: number;
  finishedAt?: number;
}

export interface PodContainer {
  name: string;
  /** The spec's, else the status's. */
  image?: string;
  /** The limit in force: the status's, else the spec's, else the pod's. */
  limitBytes?: number;
  /** From `lastState` and `state`, older first. */
  kills: OomKill[];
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
  /** It has tolerations besides the two that every pod is given. */
  ownTolerations: boolean;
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
