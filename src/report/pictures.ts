// Which histories show a finding, and what is drawn on them. A page and a terminal only lay that out.
import type { Finding, Signal, Subject } from '../model/report.js';
import { isBesideKubelet, SIGNALS, type Unit } from '../model/signals.js';
import { MINUTE } from '../model/units.js';
import type { Chart, MonitorView } from '../model/view.js';
import { formatBytes, formatCount, formatDuration } from '../text/format.js';
import { valueTicks } from './axes.js';

export type Point = Chart['points'][number];
export type Period = [from: number, to: number];

/** What a finding adds to a chart. */
export interface Marks extends Pick<Finding, 'until' | 'exhaustion' | 'timeLeftRange' | 'bytesPerSecond'> {
  since?: number;
  /** When requests got no answer, and so left no reading. */
  hangs?: Period[];
  /** The limit is what the reader came to see, so it is drawn however far off it is. */
  showsLimit?: true;
}

export interface Picture {
  title: string;
  signal: Signal;
  chart: Chart;
  marks: Marks;
}

/** The part of time and of the values that a picture shows. */
export interface Frame {
  from: number;
  to: number;
  /** The first is the bottom of the picture, and the last its top. */
  ticks: number[];
  /** The chart's, if it is in view. */
  ceiling?: number;
  /** Where the line from the last reading ends, and the slopes between which it may lie. */
  forecast?: { end: Point; slopes?: [slow: number, fast: number] };
}

// Beyond these, drawing the end would flatten the evidence, so the legend alone states it.
const MAX_FUTURE_PER_PAST = 2;
const MAX_CEILING_PER_PEAK = 4;
/** Growth of less than this share of the picture's height would look like none. */
const MIN_VISIBLE_GROWTH = 0.12;

export function formatLatency(seconds: number): string {
  return seconds > 0 && seconds < 1 ? `${formatCount(seconds * 1000)} ms` : `${formatCount(seconds)} s`;
}

export const FORMATS: Record<Unit, (value: number) => string> = {
  bytes: formatBytes,
  count: formatCount,
  seconds: formatLatency,
};

/** The history that a subject's growth and time left are about. `signal` is its finding's. */
export function memorySignal({ container, series }: Subject, signal?: Signal): Signal {
  if (isBesideKubelet(signal) || signal === 'availableBytes') return signal;
  return (container ?? series) === undefined ? 'residentBytes' : 'containerBytes';
}

export function pictureOf(
  history: Pick<MonitorView, 'chart'>,
  subject: Subject,
  signal = memorySignal(subject),
  marks: Marks = {},
): Picture {
  const chart = history.chart(subject, signal);
  const shown = chart.signal ?? signal;
  const isSeries = shown === 'containerBytes' && subject.container === undefined;
  return { title: isSeries ? 'Memory' : SIGNALS[shown].title, signal: shown, chart, marks };
}

/** What its cause counts, and then the memory that this takes. One moment makes no picture. */
export function findingPictures(finding: Finding, history: Pick<MonitorView, 'chart'>): Picture[] {
  const { subject, since, until, bytesPerSecond, unconfirmed } = finding;
  const memory = memorySignal(subject, finding.signal);
  const { signal = memory } = finding;
  const marksOf = (each: Signal): Marks => {
    if (each === 'statsSeconds') return { hangs: hangsOf([finding]) };
    // An old forecast is not drawn into the present.
    return each === memory && !unconfirmed ? finding : { since, until };
  };
  return (signal === memory || bytesPerSecond === undefined ? [signal] : [signal, memory])
    .map((each) => pictureOf(history, subject, each, marksOf(each)))
    .filter(({ chart }) => chart.points.length > 1);
}

export function hangsOf(findings: Finding[]): Period[] {
  return findings
    .filter(({ signal }) => signal === 'statsSeconds')
    .map(({ since, until = Infinity }) => [since, until]);
}

export function valueRange(points: Point[]): { min: number; max: number } {
  return points.reduce(
    ({ min, max }, [, value]) => ({ min: Math.min(min, value), max: Math.max(max, value) }),
    { min: Infinity, max: -Infinity },
  );
}

export function frameOf(picture: Picture, now: number): Frame {
  const { signal, chart, marks } = picture;
  const first = chart.points[0]?.[0] ?? now;
  const from = first < now ? first : now - MINUTE;
  const { min, max } = valueRange(chart.points);
  const isNear = chart.ceiling !== undefined && chart.ceiling <= MAX_CEILING_PER_PEAK * max;
  const top = Math.max(max, isNear || (marks.showsLimit && chart.isLimit) ? (chart.ceiling ?? 0) : 0);
  const zoomed = marks.bytesPerSecond !== undefined && max - min < MIN_VISIBLE_GROWTH * top;
  const forecast = forecastOf(picture, now, now - from, chart.ceiling === undefined || isNear);
  const end = forecast?.end[1] ?? max;
  const { unit } = SIGNALS[signal];
  const ticks = zoomed
    ? valueTicks(Math.max(max, end), unit, Math.min(min, end))
    : valueTicks(Math.max(top, end), unit);
  const ceiling =
    chart.ceiling !== undefined && chart.ceiling <= (ticks.at(-1) ?? 0) ? chart.ceiling : undefined;
  return { from, to: forecast?.end[0] ?? now, ticks, ceiling, forecast };
}

/** It ends where memory runs out, or on the way there when that is far off. */
function forecastOf(
  { signal, chart, marks }: Picture,
  now: number,
  past: number,
  isNear: boolean,
): Frame['forecast'] {
  const [time, value] = chart.points.at(-1) ?? [now, 0];
  const { exhaustion, timeLeftRange, bytesPerSecond = 0 } = marks;
  if (exhaustion === undefined || exhaustion <= now) return undefined;
  // What a node has left runs out at the bottom of its chart.
  const falls = signal === 'availableBytes';
  const room = falls ? -value : (chart.ceiling ?? value + bytesPerSecond * (exhaustion - time)) - value;
  if (!falls && !(room > 0)) return undefined;
  const slope = room / Math.max(1, exhaustion - time);
  const end =
    isNear && exhaustion - now <= MAX_FUTURE_PER_PAST * past
      ? exhaustion
      : Math.min(exhaustion, now + past / 2);
  return {
    end: [end, end === exhaustion ? value + room : value + slope * (end - time)],
    slopes: timeLeftRange && [slope / timeLeftRange[1], slope / Math.max(timeLeftRange[0], Number.EPSILON)],
  };
}

/** What a legend says of the ceiling. A chart with no forecast has no use for its node's. */
export function ceilingText(
  { chart: { ceiling, isLimit }, marks }: Picture,
  frame: Frame,
): string | undefined {
  if (ceiling === undefined || (!isLimit && marks.exhaustion === undefined && !frame.ceiling))
    return undefined;
  const where = frame.ceiling === undefined ? ', above the chart' : '';
  return `${isLimit ? 'Limit' : 'The node runs out at'} ${formatBytes(ceiling)}${where}`;
}

export function forecastText({ exhaustion = Infinity }: Marks, now: number): string {
  return `Runs out in ${formatDuration(exhaustion - now)}`;
}

// A sparkline spans at least this share of its peak, so that noise looks flat and only growth shows.
const MIN_SPARK_RANGE = 0.4;

/** The values at a sparkline's bottom and top. Where it is known to grow, it shows that however little it is. */
export function sparkRange(points: Point[], grows: boolean): [bottom: number, top: number] {
  const { min, max } = valueRange(points);
  const half = Math.max(max - min, grows ? 0 : MIN_SPARK_RANGE * max, 1e-6) / 2;
  return [(min + max) / 2 - half, (min + max) / 2 + half];
}

/** The last point is a reading and the rest are floors, so a line up to it would show growth where there is none. */
export function floors(points: Point[]): Point[] {
  return points.slice(0, -1);
}

// A pause this many times longer than the ones beside it is an outage, not a coarser stretch of history.
const GAP_FACTOR = 6;

export function splitAtGaps(points: Point[]): Point[][] {
  const pause = (index: number): number => (points[index]?.[0] ?? NaN) - (points[index - 1]?.[0] ?? NaN) || 0;
  const runs: Point[][] = [];
  for (const [index, point] of points.entries()) {
    const usual = Math.max(pause(index - 1), pause(index + 1));
    if (index === 0 || (usual > 0 && pause(index) > GAP_FACTOR * usual)) runs.push([]);
    runs.at(-1)?.push(point);
  }
  return runs;
}
