import type { Unit } from '../../model/signals.js';
import { formatBytes, formatCount } from '../../text/format.js';

export function formatLatency(seconds: number): string {
  return seconds > 0 && seconds < 1 ? `${formatCount(seconds * 1000)} ms` : `${formatCount(seconds)} s`;
}

export const FORMATS: Record<Unit, (value: number) => string> = {
  bytes: formatBytes,
  count: formatCount,
  seconds: formatLatency,
};
