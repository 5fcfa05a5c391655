// The one place where verdicts become a report: ignore, merge, filter, rank.
import { byUrgency } from '../causes/urgency.js';
import type { AlertingSettings } from '../model/alerting-settings.js';
import type { OwnerLabels } from '../model/owner.js';
import type { Finding, Gap, Growing, Judged, Report, Subject, Unknown } from '../model/report.js';
import type { Ignore } from '../model/settings.js';
import { fastest } from './growing.js';
import { joinProcesses } from './suspects.js';
import { hasExpired, ignoredBy, tuningOf, type TunedCause } from './tuning.js';
import { withReplicas } from './workloads.js';

/** What the causes have said of one history. */
export interface Verdicts {
  time: number;
  open: Finding[];
  ended: Finding[];
  unknown: Unknown[];
  /** These two take a pass over all subjects, which a scrape should not pay for. */
  growing: () => Growing[];
  judged: () => Judged[];
  tuned: TunedCause[];
  /** The moment by which an ignore expires. */
  today: number;
  ownerOf: (subject: Subject) => OwnerLabels | undefined;
  /** Only in a look back over several clusters. */
  cluster?: string;
  gaps?: Gap[];
}

/** What `check` knows of the subjects. */
interface Selection {
  /** Whether the user asked about it. */
  keeps(subject: Subject): boolean;
  /** Whether the name of a file stands for its node, which is not known. */
  isNodeUnknown(subject: Subject): boolean;
}

export function assembleReport(
  all: Verdicts[],
  alerts?: AlertingSettings['alerts'],
  selection?: Selection,
): Report {
  const keeps = (subject: Subject): boolean => selection?.keeps(subject) ?? true;
  const hidden = new Map<Ignore, number>();
  const gather = <Entry extends { subject: Subject }>(list: (verdicts: Verdicts) => Entry[]): Entry[] =>
    all.flatMap((verdicts) => {
      const { cluster } = verdicts;
      const kept = list(verdicts).filter(({ subject }) => keeps(subject));
      return cluster === undefined
        ? kept
        : kept.map((each) => ({ ...each, subject: { cluster, ...each.subject } }));
    });

  const findings = gather(({ open, ended, tuned, today, ownerOf }) => {
    // Ignoring comes first, or an ignored finding would take the one that it is merged with along.
    const isShown = (finding: Finding): boolean => {
      const entry = ignoredBy(tuned, finding, today);
      if (entry && keeps(finding.subject)) hidden.set(entry, (hidden.get(entry) ?? 0) + 1);
      return !entry;
    };
    const merged = withReplicas(joinProcesses(withoutRepeats(open).filter(isShown)));
    return [...merged.map((finding) => withOwner(finding, ownerOf)), ...ended.filter(isShown)];
  }).map((finding): Finding =>
    selection?.isNodeUnknown(finding.subject) ? { ...finding, nodeUnknown: true } : finding,
  );
  const time = Math.max(...all.map((verdicts) => verdicts.time));
  const { tuned, today } = all[0] ?? { tuned: [], today: time };
  const ignored = tuned.flatMap(({ cause, ignores }) =>
    ignores.map((entry) => {
      const { reason, until, ...match } = entry;
      const expired = hasExpired(entry, today) || undefined;
      return { cause: cause.id, match, reason, until, expired, findings: hidden.get(entry) ?? 0 };
    }),
  );
  let growing: Growing[] | undefined;
  let judged: Judged[] | undefined;
  return {
    time,
    findings: byUrgency(findings, time, alerts),
    unknown: gather((each) =>
      withGaps(each).filter((unknown) => !ignoredBy(each.tuned, unknown, each.today)),
    ),
    ...(ignored.length > 0 && { ignored }),
    get growing() {
      return (growing ??= fastest(gather((each) => each.growing())));
    },
    get judged() {
      return (judged ??= gather((each) => each.judged()));
    },
  };
}

export function withOwner(finding: Finding, ownerOf: Verdicts['ownerOf']): Finding {
  const labels = ownerOf(finding.subject);
  return labels ? { ...finding, labels } : finding;
}

/** Profiles may put growth down to a cause that has a finding on the process already. */
function withoutRepeats(findings: Finding[]): Finding[] {
  return findings.filter((finding, index) => {
    if (finding.overruled === undefined) return true;
    const subject = JSON.stringify(finding.subject);
    return !findings.some(
      (other, at) =>
        other.cause === finding.cause &&
        (other.overruled === undefined || at < index) &&
        JSON.stringify(other.subject) === subject,
    );
  });
}

/** A source knows better than a cause why a signal is missing, and may know of one that no cause can miss. */
function withGaps({ unknown, gaps = [], tuned }: Verdicts): Unknown[] {
  if (gaps.length === 0) return unknown;
  const explained = unknown.map((entry) => {
    const gap =
      entry.reason === 'no-signal' && gaps.find(({ cause, subject }) => cause === entry.cause && !subject);
    return gap ? { ...entry, detail: gap.detail } : entry;
  });
  const added = gaps.flatMap(({ cause, subject, detail }): Unknown[] =>
    subject && tuningOf(tuned, cause)?.optionsFor(subject)
      ? [{ cause, subject, reason: 'no-signal', detail }]
      : [],
  );
  return [...added, ...explained];
}
