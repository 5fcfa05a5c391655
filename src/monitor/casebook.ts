import { CLEAR, unknown, type Cause, type Context, type Memo, type Verdict } from '../causes/cause.js';
import type { Finding, Subject, Unknown } from '../model/report.js';

/** Where one cause stands on one subject. */
interface Standing {
  /** `atFullPace` is the finding as it last was before its fault began to fade, which is how it is remembered. */
  open?: { finding: Finding; atFullPace: Finding; memo: Memo };
  unknown?: Pick<Unknown, 'reason' | 'detail'>;
  /** When its last finding ended. */
  endedAt?: number;
}

export interface Case {
  subject: Subject;
  /** By cause id. A cause that has always been clear has no entry. */
  standings: Map<string, Standing>;
}

/** By a key that names the subject. Plain data, like the history. */
export type Casebook = Map<string, Case>;

/** Called when a finding opens, and again, with `until` set, when it ends. */
export type OnChange = (finding: Finding) => void;

const BLINDED = unknown('timeout', "The kubelet's stats requests hang, which hides other growth.");

/** What a cause may know of its own and of more specific findings, or the verdict that those force on it. */
export function precedence(
  file: Case | undefined,
  cause: Cause,
  all: readonly Cause[],
): Verdict | Pick<Context, 'notBefore' | 'open'> {
  const own = file?.standings.get(cause.id);
  let notBefore = own?.endedAt ?? -Infinity;
  for (const id of file ? (cause.yieldsTo ?? []) : []) {
    const other = file?.standings.get(id);
    if (other?.open) return all.find((candidate) => candidate.id === id)?.blinds ? BLINDED : CLEAR;
    notBefore = Math.max(notBefore, other?.endedAt ?? -Infinity);
  }
  return { notBefore, open: own?.open?.memo };
}

/** Enters a verdict. Only `clear` ends a finding: a subject that cannot be judged keeps it. */
export function enter(file: Case, cause: string, verdict: Verdict, now: number, onChange: OnChange): void {
  const standing = file.standings.get(cause) ?? {};
  const before = standing.open?.finding;
  standing.unknown = verdict.state === 'unknown' ? verdict : undefined;
  if (verdict.state === 'detected') {
    const finding = {
      ...verdict.diagnosis,
      cause,
      subject: before?.subject ?? file.subject,
      since: before?.since ?? now,
    };

    standing.open = {
      finding,
      atFullPace: (verdict.memo.fading && standing.open?.atFullPace) || finding,
      memo: verdict.memo,
    };
    if (!before) onChange(finding);
  } else if (verdict.state === 'clear' && standing.open) {
    onChange(ended(standing.open.atFullPace, now));
    if (!standing.open.memo.brief) standing.endedAt = now;
    standing.open = undefined;
  }
  if (standing.open ?? standing.unknown ?? standing.endedAt) file.standings.set(cause, standing);
  else file.standings.delete(cause);
}

/** Forgets a subject that is gone, ending its findings. */
export function close(casebook: Casebook, key: string, now: number, onChange: OnChange): void {
  for (const { open } of casebook.get(key)?.standings.values() ?? [])
    if (open) onChange(ended(open.atFullPace, now));
  casebook.delete(key);
}

function ended(finding: Finding, until: number): Finding {
  return { ...finding, until, exhaustion: undefined };
}

export function listCases(casebook: Casebook): { findings: Finding[]; unknown: Unknown[] } {
  const lists = { findings: [] as Finding[], unknown: [] as Unknown[] };
  for (const { subject, standings } of casebook.values()) {
    for (const [cause, { open, unknown }] of standings) {
      if (open) lists.findings.push(open.finding);
      if (unknown) lists.unknown.push({ cause, subject, reason: unknown.reason, detail: unknown.detail });
    }
  }
  return lists;
}
