import type { Finding, Report, Unknown } from '../model/report.js';
import type { Ignore } from '../model/settings.js';
import type { TunedCause } from './tuning.js';

type About = Pick<Finding | Unknown, 'cause' | 'subject'>;

export function ignoredBy(tuned: TunedCause[], { cause, subject }: About, now: number): Ignore | undefined {
  return tuned.find((tuning) => tuning.cause.id === cause)?.ignoredBy(subject, now);
}

/** Takes what is ignored out of a report, and counts its findings for each entry. */
export function withoutIgnored(report: Report, tuned: TunedCause[]): Report {
  const entries = tuned.flatMap(({ cause, ignores }) => ignores.map((entry) => ({ cause: cause.id, entry })));
  if (entries.length === 0) return report;
  const by = (about: About): Ignore | undefined => ignoredBy(tuned, about, report.time);
  const hiddenBy = report.findings.map(by);
  // Not a copy, which would work out its lazy fields.
  return Object.assign(report, {
    findings: report.findings.filter((_finding, index) => !hiddenBy[index]),
    unknown: report.unknown.filter((unknown) => !by(unknown)),
    ignored: entries.map(({ cause, entry }) => {
      const { reason, until, ...match } = entry;
      return { cause, match, reason, until, findings: hiddenBy.filter((other) => other === entry).length };
    }),
  });
}
