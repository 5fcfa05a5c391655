// What a pass covered, and what it could not have seen.
import { groupBy } from '../model/collections.js';
import type { Outcome } from '../model/outcome.js';
import type { Judged, Report, Subject } from '../model/report.js';
import { formatDuration, plural } from '../text/format.js';
import { formatGrowth } from './growing.js';
import { subjectName } from './subject.js';

function nounsFor({ container, component, series }: Subject): [one: string, many: string] {
  if (component !== undefined) return ['process', 'processes'];
  return container !== undefined || series === undefined ? ['container', 'containers'] : ['series', 'series'];
}

/** Such as "6 days: no leak of 3 MiB a day or more." */
export function coveredBy(judged: Judged[]): string {
  const rate = (bytesPerSecond: number): string => formatGrowth(bytesPerSecond).replace('+', '');
  const [spans, rates] = [
    judged.map(({ from, to }) => to - from),
    judged.map(({ smallestVisibleBytesPerSecond }) => smallestVisibleBytesPerSecond),
  ].map((values) => values.sort((a, b) => a - b)) as [number[], number[]];
  const [shortest, longest] = [spans[0], spans.at(-1)].map((seconds = 0) =>
    formatDuration(Math.round(seconds)),
  );
  const [usual = 0, worst = 0] = [rates[Math.floor((rates.length - 1) / 2)], rates.at(-1)];
  return [
    `${shortest === longest ? longest : `${shortest} to ${longest}`}:`,
    `no leak of ${rate(worst)} or more${usual < worst / 2 ? `, and in half of them none of ${rate(usual)}` : ''}.`,
  ].join(' ');
}

/** What was judged and has no finding. */
export function passesOf({ judged = [], findings }: Report): Judged[] {
  const found = new Set(findings.map(({ subject }) => subjectName(subject)));
  return judged.filter(({ subject }) => !found.has(subjectName(subject)));
}

/** A line for each kind of subject that passed. */
export function coverageLines(report: Report): string[] {
  return [...groupBy(passesOf(report), ({ subject }) => nounsFor(subject)[0]).values()].map(
    (judged) => `${plural(judged.length, ...nounsFor(judged[0].subject))}, ${coveredBy(judged)}`,
  );
}

/** Why the lack of a finding says nothing of growth, if it does not. */
export function whyGrowthIsUnjudged({
  report,
  timeless,
  inconclusive,
  profilePairs,
}: Outcome): string | undefined {
  const needed = report.unknown.reduce((max, { needsSeconds = 0 }) => Math.max(max, needsSeconds), 0);
  if (timeless) {
    if (profilePairs?.length && !inconclusive) return undefined;
    const how = needed > 0 ? `${formatDuration(needed)} of watching` : 'memory over time';
    return `growth could not be judged from saved moments: that takes ${how}`;
  }
  if (!inconclusive && (report.judged?.length || needed === 0)) return undefined;
  if (needed === 0) return 'growth could not be judged';
  const isCluster = report.unknown.some(({ subject }) => subject.component === 'kubelet');
  const hint = isCluster && !inconclusive ? ', which --prometheus auto may find' : '';
  return `growth could not be judged: that takes ${formatDuration(needed)} of history${hint}`;
}
