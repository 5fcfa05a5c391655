import { causeNamed } from '../causes/index.js';
import { asOf } from '../causes/urgency.js';
import type { Involved } from '../causes/wording.js';
import type { Finding } from '../model/report.js';
import type { Subject } from '../model/subject.js';
import { MINUTE } from '../model/units.js';
import { formatDuration, formatQuantity } from '../text/format.js';
import { type Advice, adviceFor } from './advice.js';
import { COMMON_FACTS } from './common-facts.js';
import { type Evidence, evidenceOf, type Part } from './evidence.js';
import { formatGrowth } from './growing.js';
import { processName } from './subject.js';

/** All that is said of a finding. Prose is plain text but for `code`, and may hold any name from the cluster. */
export interface WordedFinding {
  /** It begins by saying so if its figures are not current. */
  summary: string;
  evidence: Evidence[];
  /** The known bug that it may be. */
  bug?: { text: string; url: string };
  adviceTitle: string;
  advice: Advice[];
}

/**
 * The one place where facts become words. `now` is the time of the report. A reader who `lacksProfiles` is told
 * how to take them, even if the finding names a function.
 */
export function wordFinding(finding: Finding, now: number, { lacksProfiles = false } = {}): WordedFinding {
  const cause = causeNamed(finding.cause);
  const { facts, subject, knownBug: known, until } = finding;
  const own: Part | undefined =
    cause && facts !== undefined
      ? {
          summary: cause.wording.summary(facts, { ...finding, process: processName(subject) }),
          evidence: evidenceOf(cause.wording.evidence, facts),
        }
      : undefined;
  const parts = [own, ...COMMON_FACTS.map((part) => part(finding, asOf(finding, now)))].filter(
    (part) => part !== undefined,
  );
  return {
    summary: [...preamble(finding, now), ...parts.flatMap(({ summary }) => summary.filter(Boolean))].join(
      ' ',
    ),
    evidence: parts.flatMap(({ evidence }) => evidence),
    bug: known && { text: `${known.title} (${known.issue}), fixed in ${known.fixedIn}.`, url: known.url },
    adviceTitle: until === undefined ? 'What to do' : 'If it comes back',
    advice: cause
      ? adviceFor(cause.guide.runbook, lacksProfiles ? { ...finding, functions: undefined } : finding)
      : [],
  };
}

/** How pressing it is, in a few words that agree with its summary. */
export function outlookOf(finding: Finding, now: number): string | undefined {
  const { unconfirmed, recovering, exhaustion, bytesPerSecond, suggestedLimitBytes } = finding;
  if (unconfirmed) return `not confirmed${unseenFor(finding, now)}`;
  if (recovering) return 'recovering';
  if (exhaustion !== undefined) {
    const left = Math.round(exhaustion - asOf(finding, now));
    return left < MINUTE ? 'no time left' : `${formatDuration(left)} left`;
  }
  if (bytesPerSecond !== undefined) return formatGrowth(bytesPerSecond);
  return suggestedLimitBytes === undefined
    ? undefined
    : `try a limit of ${formatQuantity(suggestedLimitBytes)}`;
}

function preamble(finding: Finding, now: number): string[] {
  const { unconfirmed, recovering, until } = finding;
  if (unconfirmed)
    return [`Not confirmed${unseenFor(finding, now)}.`, unconfirmed.detail, 'When it was last seen:'];
  return recovering && until === undefined
    ? [
        'It is recovering: what had leaked is gone, as after a restart, but it is too soon to say that the leak is over.',
        'At its height:',
      ]
    : [];
}

function unseenFor({ seenAt }: Finding, now: number): string {
  return seenAt === undefined ? '' : ` for ${formatDuration(Math.max(0, Math.round(now - seenAt)))}`;
}

/** The containers that have a part in a finding besides its subject, such as the victims of a full node. */
export function involvedIn({ cause, facts }: Finding): Involved[] {
  return (facts === undefined ? undefined : causeNamed(cause)?.wording.involved?.(facts)) ?? [];
}

/** All that a finding concerns, its own subject first. */
export function concernedBy(finding: Finding): Subject[] {
  return [finding.subject, ...involvedIn(finding).map(({ subject }) => subject)];
}
