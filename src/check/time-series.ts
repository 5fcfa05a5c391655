import { parseSize } from '../formats/time-series/sizes.js';
import type { DateOrder } from '../formats/time-series/times.js';
import { UserError } from '../model/errors.js';
import type { Outcome } from '../model/outcome.js';
import type { Settings } from '../model/settings.js';
import type { TimeSeries } from '../model/time-series.js';
import { MiB } from '../model/units.js';
import { judgeTimeSeries } from '../monitor/time-series.js';
import { formatDuration, plural } from '../text/format.js';

export interface TimeSeriesFlags {
  limit?: string;
  dateOrder?: DateOrder;
}

export function limitOf({ limit }: TimeSeriesFlags): number | undefined {
  if (limit === undefined) return undefined;
  const bytes = limit.includes(',') ? NaN : parseSize(limit);
  // A bare 512 is a slip: nothing runs in 512 bytes.
  if (bytes >= MiB / 2 && bytes <= Number.MAX_SAFE_INTEGER) return Math.round(bytes);
  throw new UserError('--limit must be a size with its unit, such as 512Mi or 2Gi.');
}

export function checkTimeSeries(
  name: string,
  series: TimeSeries[],
  settings: Settings,
  soak = false,
): Outcome {
  const first = series.reduce((least, { times }) => Math.min(least, times[0] ?? least), Infinity);
  const last = series.reduce((most, { times }) => Math.max(most, times.at(-1) ?? most), 0);
  const source = `${name} (${formatDuration(last - first)} of ${plural(series.length, 'series', 'series')})`;
  const report = judgeTimeSeries(series, settings, soak);
  return { report, sources: [source], unread: [], goroutineDumps: [] };
}
