import { HOUR, MINUTE } from '../model/units.js';

interface Tier {
  width: number;
  size: number;
}

/** Rings of buckets, finest first. Each reaches back two days at its coarsest. */
const LAYOUTS = {
  process: [
    { width: MINUTE, size: 192 },
    { width: 4 * MINUTE, size: 128 },
    { width: 20 * MINUTE, size: 146 },
  ],
  // There may be hundreds of thousands of these.
  small: [
    { width: 2 * MINUTE, size: 64 },
    { width: 10 * MINUTE, size: 44 },
    { width: HOUR, size: 50 },
  ],
} satisfies Record<string, Tier[]>;

export const HISTORY_SECONDS = 48 * HOUR;

/**
 * A time series of fixed size. Each bucket keeps its lowest sample, because garbage and bursts come and go
 * above the floor and only a leak lifts it. Like all history it is plain data, so that it can be checkpointed.
 */
export interface Series {
  layout: keyof typeof LAYOUTS;
  floors: Float32Array;
  /** The time of the first sample. */
  since: number;
  /** The latest sample. */
  time: number;
  value: number;
  /** The time of the sample before it. */
  previousTime: number;
}

export interface Points {
  /** When each bucket starts. */
  times: number[];
  values: number[];
  width: number;
}

/** Adds a sample, making the series if need be. A sample older than the latest is dropped. */
export function record(
  series: Series | undefined,
  time: number,
  value: number,
  layout: Series['layout'] = 'process',
): Series {
  if (!series) {
    const size = LAYOUTS[layout].reduce((sum, tier) => sum + tier.size, 0);
    series = {
      layout,
      floors: new Float32Array(size).fill(NaN),
      since: time,
      time,
      value,
      previousTime: time,
    };
  }
  if (time < series.time) return series;
  let offset = 0;
  for (const { width, size } of LAYOUTS[series.layout]) {
    const bucket = Math.floor(time / width);
    const firstNew = Math.max(Math.floor(series.time / width) + 1, bucket - size + 1);
    for (let next = firstNew; next <= bucket; next++) series.floors[offset + (next % size)] = NaN;
    const slot = offset + (bucket % size);
    if (!((series.floors[slot] ?? NaN) <= value)) series.floors[slot] = value;
    offset += size;
  }
  series.previousTime = series.time;
  series.time = time;
  series.value = value;
  return series;
}

interface Range extends Tier {
  offset: number;
  first: number;
  last: number;
}

// One tier serves a whole read: wide buckets have lower floors, so mixing tiers would look like growth.
function rangeFrom(series: Series, from: number): Range {
  const start = Math.max(from, series.since);
  let range: Range = { width: 1, size: 0, offset: 0, first: 0, last: 0 };
  for (const { width, size } of LAYOUTS[series.layout]) {
    const [first, last] = [Math.floor(start / width), Math.floor(series.time / width)];
    range = { width, size, offset: range.offset + range.size, first: Math.max(first, last - size + 1), last };
    if (range.first === first) break;
  }
  return range;
}

/** The floors since `from`, at the finest resolution that reaches back so far. */
export function read(series: Series, from: number): Points {
  const { width, size, offset, first, last } = rangeFrom(series, from);
  const points: Points = { times: [], values: [], width };
  for (let bucket = first; bucket <= last; bucket++) {
    const value = series.floors[offset + (bucket % size)] ?? NaN;
    if (Number.isNaN(value)) continue;
    points.times.push(Math.max(bucket * width, series.since));
    points.values.push(value);
  }
  return points;
}

/** The lowest and highest floor since `from`: a cheap bound on any growth in that time. */
export function extremes(series: Series, from: number): { lowest: number; highest: number } {
  const { size, offset, first, last } = rangeFrom(series, from);
  let [lowest, highest] = [series.value, series.value];
  for (let bucket = first; bucket <= last; bucket++) {
    const value = series.floors[offset + (bucket % size)] ?? NaN;
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
  }
  return { lowest, highest };
}

/** The series at each of the ascending `times`. Gaps take the value before them, or else the first one. */
export function valuesAt(series: Series, times: number[]): number[] {
  const points = read(series, times[0] ?? 0);
  let index = 0;
  return times.map((time) => {
    while ((points.times[index + 1] ?? Infinity) <= time) index++;
    return points.values[index] ?? series.value;
  });
}
