import { adoptChurn, adoptContainer, adoptTarget, adoptWorkloads, pairTargets } from '../history/adopt.js';
import type { ClusterHistory } from '../history/cluster.js';
import type { Series } from '../history/series.js';
import { targetKey } from '../model/target.js';
import { judgePods, markHandled } from './judge-pods.js';
import { judgeTarget } from './judge-process.js';
import type { Tracker } from './judge.js';

export interface Adopted {
  targets: number;
  pods: number;
}

/** Takes in an older history, and judges each subject that gained by it. It may be paused at each `yield`. */
export function* adopt(
  tracker: Tracker,
  older: ClusterHistory,
  now: () => number,
): Generator<undefined, Adopted, undefined> {
  const { cluster } = tracker;
  const adopted = { targets: 0, pods: 0 };
  markHandled(tracker, older.pods);
  adoptChurn(cluster, older);
  adoptWorkloads(cluster.workloads, older.workloads);
  for (const [target, past] of pairTargets(cluster, older)) {
    // It may have gone during a pause.
    if (cluster.targets.get(targetKey(target)) !== target) continue;
    adoptTarget(target, past);
    // Its page and its summary were read at different times, and a cause looks only at what is news.
    for (const time of new Set(
      Object.values<Series | undefined>(target.signals).map((series) => series?.time),
    ))
      judgeTarget(tracker, target, now(), time);
    adopted.targets++;
    yield;
  }
  for (const [key, past] of older.pods) {
    const pod = cluster.pods.get(key);
    if (!pod) continue;
    for (const container of pod.containers) {
      const own = past.containers.find(({ name }) => name === container.name);
      if (own) adoptContainer(container, own);
    }
    for (const time of new Set(pod.containers.map(({ life }) => life?.memory.time)))
      judgePods(tracker, [pod], now(), time);
    adopted.pods++;
    yield;
  }
  return adopted;
}
