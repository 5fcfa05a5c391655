import type { Compared, Comparison } from '../model/report.js';
import { HOUR } from '../model/units.js';
import { formatBytes, formatCount } from '../text/format.js';
import type { Block } from './blocks.js';
import { subjectName } from './subject.js';

const LISTED = 20;
const NOTHING = 'Growth was not judged in this run, so there is nothing to compare.';

const signed = (bytes: number, plus = ''): string =>
  (bytes < 0 ? '-' : plus) + formatBytes(Math.abs(Math.round(bytes)));

function side(run: Compared | undefined): string {
  if (!run) return 'not judged';
  const { bytesPerSecond, range, requestsPerSecond } = run;
  const each =
    requestsPerSecond === undefined ? '' : `, ${signed(bytesPerSecond / requestsPerSecond, '+')} a request`;
  return `${signed(bytesPerSecond * HOUR, '+')} an hour (${range.map((bound) => signed(bound * HOUR)).join(' to ')})${each}`;
}

export function comparisonSentence({ before, after, change }: Comparison): string {
  return `before: ${side(before)}; after: ${side(after)}; ${change}.`;
}

export function comparisonBlocks(comparison: Comparison[]): Block[] {
  const items = comparison
    .slice(0, LISTED)
    .map((each) => `${subjectName(each.subject)}: ${comparisonSentence(each)}`);
  if (comparison.length > LISTED)
    items.push(`And ${formatCount(comparison.length - LISTED)} more, which --output json has.`);
  return [
    { kind: 'heading', text: 'Against the baseline' },
    items.length > 0 ? { kind: 'list', items } : { kind: 'paragraph', text: NOTHING },
  ];
}

export function comparisonToJson({ subject, change, before, after }: Comparison): object {
  const perRequest = (run?: Compared): number | undefined =>
    run?.requestsPerSecond && run.bytesPerSecond / run.requestsPerSecond;
  return {
    subject,
    change,
    beforeBytesPerSecond: before?.bytesPerSecond,
    afterBytesPerSecond: after?.bytesPerSecond,
    beforeRange: before?.range,
    afterRange: after?.range,
    beforeBytesPerRequest: perRequest(before),
    afterBytesPerRequest: perRequest(after),
  };
}
