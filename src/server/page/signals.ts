import type { Signal } from '../../model/report.js';
import { formatBytes, formatCount } from '../../text/format.js';

export type Unit = 'bytes' | 'count' | 'seconds';

export function formatLatency(seconds: number): string {
  return seconds > 0 && seconds < 1 ? `${formatCount(seconds * 1000)} ms` : `${formatCount(seconds)} s`;
}

export const FORMATS: Record<Unit, (value: number) => string> = {
  bytes: formatBytes,
  count: formatCount,
  seconds: formatLatency,
};

/** In the order of a node's page. */
export const SIGNALS: Record<Signal, { title: string; unit: Unit }> = {
  residentBytes: { title: 'Resident memory', unit: 'bytes' },
  heapBytes: { title: 'Live Go heap', unit: 'bytes' },
  goroutines: { title: 'Goroutines', unit: 'count' },
  openFds: { title: 'File descriptors', unit: 'count' },
  statsSeconds: { title: 'Stats latency', unit: 'seconds' },
  series: { title: 'Series on /metrics', unit: 'count' },
  streams: { title: 'Open streams', unit: 'count' },
  threads: { title: 'Threads', unit: 'count' },
  pods: { title: 'Pods', unit: 'count' },
  runtimeBytes: { title: 'Runtime memory', unit: 'bytes' },
  availableBytes: { title: 'Available on node', unit: 'bytes' },
  containerBytes: { title: 'Container memory', unit: 'bytes' },
};
