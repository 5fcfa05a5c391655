import { HISTORY_SECONDS, prepend, record, type Series } from './series.js';

const MAX_WORKLOADS = 10_000;
const RUNS_KEPT = 16;

/** One life of one pod's container, which has ended. */
export interface Run {
  pod: string;
  image?: string;
  began: number;
  ended: number;
  /** Its level once it had started up. */
  level: number;
  /** Set if it grew to its end. */
  perSecond?: number;
}

/** What one container of a workload has shown in the pods that are gone, and in the lives that have ended. */
export interface WorkloadHistory {
  /** In the order in which they ended. */
  runs: Run[];
  /** The lowest of them at each time. */
  memory: Series;
}

/** By `workloadKey`, the longest unused first. */
export type Workloads = Map<string, WorkloadHistory>;

export function workloadKey(of: { namespace?: string; workload?: string; container?: string }): string {
  return `${of.namespace ?? ''}/${of.workload ?? ''}/${of.container ?? ''}`;
}

export function recordRun(workloads: Workloads, key: string, run: Run, memory: Series): void {
  const known = workloads.get(key);
  const merged = record(
    undefined,
    Math.max(memory.time, known?.memory.time ?? -Infinity),
    memory.value,
    'small',
  );
  for (const older of known ? [known.memory, memory] : [memory]) prepend(merged, older);
  workloads.delete(key);
  workloads.set(key, { runs: [...(known?.runs ?? []), run].slice(-RUNS_KEPT), memory: merged });
  for (const [oldest, workload] of workloads) {
    if (workloads.size <= MAX_WORKLOADS && run.ended - workload.memory.time < HISTORY_SECONDS) break;
    workloads.delete(oldest);
  }
}
