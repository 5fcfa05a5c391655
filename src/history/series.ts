import { DAY, HOUR, MINUTE } from '../model/units.js';

export const HISTORY_SECONDS = 30 * DAY;

/** A ring of `size` buckets, each `width` seconds long, that starts at `offset` in a series' array. */
interface Tier {
  width: number;
  size: number;
  offset: number;
}

/** Every width divides a day, so that a bucket can be compared with the same one on another day. */
const WIDTHS = [3, 15, MINUTE, 4 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 12 * HOUR];
/** The first two tiers are kept only for samples that come at most this often, as in a soak test. */
const FINE_GAPS = [8, 20];
const SIZES = {
  process: [96, 96, 128, 128, 96, 72, 68, 62],
  // There may be hundreds of thousands of these.
  small: [64, 64, 48, 60, 64, 64, 68, 62],
};
export type Layout = keyof typeof SIZES;

function ladders(sizes: number[]): Tier[][] {
  return [0, 1, 2].map((finest) => {
    let end = 0;
    return sizes
      .slice(finest)
      .map((size, index) => ({ width: WIDTHS[finest + index] ?? NaN, size, offset: (end += size) - size }));
  });
}
const TIERS = { process: ladders(SIZES.process), small: ladders(SIZES.small) };

/** A small series keeps logarithms in 16 bits: exact to 1 part in 4,000, up to 14 TB. */
const STEPS_PER_E = 2164;
const EMPTY = 0xffff;
/** Filled as it is used. */
const DECODED = new Float64Array(EMPTY);

/**
 * A time series of fixed size, coarser with age. Each bucket keeps its lowest sample, because garbage and bursts come
 * and go above the floor and only a leak lifts it. Like all history it is plain data, so that it can be checkpointed.
 */
export interface Series {
  /** An empty bucket holds the largest value that its array can. */
  floors: Float32Array | Uint16Array;
  /** The index of its narrowest width. */
  finest: number;
  /** The time of the first sample. */
  since: number;
  /** The latest sample. */
  time: number;
  value: number;
  /** The time of the sample before it. */
  previousTime: number;
  samples: number;
}

export interface Points {
  /** When each bucket starts. */
  times: number[];
  values: number[];
  width: number;
}

const isSmall = ({ floors }: Series): boolean => floors instanceof Uint16Array;
const tiersOf = (series: Series): Tier[] => TIERS[isSmall(series) ? 'small' : 'process'][series.finest] ?? [];

function encode(series: Series, value: number): number {
  return isSmall(series)
    ? Math.min(EMPTY - 1, Math.round(STEPS_PER_E * Math.log1p(Math.max(0, value))))
    : value;
}

/** NaN for an empty bucket. */
function decode(series: Series, stored: number): number {
  if (stored === Infinity) return NaN;
  return !isSmall(series)
    ? stored
    : stored === EMPTY
      ? NaN
      : (DECODED[stored] ||= Math.expm1(stored / STEPS_PER_E));
}

/** The floor of a bucket, or NaN if it has none. */
function floorOf(series: Series, { width, size, offset }: Tier, bucket: number): number {
  const age = Math.floor(series.time / width) - bucket;
  return age >= 0 && age < size ? decode(series, series.floors[offset + (bucket % size)] ?? NaN) : NaN;
}

function lower({ floors }: Series, { size, offset }: Tier, bucket: number, stored: number): void {
  const slot = offset + (bucket % size);
  if (stored < (floors[slot] ?? NaN)) floors[slot] = stored;
}

function create(layout: Layout, finest: number, time: number, value: number): Series {
  const length = SIZES[layout].slice(finest).reduce((sum, size) => sum + size);
  const floors =
    layout === 'small' ? new Uint16Array(length).fill(EMPTY) : new Float32Array(length).fill(Infinity);
  return record({ floors, finest, since: time, time, value, previousTime: time, samples: 0 }, time, value);
}

/** Adds a sample, making the series if need be. A sample older than the latest is dropped. */
export function record(
  series: Series | undefined,
  time: number,
  value: number,
  layout: Layout = 'process',
): Series {
  if (!series) return create(layout, FINE_GAPS.length, time, value);
  if (time < series.time) return series;
  if (series.samples === 1 && time > series.time) {
    const finest = FINE_GAPS.findIndex((gap) => time - series.time <= gap);
    if (finest >= 0)
      Object.assign(series, create(isSmall(series) ? 'small' : 'process', finest, series.time, series.value));
  }
  const stored = encode(series, value);
  const empty = isSmall(series) ? EMPTY : Infinity;
  for (const tier of tiersOf(series)) {
    const { width, size, offset } = tier;
    const bucket = Math.floor(time / width);
    for (let next = bucket; next * width > series.time && next > bucket - size; next--)
      series.floors[offset + (next % size)] = empty;
    lower(series, tier, bucket, stored);
  }
  series.previousTime = series.time;
  series.time = time;
  series.value = value;
  series.samples++;
  return series;
}

/** Puts what `older` holds under a series, up to the series' own latest sample. */
export function prepend(series: Series, older: Series): void {
  for (const tier of tiersOf(series)) {
    const theirs = tiersOf(older).find(({ width }) => width === tier.width);
    const last = Math.floor(series.time / tier.width);
    for (let bucket = last - tier.size + 1; theirs && bucket <= last; bucket++) {
      const value = floorOf(older, theirs, bucket);
      if (!Number.isNaN(value)) lower(series, tier, bucket, encode(series, value));
    }
  }
  series.since = Math.min(series.since, older.since);
  series.samples += older.samples;
}

// One tier serves a whole read: wide buckets have lower floors, so mixing tiers would look like growth.
function tierFrom(series: Series, from: number): Tier {
  let found = { width: 1, size: 0, offset: 0 };
  for (found of tiersOf(series))
    if (Math.floor(series.time / found.width) - Math.floor(from / found.width) < found.size) break;
  return found;
}

/** The floors since `from`, at the finest resolution that reaches back so far. */
export function read(series: Series, from: number, to = series.time): Points {
  const start = Math.max(from, series.since, series.time - HISTORY_SECONDS);
  return readTier(series, tierFrom(series, start), start, to);
}

/** The whole buckets between two times, at each resolution from `minWidth` up to the first that reaches back so far. */
export function readEach(series: Series, from: number, to: number, minWidth: number): Points[] {
  const maxWidth = tierFrom(series, from).width;
  return tiersOf(series)
    .filter(({ width }) => width >= minWidth && width <= maxWidth)
    .map((tier) =>
      readTier(series, tier, Math.max(from, series.time - tier.size * tier.width), to - tier.width),
    );
}

function readTier(series: Series, tier: Tier, start: number, to: number): Points {
  const { width } = tier;
  const points: Points = { times: [], values: [], width };
  for (let bucket = Math.floor(start / width); bucket * width <= to; bucket++) {
    const value = floorOf(series, tier, bucket);
    if (Number.isNaN(value)) continue;
    points.times.push(Math.max(bucket * width, series.since));
    points.values.push(value);
  }
  return points;
}

/** The lowest floor from one time to another, or NaN if there is none. */
export function lowest(series: Series, from: number, to = series.time): number {
  const start = Math.max(from, series.since, series.time - HISTORY_SECONDS);
  const { width, size, offset } = tierFrom(series, start);
  const first = Math.floor(start / width);
  let least = Infinity;
  let slot = first % size;
  for (let left = Math.floor(Math.min(to, series.time) / width) - first; left >= 0; left--) {
    least = Math.min(least, series.floors[offset + slot] ?? Infinity);
    slot = slot + 1 === size ? 0 : slot + 1;
  }
  return decode(series, least);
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
