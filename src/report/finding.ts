import { causeNamed } from '../causes/index.js';
import type { Finding, KnownBug } from '../model/report.js';
import { HOUR, MINUTE } from '../model/units.js';
import { formatBytes, formatDuration, formatQuantity } from '../text/format.js';
import { adviceFor, type Advice } from './advice.js';
import { COMMON_FACTS, type Part } from './common-facts.js';
import { evidenceOf, type Evidence } from './evidence.js';
import { processName } from './subject.js';

/** All that is said of a finding. Prose is plain text but for `code`, and may hold any name from the cluster. */
export interface WordedFinding {
  /** It begins with the doubt about a finding that is not confirmed. */
  summary: string;
  evidence: Evidence[];
  advice: Advice[];
}

/** The one place where facts become words. `now` is the time of the report. */
export function wordFinding(finding: Finding, now: number): WordedFinding {
  const cause = causeNamed(finding.cause);
  const { facts, subject, unconfirmed, seenAt = now } = finding;
  const asOf = unconfirmed ? seenAt : now;
  const doubt = unconfirmed && [
    `Not confirmed${unseenFor(finding, now)}.`,
    unconfirmed.detail,
    'When it was last seen:',
  ];
  const own: Part | undefined =
    cause && facts !== undefined
      ? {
          summary: cause.wording.summary(facts, { ...finding, process: processName(subject) }),
          evidence: evidenceOf(cause.wording.evidence, facts),
        }
      : undefined;
  const parts = [own, ...COMMON_FACTS.map((part) => part(finding, asOf))].filter(
    (part) => part !== undefined,
  );
  return {
    summary: [...(doubt ?? []), ...parts.flatMap(({ summary }) => summary.filter(Boolean))].join(' '),
    evidence: parts.flatMap(({ evidence }) => evidence),
    advice: cause ? adviceFor(cause.guide.runbook, finding) : [],
  };
}

export function knownBugSentence({ title, issue, fixedIn }: KnownBug): string {
  return `${title} (${issue}), fixed in ${fixedIn}.`;
}

/** How pressing it is, in a few words that agree with its summary. */
export function outlookOf(finding: Finding, now: number): string | undefined {
  const { unconfirmed, exhaustion, bytesPerSecond, suggestedLimitBytes } = finding;
  if (unconfirmed) return `not confirmed${unseenFor(finding, now)}`;
  if (exhaustion !== undefined)
    return exhaustion - now < MINUTE
      ? 'no time left'
      : `${formatDuration(Math.round(exhaustion - now))} left`;
  if (bytesPerSecond !== undefined) return `+${formatBytes(bytesPerSecond * HOUR)} an hour`;
  return suggestedLimitBytes === undefined
    ? undefined
    : `try a limit of ${formatQuantity(suggestedLimitBytes)}`;
}

function unseenFor({ seenAt }: Finding, now: number): string {
  return seenAt === undefined ? '' : ` for ${formatDuration(Math.max(0, Math.round(now - seenAt)))}`;
}
