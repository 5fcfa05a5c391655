import type { Signal } from '../../model/report.js';
import { MINUTE } from '../../model/units.js';
import type { Chart } from '../../model/view.js';
import { formatDuration } from '../../text/format.js';
import { timeTicks, valueTicks } from './axes.js';
import { type Content, html, type Html } from './html.js';
import { ago, type Moment, STALE_SECONDS } from './parts.js';
import { plot, type Point, scale, valueRange } from './plot.js';
import { SIGNALS } from '../../model/signals.js';
import { FORMATS } from './signals.js';

/** What a finding adds to a chart. */
export interface Marks {
  since?: number;
  exhaustion?: number;
  bytesPerSecond?: number;
}

// Beyond these, drawing the end would flatten the evidence, so the legend alone states it.
const MAX_FUTURE_PER_PAST = 3;
const MAX_CEILING_PER_PEAK = 4;

/** A history, drawn in percentages so that it fits any width while its text keeps its size. */
export function chartFigure(
  signal: Signal,
  chart: Chart,
  moment: Moment,
  marks: Marks = {},
): Html | undefined {
  const { points } = chart;
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return undefined;
  const { title, unit } = SIGNALS[signal];
  const format = FORMATS[unit];

  const now = Math.max(moment.now, last[0]);
  const from = Math.min(first[0], now - 2 * MINUTE);
  const projected = projection(last, chart.ceiling, marks, now, now - from);
  const to = projected?.[0] ?? now;
  const peak = Math.max(valueRange(points).max, projected?.[1] ?? 0);
  const ceiling = chart.ceiling && chart.ceiling <= MAX_CEILING_PER_PEAK * peak ? chart.ceiling : undefined;
  const ticks = valueTicks(Math.max(peak, ceiling ?? 0), unit);
  const x = scale(from, to);
  const y = scale(ticks.at(-1) ?? 1, 0);
  const { line } = plot(floors(points), x, y, 200);
  const whole = plot(points, x, y, 200);
  const since = marks.since !== undefined && marks.since >= from ? marks.since : undefined;
  const kills = chart.kills?.filter((time) => time >= from && time <= now) ?? [];
  const stale = now - last[0] > STALE_SECONDS;
  const description = `${title}: from ${format(first[1])} to ${format(last[1])} in ${formatDuration(last[0] - first[0])}`;

  return html`<figure class="chart">
    <figcaption>
      <span>${title}</span
      ><strong>${format(last[1])}${stale && html`<span>, ${ago(last[0], moment)}</span>`}</strong>
    </figcaption>
    <svg role="img" aria-label="${description}">
      ${ticks.map((value) => [
        rule('grid', 0, y(value), 100, y(value)),
        html`<text class="value" x="-8" y="${y(value)}%">${value === 0 ? 0 : format(value)}</text>`,
      ])}
      ${timeTicks(from + moment.skew, to + moment.skew).map(
        ({ at, text }) =>
          html`<text class="time" x="${x(at - moment.skew)}%" y="100%" dy="17">${text}</text>`,
      )}
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path class="area" d="${whole.area}" />
        <path class="line faint" d="${whole.line}" />
        <path class="line" d="${line}" />
      </svg>
      ${stale && html`<rect class="silent" x="${x(last[0])}%" width="${x(now) - x(last[0])}%" height="100%" />`}
      ${since !== undefined && rule('since', x(since), 0, x(since), 100)}
      ${ceiling !== undefined && rule('ceiling', 0, y(ceiling), 100, y(ceiling))}
      ${projected && rule('projection', x(last[0]), y(last[1]), 100, y(projected[1]))}
      ${kills.map((time) => html`<text class="kill" x="${x(time)}%" y="${y(ceiling ?? peak)}%">×</text>`)}
      <circle cx="${x(last[0])}%" cy="${y(last[1])}%" r="3" />
    </svg>
    <ul class="legend">
      ${key('silent', stale && 'No reading')} ${key('since', since !== undefined && 'Detected')}
      ${key('projection', projected && projectionText(marks.exhaustion, now))}
      ${key('ceiling', ceiling !== undefined && `${signal === 'containerBytes' ? 'Limit' : 'Out of memory at'} ${format(ceiling)}`)}
      ${key('kill', kills.length > 0 && 'OOM kill')}
    </ul>
  </figure>`;
}

/** The last point is a reading and the rest are floors, so a line up to it would show growth where there is none. */
function floors(points: Point[]): Point[] {
  return points.slice(0, -1);
}

/** Where the dashed line ends: at exhaustion, or on the way there when that is far off. */
function projection(
  last: Point,
  ceiling: number | undefined,
  marks: Marks,
  now: number,
  past: number,
): Point | undefined {
  const [time, value] = last;
  const { exhaustion, bytesPerSecond } = marks;
  if (exhaustion === undefined || exhaustion <= now) return undefined;
  const slope = ceiling === undefined ? bytesPerSecond : (ceiling - value) / (exhaustion - time);
  if (slope === undefined || !(slope > 0)) return undefined;
  const end = exhaustion - now <= MAX_FUTURE_PER_PAST * past ? exhaustion : now + past / 2;
  return [end, value + slope * (end - time)];
}

function projectionText(exhaustion: number | undefined, now: number): Content {
  return exhaustion !== undefined && `Runs out in ${formatDuration(exhaustion - now)}`;
}

function rule(kind: string, x1: number, y1: number, x2: number, y2: number): Html {
  return html`<line class="${kind}" x1="${x1}%" y1="${y1}%" x2="${x2}%" y2="${y2}%" />`;
}

function key(kind: string, text: Content): Content {
  return text && html`<li class="${kind}">${text}</li>`;
}

// A sparkline spans at least this share of its peak, so that noise looks flat and only growth climbs.
const MIN_SPARK_RANGE = 0.4;

export function sparkline(chart: Chart): Html {
  const points = floors(chart.points);
  const { min, max } = valueRange(points);
  const half = Math.max(max - min, MIN_SPARK_RANGE * max, Number.EPSILON) / 2;
  const x = scale(points[0]?.[0] ?? 0, points.at(-1)?.[0] ?? 0);
  const y = scale((min + max) / 2 + half, (min + max) / 2 - half);
  return html`<svg class="spark" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
    ${points.length > 1 && html`<path class="line" d="${plot(points, x, y, 20).line}" />`}
  </svg>`;
}
