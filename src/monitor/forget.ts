import { kubeletOf, type ClusterHistory } from '../history/cluster.js';
import { weightOf } from '../history/pod-list.js';
import { dropEndedLives, isGone, podKey, type PodHistory } from '../history/pods.js';
import type { TargetHistory } from '../history/target.js';
import { PATHS, targetKey, type TargetId } from '../model/target.js';
import { HOUR } from '../model/units.js';
import type { Tracker } from './judge.js';
import { close, containerKey } from './status.js';
import { archiveRuns, handOverFinding } from './workloads.js';

/** Of one pod. Past this, a kubelet is inventing names. */
const MAX_CONTAINERS = 250;

export function forgetTarget({ cluster, statuses, onChange }: Tracker, id: TargetId, now: number): void {
  cluster.targets.delete(targetKey(id));
  close(statuses, targetKey(id), now, onChange);
}

export function forgetNode(tracker: Tracker, node: string, now: number): void {
  tracker.cluster.nodes.delete(node);
  forgetTarget(tracker, { node, component: 'kubelet' }, now);
  forgetTarget(tracker, { node, component: 'controller-manager' }, now);
  for (const pod of tracker.cluster.pods.values()) if (pod.node === node) forgetPod(tracker, pod, now);
}

/** Drops what only an unbroken watch or request can vouch for. The new ones will say it again. */
export function forgetSources({ nodes, sources, livePods, pods, targets }: ClusterHistory): void {
  nodes.clear();
  sources.clear();
  livePods.clear();
  for (const pod of pods.values()) pod.uid = undefined;
  for (const { paths } of targets.values()) for (const path of paths.values()) path.wait = undefined;
}

/** A controller-manager that was known only from its node's summary, and has long been missing from it. */
export function isAbandonedStaticPod(
  cluster: ClusterHistory,
  { node, paths, signals }: TargetHistory,
): boolean {
  if (paths.size > 0) return false;
  const heardAt = kubeletOf(cluster, node)?.paths.get(PATHS.summary)?.lastSuccess ?? Infinity;
  return heardAt - (signals.cgroupBytes?.time ?? -Infinity) > HOUR;
}

/** Drops the pods that are gone. Returns those with a kill or a finding, whose verdicts change with time alone. */
export function forgetGonePods(tracker: Tracker, now: number, only?: PodHistory[]): PodHistory[] {
  const toJudge: PodHistory[] = [];
  if (!only) for (const { podList } of tracker.cluster.targets.values()) if (podList) podList.held = 0;
  for (const pod of only ?? tracker.cluster.pods.values()) {
    // A file says when its series end.
    if (pod.series) continue;
    // A node that is silent says nothing of its pods, unless the API server has already deleted them.
    const kubelet = kubeletOf(tracker.cluster, pod.node);
    const heardAt = pod.deleted
      ? now
      : (kubelet?.podList?.listedAt ?? kubelet?.paths.get(PATHS.summary)?.lastSuccess ?? now);
    if (isGone(pod, heardAt)) {
      forgetPod(tracker, pod, now);
      continue;
    }
    dropEndedLives(pod, heardAt);
    for (const container of pod.containers) if (container.previous) archiveRuns(tracker, pod, container);
    if (pod.containers.length > MAX_CONTAINERS) forgetStoppedContainers(tracker, pod, now);
    if (!only && kubelet?.podList) kubelet.podList.held += weightOf(pod);
    const changes = pod.containers.some(
      ({ name, kills, life }) =>
        now - (kills?.at(-1)?.noticedAt ?? -Infinity) < HOUR ||
        (now - (life?.memory.time ?? 0) > 120 && tracker.statuses.has(containerKey(pod, name))),
    );
    if (changes) toJudge.push(pod);
  }
  return toJudge;
}

function forgetStoppedContainers({ statuses, onChange }: Tracker, pod: PodHistory, now: number): void {
  const stopped = pod.containers.filter(({ life, previous, kills }) => !(life ?? previous ?? kills));
  for (const { name } of stopped) close(statuses, containerKey(pod, name), now, onChange);
  const gone = new Set(stopped);
  pod.containers = pod.containers.filter((container) => !gone.has(container));
}

export function forgetPod(tracker: Tracker, pod: PodHistory, now: number): void {
  const { cluster, statuses, onChange } = tracker;
  cluster.pods.delete(podKey(pod));
  for (const container of pod.containers) {
    const key = containerKey(pod, container.name);
    archiveRuns(tracker, pod, container, true);
    // Its successor is heard of no more often than it was.
    const { time = 0, previousTime = 0 } = container.life?.memory ?? {};
    handOverFinding(statuses, key, pod, now, time - previousTime);
    close(statuses, key, now, onChange);
  }
}
