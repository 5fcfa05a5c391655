import { insertionSort, SHORT_LIST } from '../system/speed-ups/insertion-sort.js';

/** An element that is known to exist. Negative indexes count from the end. */
export function at(values: ArrayLike<number>, index: number): number {
  return values[index < 0 ? values.length + index : index] ?? NaN;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function differences(values: readonly number[]): number[] {
  return values.slice(1).map((value, index) => value - at(values, index));
}

export function sorted(values: readonly number[], start = 0, end = values.length): number[] {
  const items = values.slice(start, end);
  return items.length > SHORT_LIST ? items.sort((a, b) => a - b) : insertionSort(items);
}

/** `items` are sorted. */
export function quantileOf(items: readonly number[], share: number): number {
  const position = share * (items.length - 1);
  const index = Math.floor(position);
  const below = items[index] ?? NaN;
  return below + ((items[Math.ceil(position)] ?? NaN) - below) * (position - index);
}

export function quantile(values: readonly number[], share: number): number {
  return quantileOf(sorted(values), share);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export interface Line {
  slope: number;
  valueAt(x: number): number;
}

/** Least squares. The slope is 0 when x does not vary. */
export function fitLine(xs: readonly number[], ys: readonly number[]): Line {
  const [meanX, meanY] = [sum(xs) / xs.length, sum(ys) / ys.length];
  const spread = sum(xs.map((x) => (x - meanX) ** 2));
  const slope = spread > 0 ? sum(xs.map((x, index) => (x - meanX) * (at(ys, index) - meanY))) / spread : 0;
  return { slope, valueAt: (x) => meanY + slope * (x - meanX) };
}

/** The Theil-Sen slope: the median over all pairs of points, which a few outliers cannot move. */
export function medianSlope(xs: readonly number[], ys: readonly number[]): number {
  const slopes: number[] = [];
  for (let later = 1; later < xs.length; later++) {
    for (let earlier = 0; earlier < later; earlier++) {
      const run = at(xs, later) - at(xs, earlier);
      if (run !== 0) slopes.push((at(ys, later) - at(ys, earlier)) / run);
    }
  }
  return slopes.length > 0 ? median(slopes) : 0;
}
