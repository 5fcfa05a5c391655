import { checkCount } from '../errors.js';
import { instantOf } from '../json.js';
import { LIMITS } from '../limits.js';

export const SHORTER = 'Export fewer series, or use a longer step.';

export function checkSize(series: number, points: number): void {
  checkCount(series, LIMITS.timeSeries, 'series', SHORTER);
  checkCount(points, LIMITS.timeSeriesPoints, 'points', SHORTER);
}

/** A list of numbers that grows, outside the heap. */
export class Numbers {
  private buffer = new Float64Array(8);
  length = 0;

  push(value: number): void {
    if (this.length === this.buffer.length) {
      const larger = new Float64Array(Math.ceil(1.5 * this.length));
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer[this.length++] = value;
  }

  last(): number {
    return this.buffer[this.length - 1] ?? NaN;
  }

  all(): Float64Array {
    return this.buffer.subarray(0, this.length);
  }
}

/** Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size. */
export function epochSeconds(value: number): number {
  while (value >= 1e11 && value < 1e20) value /= 1000;
  return value >= 1e8 ? (instantOf(value) ?? NaN) : NaN;
}

/** Two values for one time that are this close are one reading. */
const SAME_READING = 0.01;

export interface Ordered {
  times: Float64Array;
  /** Puts a column in that order. Of the values for one time the last counts, and `overwritten` has the rows that replaced another. */
  arrange(column: Float64Array): { values: Float64Array; overwritten: number[] };
}

/** For rows that may come in any order. */
export function inTimeOrder(times: Float64Array): Ordered {
  if (times.every((time, row) => row === 0 || time > (times[row - 1] ?? NaN)))
    return { times, arrange: (values) => ({ values, overwritten: [] }) };
  const sorted = Float64Array.from(new Set(times)).sort();
  const places = new Map(Array.from(sorted, (time, place) => [time, place]));
  const placeOf = Uint32Array.from(times, (time) => places.get(time) ?? 0);
  return {
    times: sorted,
    arrange(column) {
      const values = new Float64Array(sorted.length).fill(NaN);
      const overwritten: number[] = [];
      column.forEach((value, row) => {
        if (Number.isNaN(value)) return;
        const place = placeOf[row] ?? 0;
        if (Math.abs((values[place] ?? NaN) - value) > SAME_READING * value) overwritten.push(row);
        values[place] = value;
      });
      return { values, overwritten };
    },
  };
}
