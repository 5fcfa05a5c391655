// A history in block characters, for a terminal or a fenced block.
import { SIGNALS } from '../model/signals.js';
import type { Chart } from '../model/view.js';
import { formatTime } from '../text/format.js';
import { valueLabels } from './axes.js';
import {
  ceilingText,
  floors,
  FORMATS,
  frameOf,
  type Picture,
  type Point,
  sparkRange,
  splitAtGaps,
  valueRange,
} from './pictures.js';
import type { Tone } from './state.js';

const EIGHTHS = ' ▁▂▃▄▅▆▇█';
const ROWS = 5;
const SPARK_WIDTH = 12;

/** Colours text where that can be done. */
export type Paint = (tone: Tone, text: string) => string;

/** The value in each of `width` columns, on the line between its neighbours, or nothing in a gap. */
function resample(points: Point[], width: number): (number | undefined)[] {
  const [from = 0, to = 0] = [points[0]?.[0], points.at(-1)?.[0]];
  const columnOf = (time: number): number => Math.round(((time - from) / (to - from || 1)) * (width - 1));
  const columns = Array.from<number | undefined>({ length: width });
  for (const run of splitAtGaps(points)) {
    for (const [at, [time, value]] of run.entries()) {
      const [earlierTime, earlier] = run[at - 1] ?? [time, value];
      const [start, end] = [columnOf(earlierTime), columnOf(time)];
      for (let column = start + 1; column < end; column++)
        columns[column] = earlier + ((value - earlier) * (column - start)) / (end - start);
      columns[end] = Math.max(value, columns[end] ?? value);
    }
  }
  return columns;
}

/** From the top down. A reading always has some height, so that it does not look like a gap. */
function bars(values: (number | undefined)[], [bottom, top]: [number, number], rows: number): string[] {
  const heights = values.map((value) =>
    value === undefined ? 0 : Math.max(1, Math.round((8 * rows * (value - bottom)) / (top - bottom || 1))),
  );
  return Array.from({ length: rows }, (_, row) =>
    heights.map((height) => EIGHTHS[Math.max(0, Math.min(8, height - 8 * (rows - 1 - row)))]).join(''),
  );
}

/** Of something that is known to grow. */
export function textSparkline({ points }: Chart): string {
  const shown = floors(points);
  return shown.length < 2 ? '' : bars(resample(shown, SPARK_WIDTH), sparkRange(shown, true), 1).join('');
}

/** At most `width` characters wide. The text beside it gives the forecast, so all of it goes to the history. */
export function textChart(picture: Picture, width: number, paint: Paint = (_tone, text) => text): string[] {
  const { title, signal, chart, marks } = picture;
  const { points, kills = [] } = chart;
  const [from = 0, to = 0] = [points[0]?.[0], points.at(-1)?.[0]];
  const { unit } = SIGNALS[signal];
  const frame = frameOf({ ...picture, marks: { bytesPerSecond: marks.bytesPerSecond } }, to);
  const range: [number, number] = [frame.ticks[0] ?? 0, Math.max(frame.ceiling ?? 0, valueRange(points).max)];
  const [low = '', high = ''] = valueLabels(range, unit, FORMATS[unit]);
  const margin = Math.max(low.length, high.length);
  const columns = width - margin - 2;
  const line = (label: string, drawn: string): string =>
    `${label.padStart(margin)} ${label ? '┤' : '│'}${drawn}`;

  const killed = new Set(
    kills.map((time) => Math.min(columns - 1, Math.round(((time - from) / (to - from)) * (columns - 1)))),
  );
  const lid = Array.from({ length: columns }, (_, column) =>
    killed.has(column) ? '×' : frame.ceiling ? '╌' : ' ',
  )
    .join('')
    .trimEnd();
  const rows = [
    ...(lid ? [paint('critical', lid)] : []),
    ...bars(resample(points, columns), range, ROWS).map((row) => paint('info', row.trimEnd())),
  ];
  const [start = '', end = ''] = [from, to].map((time) =>
    formatTime(time)
      .replace('T', ' ')
      .slice(0, to - from < 600 ? 19 : 16),
  );
  const legend = [
    frame.ceiling ? `╌ ${ceilingText(picture, frame) ?? ''}` : chart.isLimit && ceilingText(picture, frame),
    killed.size > 0 && '× Ran out of memory',
  ].filter(Boolean);
  return [
    [title, ...legend].join('   '),
    ...rows.map((row, at) => line(at === 0 ? high : at === rows.length - 1 ? low : '', row)),
    `${' '.repeat(margin + 2)}${start} ${`${end} UTC`.padStart(columns - start.length - 1)}`,
  ];
}
