import { SIGNALS } from '../../model/signals.js';
import type { Chart } from '../../model/view.js';
import { formatDuration } from '../../text/format.js';
import { timeTicks, valueLabels } from '../axes.js';
import {
  ceilingText,
  floors,
  forecastText,
  FORMATS,
  type Frame,
  frameOf,
  type Period,
  type Picture,
  type Point,
  sparkRange,
} from '../pictures.js';
import { type Content, html, type Html } from './html.js';
import { lines, type Moment, STALE_SECONDS, when } from './parts.js';
import { plot, type Scale, scale } from './plot.js';

const COLUMNS = 200;
const SPARK_COLUMNS = 20;
/** In percent, so that a hang of minutes can be seen on a chart of days. */
const MIN_BAND_WIDTH = 0.6;

/** A history, drawn in percentages so that it fits any width while its text keeps its size. */
export function chartFigure(picture: Picture, moment: Moment): Html | undefined {
  const { title, signal, chart, marks } = picture;
  const { points } = chart;
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return undefined;
  const { unit } = SIGNALS[signal];
  const format = FORMATS[unit];

  const now = Math.max(moment.now, last[0]);
  const frame = frameOf(picture, now);
  const { from, to, ticks, ceiling, forecast } = frame;
  const [bottom = 0, top = 1] = [ticks[0], ticks.at(-1)];
  const [x, y] = [scale(from, to), scale(top, bottom)];
  const inView = (time: number | undefined): time is number =>
    time !== undefined && time >= from && time <= now;
  const kills = chart.kills?.filter((time) => time >= from) ?? [];
  const hangs = marks.hangs?.filter(([, end]) => end > from) ?? [];
  const isHanging = hangs.some(([, end]) => end > now);
  // A saved history may have one reading an hour.
  const stale = !isHanging && !moment.saved && now - last[0] > STALE_SECONDS;
  const whole = plot(points, x, y, COLUMNS);
  const labels = valueLabels(ticks, unit, format);
  const description = `${title}: from ${format(first[1])} to ${format(last[1])} in ${formatDuration(last[0] - first[0])}`;

  return html`<figure class="chart">
    <figcaption>
      <span>${title}</span
      ><strong
        >${isHanging ? 'no answer' : format(last[1])}${stale && html`<span>, ${when(last[0], moment)}</span>`}</strong
      >
    </figcaption>
    <svg role="img" aria-label="${description}">
      ${ticks.map((value, at) => [
        rule('grid', 0, y(value), 100, y(value)),
        html`<text class="value" x="-8" y="${y(value)}%">${labels[at]}</text>`,
      ])}
      ${timeTicks(from + moment.skew, to + moment.skew).map(
        ({ at, text }) =>
          html`<text class="time" x="${x(at - moment.skew)}%" y="100%" dy="17">${text}</text>`,
      )}
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path class="area" d="${whole.area}" />
        <path class="line faint" d="${plot(points.slice(-2), x, y, COLUMNS).line}" />
        <path class="line" d="${plot(floors(points), x, y, COLUMNS).line}" />
        ${forecast?.slopes && html`<path class="range" d="${wedge(last, forecast.slopes, frame, x, y)}" />`}
      </svg>
      ${stale && band('silent', [last[0], now], x)}
      ${hangs.map(([start, end]) => band('hang', [Math.max(start, from), Math.min(end, now)], x))}
      ${[marks.since, marks.until].map((time) => inView(time) && rule('since', x(time), 0, x(time), 100))}
      ${ceiling !== undefined && rule('ceiling', 0, y(ceiling), 100, y(ceiling))}
      ${forecast && rule('projection', x(last[0]), y(last[1]), 100, y(forecast.end[1]))}
      ${kills.map((time) => html`<text class="kill" x="${Math.min(100, x(time))}%" y="${y(ceiling ?? top)}%">×</text>`)}
      <circle cx="${x(last[0])}%" cy="${y(last[1])}%" r="3" />
    </svg>
    <ul class="legend">
      ${key('silent', stale && 'No reading')} ${key('hang', hangs.length > 0 && 'Requests hung')}
      ${key('since', [inView(marks.since) && 'Detected', inView(marks.until) && 'Ended'].filter(Boolean).join(' · '))}
      ${key('projection', forecast && forecastText(marks, now))}
      ${key('range', forecast?.slopes && 'Likely range')}
      ${key(ceiling === undefined ? 'note' : 'ceiling', ceilingText(picture, frame))}
      ${key('kill', kills.length > 0 && 'Ran out of memory')}
      ${key('note', bottom > 0 && 'The scale does not start at 0')}
    </ul>
  </figure>`;
}

/** The area between the slowest and the fastest forecast, cut off where memory runs out. */
function wedge(
  [time, value]: Point,
  slopes: number[],
  { to, ticks, ceiling }: Frame,
  x: Scale,
  y: Scale,
): string {
  const [slow = '', fast = '', corner = ''] = slopes.flatMap((slope, at) => {
    const bound = (slope < 0 ? ticks[0] : (ceiling ?? ticks.at(-1))) ?? 0;
    const end = slope === 0 ? to : Math.min(to, time + (bound - value) / slope);
    const level = y(value + slope * (end - time));
    return at === 0 ? [`${x(end)},${level}`] : [`${x(end)},${level}`, `100,${level}`];
  });
  return `M${x(time)},${y(value)} ${fast} ${corner} ${slow}Z`;
}

function band(kind: string, [from, to]: Period, x: Scale): Html {
  const width = Math.max(MIN_BAND_WIDTH, x(to) - x(from)).toFixed(2);
  return html`<rect class="${kind}" x="${x(from)}%" width="${width}%" height="100%" />`;
}

function rule(kind: string, x1: number, y1: number, x2: number, y2: number): Html {
  return html`<line class="${kind}" x1="${x1}%" y1="${y1}%" x2="${x2}%" y2="${y2}%" />`;
}

function key(kind: string, text: Content): Content {
  return text && html`<li class="${kind}">${text}</li>`;
}

export function sparkline(chart: Chart, grows = false): Html {
  const points = floors(chart.points);
  const [bottom, top] = sparkRange(points, grows);
  // Whole percents are finer than its pixels, and a report may have a thousand of these.
  const rounded =
    (exact: Scale): Scale =>
    (value) =>
      Math.round(exact(value));
  const x = rounded(scale(points[0]?.[0] ?? 0, points.at(-1)?.[0] ?? 0));
  const y = rounded(scale(top, bottom));
  return html`<svg class="spark" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
    ${points.length > 1 && html`<path class="line" d="${plot(points, x, y, SPARK_COLUMNS).line}" />`}
  </svg>`;
}

export function sparklineList(items: { name: Content; chart: Chart; text: string }[], grows = false): Html {
  return lines(
    items.map(
      ({ name, chart, text }) => html`<strong>${name}</strong>${sparkline(chart, grows)}<span>${text}</span>`,
    ),
    'growing',
  );
}
