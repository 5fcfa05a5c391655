import type { Chart } from '../../model/view.js';

export type Point = Chart['points'][number];

/** Turns a time or a value into a percentage of the drawing, from its left or its top. */
export type Scale = (value: number) => number;

// A pause this many times longer than the ones beside it is an outage, not a coarser stretch of history.
const GAP_FACTOR = 6;

export function scale(zero: number, hundred: number): Scale {
  return (value) => Math.round(((value - zero) / (hundred - zero || 1)) * 10_000) / 100;
}

export function valueRange(points: Point[]): { min: number; max: number } {
  return points.reduce(
    ({ min, max }, [, value]) => ({ min: Math.min(min, value), max: Math.max(max, value) }),
    { min: Infinity, max: -Infinity },
  );
}

/** SVG paths for a line and the area under it. Neither crosses a gap in the data. */
export function plot(points: Point[], x: Scale, y: Scale, columns: number): { line: string; area: string } {
  let line = '';
  let area = '';
  for (const run of splitAtGaps(points)) {
    const drawn = thin(run, (time) => Math.floor((x(time) * columns) / 100));
    const corners = drawn.map(([time, value]) => `${x(time)},${y(value)}`).join(' ');
    // `h0` makes a dot of a lone point.
    line += `M${corners}h0`;
    area += `M${corners}V100H${x(run[0]?.[0] ?? 0)}Z`;
  }
  return { line, area };
}

function splitAtGaps(points: Point[]): Point[][] {
  const pause = (index: number): number => (points[index]?.[0] ?? NaN) - (points[index - 1]?.[0] ?? NaN) || 0;
  const runs: Point[][] = [];
  for (const [index, point] of points.entries()) {
    const usual = Math.max(pause(index - 1), pause(index + 1));
    if (index === 0 || (usual > 0 && pause(index) > GAP_FACTOR * usual)) runs.push([]);
    runs.at(-1)?.push(point);
  }
  return runs;
}

/** Keeps both ends and each column's lowest and highest point, so that no spike is lost. */
function thin(points: Point[], columnOf: (time: number) => number): Point[] {
  const extremes = new Map<number, [low: Point, high: Point]>();
  for (const point of points) {
    const column = columnOf(point[0]);
    const [low, high] = extremes.get(column) ?? [point, point];
    extremes.set(column, [point[1] < low[1] ? point : low, point[1] > high[1] ? point : high]);
  }
  const kept = new Set([...extremes.values()].flat());
  return points.filter((point, index) => kept.has(point) || index === 0 || index === points.length - 1);
}
