import type { Runtime, VitalNumber } from './signals.js';

export interface LabelCensus {
  name: string;
  /** Distinct values. */
  values: number;
  estimated?: true;
  /** A few of the values. May be empty when the label has few values. */
  examples: string[];
}

/** Every histogram or summary has a fixed set of these labels' values, so they never point to a leak. */
export function isStructural({ name }: LabelCensus): boolean {
  return name === 'le' || name === 'quantile';
}

export interface FamilyCensus {
  name: string;
  /** As the `# TYPE` line declares it, or `untyped`. */
  type: string;
  series: number;
  /** Most values first. Empty when the labels were not counted. */
  labels: LabelCensus[];
}

/** The count of one metrics page. */
export interface Census {
  series: number;
  /** Largest first. */
  families: FamilyCensus[];
  /** The page was read only in part, so every count is a lower bound. */
  truncated?: true;
  /** Lines that are neither samples nor comments. */
  malformed?: { lines: number; firstLine: number };
}

/** What a process says of itself on its page. A missing field is unknown, not zero. */
export interface Vitals extends Partial<Record<VitalNumber, number>> {
  runtime?: Runtime;
  /** Such as `v1.25.3-eks-1`. */
  version?: string;
  /** Requests in flight by the kubelet's `path` label. Missing on kubelets without the gauge. */
  inflight?: [path: string, requests: number][];
  /** Missing does not mean standby: most pages have no election metric. */
  leader?: boolean;
  /** The elections that it stands in, which are named for the component. */
  leases?: string[];
  /** An API server's watches by resource, for the few that have most. */
  mostWatched?: [resource: string, watches: number][];
  queueDepths?: [queue: string, depth: number][];
}

export interface MetricsPage extends Census {
  vitals: Vitals;
}

/** The values of `path` under which the kubelet counts long-lived streams. */
export const STREAM_KINDS = ['portForward', 'exec', 'attach', 'containerLogs'] as const;

export const MAX_WATCHED = 8;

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
