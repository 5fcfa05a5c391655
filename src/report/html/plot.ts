import { type Point, splitAtGaps } from '../pictures.js';

/** Turns a time or a value into a percentage of the drawing, from its left or its top. */
export type Scale = (value: number) => number;

export function scale(zero: number, hundred: number): Scale {
  return (value) => Math.round(((value - zero) / (hundred - zero || 1)) * 10_000) / 100;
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
