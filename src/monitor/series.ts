// A time series from a file is a container like any other, except that the file says when it ends.
import { recordMemory } from '../history/container.js';
import { seriesFor } from '../history/pods.js';
import type { SeriesPoint } from '../model/snapshot.js';
import { forgetPod } from './forget.js';
import { judgeContainer } from './judge-pods.js';
import type { Tracker } from './judge.js';

export function ingestPoint(tracker: Tracker, point: SeriesPoint): void {
  const { time, memory, end } = point;
  const [pod, container] = seriesFor(tracker.cluster.pods, point);
  if (end === 'gone') {
    forgetPod(tracker, pod, time);
    return;
  }
  const { rssBytes, workingSetBytes, limitBytes } = memory;
  recordMemory(container, time, { name: container.name, rssBytes, workingSetBytes, limitBytes });
  // Only the last verdict of a soak test counts.
  if (end ?? !tracker.policy.steadyLoad) judgeContainer(tracker, pod, container, time, time);
}
