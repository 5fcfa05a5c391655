import { verdictOnContainer } from '../causes/verdicts.js';
import type { ContainerHistory } from '../history/container.js';
import { containerSubject, heldByOthers, type PodHistory, type Pods } from '../history/pods.js';
import { workloadKey } from '../history/workloads.js';
import { judge, type Tracker } from './judge.js';
import { judgeVictims } from './shortages.js';
import { containerKey } from './status.js';
import { archiveRuns, inherit, noteLeak } from './workloads.js';

export function judgePods(
  tracker: Tracker,
  pods: Iterable<PodHistory>,
  now: number,
  sampleTime?: number,
): void {
  for (const pod of pods) {
    for (const container of pod.containers) {
      if (container.previous ?? container.kills) archiveRuns(tracker, pod, container);
      judgeContainer(tracker, pod, container, now, sampleTime);
      if (container.kills) judgeVictims(tracker, pod, container, now);
    }
  }
}

export function judgeContainer(
  tracker: Tracker,
  pod: PodHistory,
  container: ContainerHistory,
  now: number,
  sampleTime?: number,
): void {
  const { cluster, statuses, leaking } = tracker;
  const { name, image, life, kills, setup } = container;
  const [key, subject] = [containerKey(pod, name), containerSubject(pod, name)];
  const replicas = leaking.size > 0 ? leaking.get(workloadKey(subject)) : undefined;
  if (replicas) inherit(statuses, key, subject, container);
  const workload = cluster.workloads.size > 0 ? cluster.workloads.get(workloadKey(subject)) : undefined;
  const limitBytes =
    container.limitBytes && container.limitBytes - (setup?.sharesLimit ? heldByOthers(pod, container) : 0);
  const judged = { pod, name, image, limitBytes, life, kills, setup, workload };
  const about = { subject, workloadKind: pod.namespace === '' ? undefined : pod.workload?.kind };
  const tuned = tracker.forContainers[pod.series?.shows ?? 'pod'];
  judge(tracker, tuned, key, about, now, sampleTime, (cause, options, context) => {
    context.replicas = replicas;
    const verdict = verdictOnContainer(cause, judged, options, context);
    if (cause.outlivesPod && verdict.state === 'detected' && !context.open)
      noteLeak(leaking, subject, verdict.followUp);
    return verdict;
  });
}

/** The monitor that made a history has dealt with the kills and the ended lives in it. */
export function markHandled({ handled }: Tracker, pods: Pods): void {
  for (const { containers } of pods.values()) {
    for (const { previous, kills = [] } of containers)
      for (const each of [previous, ...kills, kills.at(-1)?.life]) if (each) handled.add(each);
  }
}
