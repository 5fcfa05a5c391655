import type { FollowUp } from '../../causes/cause.js';
import type { Finding, Subject } from '../../model/report.js';
import type { CauseStatus, SubjectStatus } from '../../monitor/status.js';

type WordedFinding = Finding & NonNullable<Finding['storedWords']>;

/** An entry of the `casebook` table in a checkpoint of 0.1, whose findings hold words and no facts. */
interface StoredCase {
  subject: Subject;
  standings: Map<
    string,
    Omit<CauseStatus, 'open'> & {
      open?: { finding: WordedFinding; atFullPace: WordedFinding; memo: FollowUp };
    }
  >;
}

export function upgradeStatus({ subject, standings }: StoredCase): SubjectStatus {
  const upgrade = ({ summary, evidence, ...finding }: WordedFinding): Finding => ({
    ...finding,
    storedWords: { summary, evidence },
  });
  const byCause = new Map<string, CauseStatus>();
  for (const [cause, { open, ...status }] of standings) {
    byCause.set(cause, {
      ...status,
      open: open && {
        finding: upgrade(open.finding),
        atFullPace: upgrade(open.atFullPace),
        followUp: open.memo,
      },
    });
  }
  return { subject, byCause };
}
