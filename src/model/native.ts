import type { Vitals } from './census.js';

/**
 * The resident memory that a process's runtime does not account for, where its page says enough.
 * A JVM commits heap long before it writes to it, so only as much is resident as has been in use: `peakHeapBytes`.
 */
export function nativeBytes(vitals: Vitals, peakHeapBytes: number | undefined): number | undefined {
  const { runtime, residentBytes, committedHeapBytes, nonHeapBytes = 0, bufferBytes = 0 } = vitals;
  const heap =
    runtime === 'jvm'
      ? peakHeapBytes && Math.min(peakHeapBytes, committedHeapBytes ?? Infinity)
      : (vitals.goMappedBytes ?? committedHeapBytes ?? peakHeapBytes);
  return residentBytes && heap && residentBytes - heap - nonHeapBytes - bufferBytes;
}
