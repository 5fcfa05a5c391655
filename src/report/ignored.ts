import type { Ignored } from '../model/report.js';
import { formatTime, plural } from '../text/format.js';

/** What one `ignore` entry did. */
export function ignoredSentence({ cause, match, reason, until, expired, findings }: Ignored): string {
  const { labels, ...fields } = match;
  const where = [...Object.entries(fields), ...Object.entries(labels ?? {})]
    .map((pair) => pair.join('='))
    .join(', ');
  const effect =
    until !== undefined && expired
      ? `expired at ${formatTime(until)}, and hides nothing`
      : `${plural(findings, 'finding')} hidden${until === undefined ? '' : `, until ${formatTime(until)}`}`;
  return `${cause} where ${where}: ${effect}.${reason ? ` Reason: ${reason}` : ''}`;
}
