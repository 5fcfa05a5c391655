import { causeNamed } from '../causes/index.js';
import type { Finding, KnownBug } from '../model/report.js';
import { adviceFor, type Advice } from './advice.js';
import { COMMON_FACTS, type Part } from './common-facts.js';
import { evidenceOf, type Evidence } from './evidence.js';
import { processName } from './subject.js';

/** All that is said of a finding. Prose is plain text but for `code`, and may hold any name from the cluster. */
export interface WordedFinding {
  summary: string;
  evidence: Evidence[];
  advice: Advice[];
}

/** The one place where facts become words. `now` is the time of the report. */
export function wordFinding(finding: Finding, now: number): WordedFinding {
  const cause = causeNamed(finding.cause);
  const { facts, subject } = finding;
  const own: Part | undefined =
    cause && facts !== undefined
      ? {
          summary: cause.wording.summary(facts, { ...finding, process: processName(subject) }),
          evidence: evidenceOf(cause.wording.evidence, facts),
        }
      : undefined;
  const parts = [own, ...COMMON_FACTS.map((part) => part(finding, now))].filter((part) => part !== undefined);
  return {
    summary: parts.flatMap(({ summary }) => summary.filter(Boolean)).join(' '),
    evidence: parts.flatMap(({ evidence }) => evidence),
    advice: cause ? adviceFor(cause.guide.runbook, finding) : [],
  };
}

export function knownBugSentence({ title, issue, fixedIn }: KnownBug): string {
  return `${title} (${issue}), fixed in ${fixedIn}.`;
}
