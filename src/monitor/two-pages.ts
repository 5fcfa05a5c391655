import { comparePages } from '../causes/two-pages.js';
import { createTarget, recordSample, type TargetHistory } from '../history/target.js';
import type { MetricsPage } from '../model/census.js';
import type { Finding, Report } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import { PATHS, subjectOf, targetKey, targetOf, type TargetId } from '../model/target.js';
import { tuneCauses } from './tuning.js';

export interface PagePair {
  id: TargetId;
  before: MetricsPage;
  after: MetricsPage;
}

/** Adds what two pages show to a report on the later one alone. */
export function withComparison(report: Report, { id, before, after }: PagePair, settings: Settings): Report {
  const historyOf = (page: MetricsPage): TargetHistory => {
    const target = createTarget(id);
    recordSample(target, { kind: 'sample', time: report.time, ...id, path: PATHS.metrics, page });
    return target;
  };
  const subject = subjectOf(id);
  const causes = tuneCauses(settings.causes).flatMap((tuned) => {
    const options = tuned.optionsFor(subject);
    return options && tuned.cause.components.includes(id.component) ? { cause: tuned.cause, options } : [];
  });
  const found: Finding[] = comparePages(historyOf(before), historyOf(after), causes).map((diagnosis) => ({
    ...diagnosis,
    subject,
    since: report.time,
  }));
  const isOther = (entry: Pick<Finding, 'cause' | 'subject'>): boolean =>
    targetKey(targetOf(entry.subject)) !== targetKey(id) || !found.some(({ cause }) => cause === entry.cause);
  return {
    ...report,
    findings: [...found, ...report.findings.filter(isOther)],
    unknown: report.unknown.filter(isOther),
  };
}
