import { getOrMake } from '../model/collections.js';
import { KINDS } from '../model/kinds.js';
import type { OwnerLabels } from '../model/owner.js';
import type { NodeState } from '../model/pod.js';
import type { PodSnapshot, Sample, SourceSnapshot } from '../model/snapshot.js';
import type { PodMemory, Summary } from '../model/summary.js';
import { containerBehind, targetKey, type TargetId } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import { recordDeletion, sampleChurn, type Churn } from './churn.js';
import { admit } from './pod-list.js';
import {
  isControllerManager,
  podKey,
  recordPodEvent,
  recordPodMemory,
  type PodHistory,
  type Pods,
} from './pods.js';
import type { TargetProfiles } from '../profiles/captures.js';
import { createTarget, recordCgroup, recordSample, type TargetHistory } from './target.js';
import type { Workloads } from './workloads.js';

/** All that is remembered. */
export interface ClusterHistory {
  /** Kills before this are not news. */
  killsSince?: number;
  targets: Map<string, TargetHistory>;
  /** By the same keys as `targets`. */
  profiles: Map<string, TargetProfiles>;
  nodes: Map<string, NodeState>;
  pods: Pods;
  workloads: Workloads;
  /** The owner labels of namespaces by name, and of pods by `podKey`. */
  owners: Map<string, OwnerLabels>;
  /** Every pod that the API server lists, other shards' too. */
  livePods: Set<string>;
  churn: Churn;
  /** A source that was never heard of has no entry. */
  sources: Map<SourceSnapshot['source'], Pick<SourceSnapshot, 'problem'>>;
}

export function createHistory(killsSince?: number): ClusterHistory {
  const churn = { deleted: 0, tallies: [] };
  return {
    killsSince,
    targets: new Map(),
    profiles: new Map(),
    nodes: new Map(),
    pods: new Map(),
    workloads: new Map(),
    owners: new Map(),
    livePods: new Set(),
    churn,
    sources: new Map(),
  };
}

/** Returns the targets and pods that the sample says something about. */
export function addSample(
  cluster: ClusterHistory,
  given: Sample,
): { targets: TargetHistory[]; pods: PodHistory[] } {
  const target = targetFor(cluster, given);
  const list = given.summary && (target.podList ??= { held: 0, listedAt: given.time });
  const sample = list && given.summary ? admit(list, cluster.pods, given, given.summary) : given;
  recordSample(target, sample);
  recordContainerLimit(cluster, target);
  const pods = sample.summary
    ? recordPodMemory(
        cluster.pods,
        sample.node,
        sample.time,
        ownPods(cluster, sample.node, sample.summary),
        sample.summary.availableBytes,
      )
    : [];
  const staticPod = sample.summary && recordStaticPod(cluster, sample, sample.summary);
  if (staticPod ?? KINDS[target.component].load.some(({ signal }) => signal === 'clusterPods')) {
    const pods = cluster.sources.get('pods');
    sampleChurn(
      cluster.churn,
      sample.time,
      cluster.livePods.size > 0 ? cluster.livePods.size : podsOnKubelets(cluster),
      pods !== undefined && !pods.problem,
    );
  }
  return { targets: staticPod ? [target, staticPod] : [target], pods };
}

/** The pod whose container's own page this target is. */
export function podBehind({ pods }: ClusterHistory, target: TargetId): PodHistory | undefined {
  const behind = containerBehind(target);
  return behind && pods.get(podKey({ namespace: behind.namespace, name: behind.pod }));
}

/** A process in a container has that container's limit. */
function recordContainerLimit(cluster: ClusterHistory, target: TargetHistory): void {
  const containers = podBehind(cluster, target)?.containers;
  if (containers)
    target.limitBytes = containers.find(
      ({ name }) => name === containerBehind(target)?.container,
    )?.limitBytes;
}

/** A kubelet has no say in a pod that the API server puts on another. */
function ownPods(cluster: ClusterHistory, node: string, summary: Summary): PodMemory[] {
  return summary.pods.filter((pod) => {
    const known = cluster.pods.get(podKey(pod));
    return known?.uid === undefined || known.node === node || !kubeletOf(cluster, known.node);
  });
}

export function addPodEvent(cluster: ClusterHistory, event: PodSnapshot): PodHistory | undefined {
  // Recordings from elsewhere have pod events but no word on their source.
  if (!cluster.sources.has('pods')) cluster.sources.set('pods', {});
  const id = event.pod.uid || podKey(event.pod);
  if (event.type === 'DELETED') {
    cluster.livePods.delete(id);
    recordDeletion(cluster.churn, event.time, event.pod);
    const kubelet = kubeletOf(cluster, event.pod.node);
    if (kubelet) kubelet.podsLeft = (kubelet.podsLeft ?? 0) + 1;
  } else {
    cluster.livePods.add(id);
  }
  if (event.foreign) return undefined;
  const available = kubeletOf(cluster, event.pod.node)?.signals.availableBytes;
  const fresh = available && event.time - available.time < 5 * MINUTE ? available.value : undefined;
  return recordPodEvent(cluster.pods, event, cluster.killsSince ?? event.time, fresh);
}

export function kubeletOf(cluster: ClusterHistory, node: string | undefined): TargetHistory | undefined {
  return node === undefined ? undefined : cluster.targets.get(targetKey({ node, component: 'kubelet' }));
}

export function controllerManagers(cluster: ClusterHistory): TargetHistory[] {
  return [...cluster.targets.values()].filter((target) => target.component === 'controller-manager');
}

export function targetFor(cluster: ClusterHistory, id: TargetId): TargetHistory {
  return getOrMake(cluster.targets, targetKey(id), () => createTarget(id));
}

/** Under kubeadm a controller-manager cannot be reached, but its static pod is in its node's summary. */
function recordStaticPod(
  cluster: ClusterHistory,
  { node, time }: Sample,
  summary: Summary,
): TargetHistory | undefined {
  for (const pod of summary.pods) {
    const container = pod.containers.find((candidate) => isControllerManager(pod, candidate));
    if (!container) continue;
    // One that is polled under a name of its own may be this very process.
    if (
      controllerManagers(cluster).some(
        (other) => other.signals.residentBytes && !kubeletOf(cluster, other.node),
      )
    )
      return undefined;
    const target = targetFor(cluster, { node, component: 'controller-manager' });
    recordCgroup(target, time, container);
    return target;
  }
  return undefined;
}

function podsOnKubelets(cluster: ClusterHistory): number | undefined {
  let pods: number | undefined;
  for (const { signals } of cluster.targets.values())
    if (signals.pods) pods = (pods ?? 0) + signals.pods.value;
  return pods;
}
