import { kubeletOf } from '../../history/cluster.js';
import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { PATHS } from '../../model/target.js';
import { HOUR, MiB } from '../../model/units.js';
import type { Context } from '../cause.js';
import type { Candidate } from './growth.js';
import { growthOptions } from './thresholds.js';

/** Go keeps about twice its live heap resident, so the heap shows a leak at half the size. */
export const HEAP_SCALE = 0.5;

/** For a process's memory when nothing more specific is counted. */
export const MEMORY_OPTIONS = growthOptions('bytes', 'resident memory', {
  window: 8 * HOUR,
  minGrowth: 56 * MiB,
  fastWindow: 2 * HOUR,
  fastGrowth: 400 * MiB,
  minPerHour: MiB / 2,
  perPod: 8 * MiB,
});

export function residentSeries({ signals }: TargetHistory): Series | undefined {
  return signals.residentBytes ?? signals.cgroupBytes;
}

/** The histories that show a process's memory. */
export function memoryCandidates(
  target: TargetHistory,
  { cluster }: Context,
): Record<'heap' | 'resident', Candidate> {
  const source = target.signals.cgroupBytes && {
    target: kubeletOf(cluster, target.node),
    path: PATHS.summary,
  };
  return {
    heap: {
      signal: 'heap',
      series: target.signals.heapBytes,
      cost: 'bytes',
      scale: HEAP_SCALE,
    },
    resident: {
      signal: 'resident',
      series: residentSeries(target),
      cost: 'bytes',
      source,
    },
  };
}
