import { kubeletOf } from '../../history/cluster.js';
import type { Allowance, Growth } from '../../history/growth.js';
import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { paceOf } from '../../history/window.js';
import { PATHS } from '../../model/target.js';
import { HOUR, KiB, MiB } from '../../model/units.js';
import type { Context } from '../cause.js';
import { growthOptions, livesOf, type Candidate, type GrowthOptions } from './growth.js';

/** Go keeps about twice its live heap resident, so the heap shows a leak at half the size. */
const HEAP_SCALE = 0.5;
/** Many times what they cost in the incidents, so that only a second, separate leak is left over. */
const MOST_BYTES_PER_SERIES = 192 * KiB;
const MOST_BYTES_PER_STREAM = MiB;
const MOST_BYTES_PER_CLUSTER_POD = MiB;

/** For a process's memory when nothing more specific is counted. */
export const MEMORY_OPTIONS = growthOptions('bytes', 'resident memory', {
  window: 8 * HOUR,
  minGrowth: 56 * MiB,
  fastWindow: 2 * HOUR,
  fastGrowth: 400 * MiB,
  minPerHour: 4 * MiB,
  perPod: 8 * MiB,
});

export function residentSeries({ signals }: TargetHistory): Series | undefined {
  return signals.residentBytes ?? signals.cgroupBytes;
}

/** The histories that show a process's memory, less what its pods and its series may cost. */
export function memoryCandidates(
  target: TargetHistory,
  options: GrowthOptions,
  { cluster }: Context,
  accept: Partial<Record<'heap' | 'resident', Candidate['accept']>> = {},
): Record<'heap' | 'resident', Candidate> {
  const perPod =
    target.component === 'kubelet' ? options.perPod : Math.min(options.perPod, MOST_BYTES_PER_CLUSTER_POD);
  const allowances: Allowance[] = Array.from(target.pages.values(), ({ total }) => ({
    series: total,
    each: MOST_BYTES_PER_SERIES,
  }));
  // Where streams are not counted, descriptors stand for them.
  allowances.push({ series: target.signals.streams ?? target.signals.openFds, each: MOST_BYTES_PER_STREAM });
  const source = target.signals.cgroupBytes && {
    target: kubeletOf(cluster, target.node),
    path: PATHS.summary,
  };
  return {
    heap: {
      signal: 'heap',
      series: target.signals.heapBytes,
      scale: HEAP_SCALE,
      perPod,
      allowances,
      accept: accept.heap,
    },
    resident: {
      signal: 'resident',
      series: residentSeries(target),
      source,
      perPod,
      allowances,
      accept: accept.resident,
    },
  };
}

/** Paces at which these counts are on their way to a finding of their own, which would be the better one. */
const LEAKING_PER_HOUR = { goroutines: 40, openFds: 20, streams: 10 };

/** Whether growth in memory should wait for a more specific cause to have had its time. */
export function awaitsBetterCause(target: TargetHistory, { from }: Growth, options: GrowthOptions): boolean {
  // By now it has had its time, so it is switched off or tuned not to care.
  if ((residentSeries(target)?.time ?? from) - from > 12 * HOUR) return false;
  return (['goroutines', 'openFds', 'streams'] as const).some(
    (signal) =>
      (paceOf(target.signals[signal], from, livesOf(target, options)) ?? 0) * HOUR >=
      LEAKING_PER_HOUR[signal],
  );
}

