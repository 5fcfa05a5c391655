// The growth of every process and workload, for the page's tables.
import { residentSeries } from '../causes/evidence/memory.js';
import type { ClusterHistory } from '../history/cluster.js';
import type { TargetHistory } from '../history/target.js';
import { workloadKey } from '../history/workloads.js';
import { subjectOf } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import type { WorkloadView } from '../model/view.js';
import { roughRate } from '../trend/rising.js';
import { growingOf, isStale, type Riser } from './growing.js';
import { containerSubject } from './judge.js';

/** Over less than this, a steady level says nothing. */
const SHORTEST = 10 * MINUTE;

/** Bytes a second: 0 if no rise stands out from the noise, and nothing if it is too soon to say. */
function growthOf(riser: Riser, now: number): number | undefined {
  const { series } = riser;
  if (isStale(series, now) || series.time - series.since < SHORTEST) return undefined;
  return (roughRate(series) > 0 ? growingOf(riser)?.bytesPerSecond : undefined) ?? 0;
}

export function targetGrowth(target: TargetHistory, now: number): number | undefined {
  const series = residentSeries(target);
  const restarts = { starts: target.starts.times, warmUp: 0 };
  return series && growthOf({ subject: () => subjectOf(target), series, restarts }, now);
}

/** Each container of each workload, by the pod in which it grows fastest. Yields where it may be paused. */
export function* viewWorkloads(
  { pods }: ClusterHistory,
  now: number,
): Generator<undefined, WorkloadView[], undefined> {
  const workloads = new Map<string, Riser & { rate: number; pods: number }>();
  for (const pod of pods.values()) {
    for (const { name, life, limitBytes } of pod.containers) {
      if (!life || isStale(life.memory, now)) continue;
      const subject = containerSubject(pod, name);
      const known = workloads.get(workloadKey(subject));
      const rate = roughRate(life.memory) || 0;
      const fastest =
        known && known.rate >= rate
          ? known
          : { subject: () => subject, series: life.memory, limitBytes, rate };
      workloads.set(workloadKey(subject), { ...fastest, pods: (known?.pods ?? 0) + 1 });
    }
    yield;
  }
  const views: WorkloadView[] = [];
  for (const riser of workloads.values()) {
    const { subject, series, limitBytes, pods } = riser;
    views.push({
      subject: subject(),
      pods,
      memoryBytes: series.value,
      limitBytes,
      bytesPerSecond: growthOf(riser, now),
    });
    yield;
  }
  return views;
}
