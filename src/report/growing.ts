import type { Growing } from '../model/report.js';
import { DAY, HOUR, MiB } from '../model/units.js';
import type { MonitorView } from '../model/view.js';
import { formatBytes, formatDuration } from '../text/format.js';
import type { SparklineItem } from './blocks.js';
import { memorySignal } from './pictures.js';
import { subjectName } from './subject.js';

export const GROWING_TITLE = 'Growing, with no verdict';
export const GROWING_NOTE = 'The memory of these grows fastest. It is too soon to say whether they leak.';

/** By the day, where an hour's growth would be too little to picture. */
export function formatGrowth(bytesPerSecond: number): string {
  return bytesPerSecond * HOUR >= MiB
    ? `+${formatBytes(bytesPerSecond * HOUR)} an hour`
    : `+${formatBytes(bytesPerSecond * DAY)} a day`;
}

export function growingSentence({
  bytesPerSecond,
  seconds,
  memoryBytes = 0,
  limitBytes,
  freeBytes,
}: Growing): string {
  const limit = limitBytes === undefined ? '' : ` of ${formatBytes(limitBytes)}`;
  const now =
    freeBytes === undefined
      ? `at ${formatBytes(memoryBytes)}${limit}`
      : `with ${formatBytes(freeBytes)} free`;
  const secondsLeft = (freeBytes ?? (limitBytes ?? Infinity) - memoryBytes) / bytesPerSecond;
  const left =
    secondsLeft > 0 && secondsLeft < DAY ? `, which leaves ${formatDuration(Math.ceil(secondsLeft))}` : '';
  return `${formatGrowth(bytesPerSecond)} over the last ${formatDuration(seconds)}, now ${now}${left}.`;
}

/** A line of the list of what grows. */
export function growingItem(growing: Growing, history: Pick<MonitorView, 'chart'>): SparklineItem {
  const { subject, seconds } = growing;
  const chart = history.chart(subject, memorySignal(subject), seconds);
  return { name: subjectName(subject), chart, text: growingSentence(growing) };
}
