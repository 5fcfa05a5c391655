// The containers of every workload, replica by replica, for the status page and the metrics.
import { blindToContainers } from '../causes/evidence/visibility.js';
import { kubeletOf, type ClusterHistory } from '../history/cluster.js';
import type { ContainerHistory } from '../history/container.js';
import { containerSubject, isControllerManager, type PodHistory } from '../history/pods.js';
import type { Series } from '../history/series.js';
import { workloadKey } from '../history/workloads.js';
import type { Subject } from '../model/report.js';
import type { ContainerView, ReplicaView, WorkloadView } from '../model/view.js';
import { roughRate } from '../trend/rising.js';
import { judgedContainer } from './coverage.js';
import { growthOf, isStale, type Measured } from './growing.js';
import type { Tracker } from './judge.js';
import { containerKey, hasFinding } from './status.js';

const GROWTH_CAUSE = 'container-leak';
const SWITCHED_OFF = {
  reason: 'no-signal',
  detail: `The config switches ${GROWTH_CAUSE} off for it.`,
} as const;
const A_PROCESS = { reason: 'no-signal', detail: "It is judged as a process, on its node's page." } as const;
const NOT_RUNNING = {
  reason: 'stale',
  detail: 'It has no current reading, so it is probably not running.',
} as const;

/** Nothing for a container that has ended in peace, as a finished Job's has. */
function viewReplica(
  tracker: Tracker,
  pod: PodHistory,
  container: ContainerHistory,
  subject: Subject,
  now: number,
): ReplicaView | undefined {
  const { cluster, statuses, forContainers, today = now } = tracker;
  const { name, life, previous, kills, limitBytes } = container;
  const isRunning = life !== undefined && !pod.deleted && !isStale(life.memory, now);
  const verdict =
    pod.node === undefined || pod.deleted ? undefined : blindToContainers(kubeletOf(cluster, pod.node), now);
  const blind = verdict?.state === 'unknown' ? verdict : undefined;
  if (!isRunning && !blind && !kills?.length) return undefined;
  const key = containerKey(pod, name);
  const byCause = statuses.get(key)?.byCause;
  const tuning = forContainers.pod.find(({ cause }) => cause.id === GROWTH_CAUSE);
  const skipped = isControllerManager(pod, container)
    ? A_PROCESS
    : tuning?.optionsFor(subject)
      ? undefined
      : SWITCHED_OFF;
  const memory = (life ?? previous ?? kills?.at(-1)?.life)?.memory;
  return {
    subject,
    memoryBytes: memory?.value,
    limitBytes,
    lastKill: kills?.at(-1)?.time,
    mayBeHidden: hasFinding(statuses, key) || tuning?.ignoredBy(subject, today) !== undefined,
    coverage: () => judgedContainer(tracker, pod, container, now),
    unjudged: blind ?? (isRunning ? (skipped ?? byCause?.get(GROWTH_CAUSE)?.unknown) : NOT_RUNNING),
  };
}

function shareOfLimit({ memoryBytes = 0, limitBytes = Infinity }: ReplicaView): number {
  return memoryBytes / limitBytes;
}

/** Each container of each workload, or of the one that is named. Yields where it may be paused. */
export function* viewWorkloads(
  tracker: Tracker,
  now: number,
  only?: Pick<Subject, 'namespace' | 'workload'>,
): Generator<undefined, WorkloadView[], undefined> {
  const workloads = new Map<string, { view: WorkloadView; fastest?: Measured; rate: number }>();
  for (const pod of tracker.cluster.pods.values()) {
    for (const container of only && pod.namespace !== only.namespace ? [] : pod.containers) {
      const subject = containerSubject(pod, container.name);
      if (only && subject.workload !== only.workload) continue;
      const replica = viewReplica(tracker, pod, container, subject, now);
      if (!replica) continue;
      let workload = workloads.get(workloadKey(subject));
      if (workload) workload.view.replicas.push(replica);
      else workload = { view: { kind: pod.workload?.kind, replicas: [replica] }, rate: -Infinity };
      workloads.set(workloadKey(subject), workload);
      const series = container.life?.memory;
      const rate = series && !isStale(series, now) ? roughRate(series) : -Infinity;
      if (series && rate > workload.rate)
        [workload.fastest, workload.rate] = [{ subject: () => subject, series }, rate];
    }
    yield;
  }
  const views: WorkloadView[] = [];
  for (const { view, fastest } of workloads.values()) {
    view.replicas.sort(
      (a, b) => shareOfLimit(b) - shareOfLimit(a) || (b.memoryBytes ?? 0) - (a.memoryBytes ?? 0),
    );
    views.push({ ...view, bytesPerSecond: fastest && growthOf(fastest, now) });
    yield;
  }
  return views;
}

/** The same containers in every pod of their workloads. */
export function* viewReplicas(
  { pods }: ClusterHistory,
  containers: Subject[],
  now: number,
): Generator<undefined, ContainerView[], undefined> {
  const namespaces = new Set(containers.map(({ namespace }) => namespace));
  const wanted = new Set(containers.map(workloadKey));
  const fresh = (series: Series | undefined): number | undefined =>
    series && !isStale(series, now) ? series.value : undefined;
  const views: ContainerView[] = [];
  for (const pod of pods.values()) {
    if (!namespaces.has(pod.namespace)) continue;
    for (const { name, life, limitBytes, image, kills } of pod.containers) {
      const subject = containerSubject(pod, name);
      if (!wanted.has(workloadKey(subject))) continue;
      const [memoryBytes, workingSetBytes] = [fresh(life?.memory), fresh(life?.workingSet)];
      views.push({ subject, memoryBytes, workingSetBytes, limitBytes, image, lastKill: kills?.at(-1)?.time });
    }
    yield;
  }
  return views;
}
