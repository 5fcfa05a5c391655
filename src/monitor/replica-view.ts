import type { ClusterHistory } from '../history/cluster.js';
import type { Series } from '../history/series.js';
import { workloadKey } from '../history/workloads.js';
import type { Subject } from '../model/report.js';
import { containerSubject } from '../history/pods.js';
import type { ContainerView } from '../model/view.js';
import { isStale } from './growing.js';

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
