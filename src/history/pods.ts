import type { Pod } from '../model/pod.js';
import type { PodSnapshot, SeriesId, SeriesPoint } from '../model/snapshot.js';
import type { PodMemory } from '../model/summary.js';
import { MINUTE } from '../model/units.js';
import type { Subject } from '../model/subject.js';
import { guessWorkload } from '../model/workload-names.js';
import { endLife, recordMemory, type ContainerHistory } from './container.js';
import { recordKills } from './kills.js';

/** How long a pod outlives its last sighting: past a crash loop's back-off, and long enough for a kill to alert. */
const GRACE_SECONDS = 10 * MINUTE;

export interface PodHistory {
  namespace: string;
  name: string;
  node?: string;
  /** Set while the API server lists the pod. */
  uid?: string;
  deleted: boolean;
  workload?: Pod['workload'];
  containers: ContainerHistory[];
  /** The last word of it from the API server or its kubelet. */
  seenAt: number;
  /** It stands for a time series from a file, which is its one container. */
  series?: SeriesId;
}

/** By namespace and name, not by uid: a static pod has one uid in the summary and another in the API. */
export type Pods = Map<string, PodHistory>;

export function podKey({
  namespace,
  name,
  series,
}: Pick<PodHistory, 'namespace' | 'name' | 'series'>): string {
  return series?.subject.series ?? `${namespace}/${name}`;
}

/** The history that a point of a time series belongs to. */
export function seriesFor(pods: Pods, { id, time }: SeriesPoint): [PodHistory, ContainerHistory] {
  const { namespace = '', series = '', pod: name = series, container = '' } = id.subject;
  const pod = pods.get(series) ?? {
    namespace,
    name,
    deleted: false,
    containers: [],
    seenAt: time,
    series: id,
  };
  if (pod.containers.length === 0) pods.set(series, pod);
  return [pod, containerFor(pod, container)];
}

export function containerSubject(pod: PodHistory, container: string): Subject {
  if (pod.series) return pod.series.subject;
  // A fragment or a kernel's log tells of a container, but not of its place in the cluster.
  if (pod.namespace === '') return { node: pod.node, pod: pod.name, container };
  const workload = pod.workload?.name ?? guessWorkload(pod.name);
  return { node: pod.node, namespace: pod.namespace, workload, pod: pod.name, container };
}

export function recordPodEvent(
  pods: Pods,
  { time, type, pod }: PodSnapshot,
  killsSince: number,
  nodeAvailableBytes?: number,
): PodHistory | undefined {
  const known = pods.get(podKey(pod));
  // A StatefulSet reuses names, and the old pod's deletion may be reported after the new pod.
  if (type === 'DELETED' && known?.uid !== undefined && known.uid !== pod.uid) return undefined;
  const followsAnother = type !== 'ADDED' && known?.uid !== undefined;
  const history = podFor(pods, pod, time);
  history.node = pod.node ?? history.node;
  history.workload ??= pod.workload;
  history.uid = type === 'DELETED' ? undefined : pod.uid;
  for (const status of pod.containers) {
    const { name, image, limitBytes, setup, kills } = status;
    const container = containerFor(history, name);
    container.limitBytes = limitBytes ?? container.limitBytes;
    if (image !== undefined) container.image = image;
    // An event or a kernel's log says less of a container than its pod's own spec did.
    if (setup ? !setup.unseen || !known : container.setup) container.setup = setup;
    if (kills.length === 0) continue;
    const othersBytes = (): number => heldByOthers(history, container);
    recordKills(container, status, {
      time,
      killsSince,
      followsAnother,
      listed: type === 'ADDED',
      othersBytes,
      nodeAvailableBytes,
    });
  }
  history.deleted = type === 'DELETED';
  const justKilled = history.containers.some(
    ({ kills }) => time - (kills?.at(-1)?.noticedAt ?? -Infinity) < GRACE_SECONDS,
  );
  if (history.deleted && !justKilled) history.seenAt = -Infinity;
  return history;
}

export function recordPodMemory(
  pods: Pods,
  node: string,
  time: number,
  listed: PodMemory[],
  nodeAvailableBytes?: number,
): PodHistory[] {
  return listed.map((pod) => {
    const history = podFor(pods, pod, time);
    history.node = history.uid === undefined ? node : (history.node ?? node);
    for (const sample of pod.containers) {
      const container = containerFor(history, sample.name);
      recordMemory(container, time, sample);
      if (container.life?.memory.time === time) container.life.nodeAvailableBytes = nodeAvailableBytes;
    }
    if (pod.containers.length === 0)
      for (const container of history.containers) container.unmeasuredAt = time;
    return history;
  });
}

/** What counts against a pod's limit besides one of its containers. */
export function heldByOthers({ containers }: PodHistory, own: ContainerHistory): number {
  return containers.reduce((sum, other) => sum + (other === own ? 0 : (other.life?.memory.value ?? 0)), 0);
}

/** Whether a pod is gone, judged by a time at which its node was heard without it. */
export function isGone(pod: PodHistory, heardAt: number): boolean {
  return pod.uid === undefined && heardAt - pod.seenAt > GRACE_SECONDS;
}

/** Frees the samples of containers that have stopped, such as those of finished Jobs. */
export function dropEndedLives(pod: PodHistory, heardAt: number): void {
  for (const container of pod.containers) {
    if (heardAt - (container.unmeasuredAt ?? Infinity) > GRACE_SECONDS) container.unmeasuredAt = undefined;
    if (heardAt - (container.unmeasuredAt ?? container.life?.memory.time ?? Infinity) > GRACE_SECONDS)
      endLife(container);
    if (heardAt - (container.previous?.memory.time ?? Infinity) > 3 * GRACE_SECONDS)
      container.previous = undefined;
  }
}

export function isControllerManager(
  pod: Pick<PodHistory, 'namespace' | 'series'>,
  container: { name: string },
): boolean {
  return pod.namespace === 'kube-system' && container.name === 'kube-controller-manager' && !pod.series;
}

function podFor(
  pods: Pods,
  { namespace, name }: { namespace: string; name: string },
  time: number,
): PodHistory {
  const key = podKey({ namespace, name });
  let pod = pods.get(key);
  if (!pod) {
    pod = {
      namespace,
      name,
      node: undefined,
      uid: undefined,
      deleted: false,
      workload: undefined,
      containers: [],
      seenAt: time,
    };
    pods.set(key, pod);
  }
  pod.seenAt = time;
  return pod;
}

function containerFor(pod: PodHistory, name: string): ContainerHistory {
  let container = pod.containers.find((candidate) => candidate.name === name);
  if (!container) {
    container = { name, limitBytes: undefined, life: undefined };
    // Not push, which would reserve room for 16 more in each of 150,000 pods.
    pod.containers = pod.containers.concat(container);
  }
  return container;
}
