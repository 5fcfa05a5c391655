// What a target's page says when nothing was found on it.
import { KINDS } from '../../model/kinds.js';
import type { Report, Signal, Subject } from '../../model/report.js';
import { SIGNALS } from '../../model/signals.js';
import { subjectOf, targetKey, targetOf } from '../../model/target.js';
import { DAY, MiB } from '../../model/units.js';
import type { TargetView } from '../../model/view.js';
import { formatBytes, formatDuration, listOf } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { type Content, html } from '../../report/html/html.js';
import { FORMATS } from '../../report/pictures.js';

/** Growth that a reader would notice on the chart. */
const VISIBLE = { share: 0.1, bytes: 8 * MiB };

export function verdict(
  target: TargetView,
  { unknown, growing = [] }: Pick<Report, 'unknown' | 'growing'>,
  context: ServerContext,
): Content {
  const { title } = KINDS[target.component];
  const isOwn = ({ subject }: { subject: Subject }): boolean =>
    subject.container === undefined && targetKey(targetOf(subject)) === targetKey(target);
  const own = unknown.filter(isOwn);
  const grows = growing.some(isOwn);
  const checked = context.view.causesOf(target);
  const open = checked.filter((id) => own.some(({ cause }) => cause === id));
  const clear = checked.filter((id) => !open.includes(id));
  if (clear.length === 0) {
    return html`<p class="notice unknown verdict">
      <strong>No verdict on the ${title}.</strong>
      ${open.length > 0 ? 'No cause can be judged now; the reasons are below.' : 'Every cause is switched off for it.'}
    </p>`;
  }
  return html`<p class="notice ${open.length > 0 ? 'unknown' : grows ? 'info' : 'good'} verdict">
    <strong
      >No leak found in the
      ${title}${(open.length > 0 || grows) && ' so far'}${grows && ', though it is growing'}.</strong
    >
    Checked and clear: ${listOf(clear)}. ${open.length > 0 && `Not judged: ${listOf(open)}.`}
    ${explainGrowth(target, context)}
  </p>`;
}

/** Names what happened over the same time as growth in the last day, and claims no more. */
function explainGrowth(target: TargetView, { view, clock }: ServerContext): string | undefined {
  const history = (signal: Signal): [number, number][] => view.chart(subjectOf(target), signal, DAY).points;
  // The last point is a reading, where the others are floors.
  const memory = history('residentBytes').slice(0, -1);
  const [, level] = memory.at(-1) ?? [];
  if (level === undefined) return undefined;
  const [from, lowest] = memory.reduce((low, point) => (point[1] < low[1] ? point : low));
  if (level - lowest < Math.max(VISIBLE.bytes, VISIBLE.share * lowest)) return undefined;

  const loads = KINDS[target.component].load.flatMap(({ signal }) => {
    if (signal === 'clusterPods') return [];
    const points = history(signal);
    const [before, now] = [
      (points.findLast(([time]) => time <= from) ?? points[0])?.[1] ?? 0,
      points.at(-1)?.[1] ?? 0,
    ];
    const { title, unit } = SIGNALS[signal];
    return now > (1 + VISIBLE.share) * before
      ? `its ${title.toLowerCase()} went from ${FORMATS[unit](before)} to ${FORMATS[unit](now)}`
      : [];
  });
  const age = clock.now() + clock.skew() - (target.vitals.startTime ?? -Infinity);
  const restart = age < DAY ? [`it started ${formatDuration(age)} ago and had to warm up`] : [];
  const reasons = [...loads, ...restart];
  const growth = `Its memory grew from ${formatBytes(lowest)} to ${formatBytes(level)} in ${formatDuration(clock.now() - from)}`;
  return reasons.length > 0
    ? `${growth}, but ${listOf(reasons)}, which kubeleak allows for.`
    : `${growth}, which is not yet steady or lasting enough to call a leak.`;
}
