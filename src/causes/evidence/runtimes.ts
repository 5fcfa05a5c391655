// How each runtime's memory grows without a leak.
import type { TargetHistory } from '../../history/target.js';
import type { Vitals } from '../../model/census.js';
import type { Traits } from '../../model/kinds.js';
import { PATHS } from '../../model/target.js';
import { MiB } from '../../model/units.js';
import { seriesForResources } from './served-resources.js';

/** Beside its heap a JVM or Node holds code, stacks and the collector's own tables. */
const BESIDE_HEAP = { bytes: 256 * MiB, share: 0.2 };

export function traitsOf({ component, vitals, alsoIs, pages }: TargetHistory): Traits {
  const runtime = vitals.runtime ?? (component === 'process' ? undefined : 'go');
  if (component !== 'kubelet') return { runtime, alsoIs };
  const page = pages.get(PATHS.metrics);
  const isServer = page !== undefined && seriesForResources(page) > 0;
  return {
    runtime,
    alsoIs,
    k3s: isServer ? 'k3s' : vitals.version?.includes('+k3s') ? 'k3s-agent' : undefined,
  };
}

/** Its tasks are threads, as Go's are goroutines. */
export function runsThreads({ runtime }: Vitals): boolean {
  return runtime === 'jvm' || runtime === 'dotnet';
}

/** Go keeps a set multiple of its live heap resident. The others take what they are allowed, whatever is live. */
export function residentFollowsHeap({ vitals }: TargetHistory): boolean {
  return (vitals.runtime ?? 'go') === 'go' && vitals.heapBytes !== undefined;
}

/** Whether resident memory is still within what the heap has been given, so that it may all be the heap's. */
export function isWithinHeap(target: TargetHistory): boolean {
  const {
    runtime,
    residentBytes = 0,
    heapLimitBytes,
    committedHeapBytes,
    tripleMappedBytes = 0,
  } = target.vitals;
  // Node and .NET commit no more than they use, and Go has a limit that counts only while its collector is off.
  const given = runtime === 'jvm' ? (committedHeapBytes ?? heapLimitBytes) : heapLimitBytes;
  if (given === undefined || residentFollowsHeap(target)) return false;
  return residentBytes <= maxWithHeap(given + 2 * tripleMappedBytes);
}

/** The most that a healthy process holds whose heap has this size. */
export function maxWithHeap(heapBytes: number): number {
  return heapBytes * (1 + BESIDE_HEAP.share) + BESIDE_HEAP.bytes;
}
