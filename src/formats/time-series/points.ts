import type { TimeSeries } from '../../model/time-series.js';
import { formatCount } from '../../text/format.js';
import { pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';

const FIX = 'Export fewer series, or use a longer step.';

export function checkSize(series: number, points: number): void {
  if (series > LIMITS.timeSeries) throw pastLimit(`more than ${formatCount(LIMITS.timeSeries)} series`, FIX);
  if (points > LIMITS.timeSeriesPoints)
    throw pastLimit(`more than ${formatCount(LIMITS.timeSeriesPoints)} points`, FIX);
}

/** A list of numbers that grows, outside the heap. */
export class Numbers {
  private buffer = new Float64Array(8);
  private length = 0;

  push(value: number): void {
    if (this.length === this.buffer.length) {
      const larger = new Float64Array(Math.ceil(1.5 * this.length));
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer[this.length++] = value;
  }

  all(): Float64Array {
    return this.buffer.subarray(0, this.length);
  }
}

/** Columns that share their times. Rows may come in any order; of those with one time, each column's last value counts. */
export function inTimeOrder(times: Float64Array, columns: Omit<TimeSeries, 'times'>[]): TimeSeries[] {
  const timeAt = (row: number): number => times[row] ?? NaN;
  if (times.every((time, row) => row === 0 || time > timeAt(row - 1)))
    return columns.map((column) => ({ ...column, times }));
  const sorted = Float64Array.from(new Set(times)).sort();
  const places = new Map(Array.from(sorted, (time, place) => [time, place]));
  const placeOf = Uint32Array.from(times, (time) => places.get(time) ?? 0);
  return columns.map((column) => {
    const values = new Float64Array(sorted.length).fill(NaN);
    column.values.forEach((value, row) => {
      if (!Number.isNaN(value)) values[placeOf[row] ?? 0] = value;
    });
    return { ...column, times: sorted, values };
  });
}
