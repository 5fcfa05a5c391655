import { CLEAR, unknown, type Cause, type Context, type FollowUp, type Verdict } from '../causes/cause.js';
import { causeNamed } from '../causes/index.js';
import { podKey, type PodHistory } from '../history/pods.js';
import type { Finding, NewImage, Subject, Unknown } from '../model/report.js';
import { DAY } from '../model/units.js';

/** `atPeak` is the finding as it last was before its fault began to fade, which is how it is remembered. */
interface Open {
  finding: Finding;
  atPeak: Finding;
  followUp: FollowUp;
}

/** Where one cause stands on one subject. */
export interface CauseStatus {
  open?: Open;
  unknown?: Omit<Unknown, 'cause' | 'subject'>;
  /** When its last finding ended. */
  endedAt?: number;
}

export interface SubjectStatus {
  subject: Subject;
  workloadKind?: string;
  /** By cause id. A cause that has always been clear has no entry. */
  byCause: Map<string, CauseStatus>;
}

/** By a key that names the subject. Plain data, like the history. */
export type Statuses = Map<string, SubjectStatus>;

/** By workload, the open leaks of its pods. A workload whose leak waits for a successor is listed too. */
export type Leaking = Map<string, FollowUp[]>;

/** Called when a finding opens, and again, with `until` set, when it ends. */
export type OnChange = (finding: Finding, mistaken?: true) => void;

export function containerKey(pod: PodHistory, container: string): string {
  return `container/${podKey(pod)}/${container}`;
}

/** The open findings on a subject. */
export function openOn(statuses: Statuses, key: string): Open[] {
  return [...(statuses.get(key)?.byCause.values() ?? [])].flatMap(({ open }) => open ?? []);
}

export function hasFinding(statuses: Statuses, key: string): boolean {
  return openOn(statuses, key).length > 0;
}

const BLINDED = unknown('timeout', "The kubelet's stats requests hang, which hides other growth.");

/** What a cause may know of its own and of more specific findings, or the verdict that those force on it. */
export function precedence(
  entry: SubjectStatus | undefined,
  cause: Cause,
  isIgnored: (cause: string) => boolean,
): Verdict | Pick<Context, 'notBefore' | 'open'> {
  const own = entry?.byCause.get(cause.id);
  let notBefore = own?.endedAt ?? -Infinity;
  for (const id of entry ? (cause.yieldsTo ?? []) : []) {
    const other = entry?.byCause.get(id);
    if (other && (isIgnored(id) || other.open?.followUp.fromProfiles)) continue;
    if (other?.open) return causeNamed(id)?.blinds ? BLINDED : CLEAR;
    notBefore = Math.max(notBefore, other?.endedAt ?? -Infinity);
  }
  return { notBefore, open: own?.open?.followUp };
}

/** Enters a verdict. Only `clear` ends a finding: a subject that cannot be judged keeps it. */
export function enter(
  entry: SubjectStatus,
  cause: string,
  verdict: Verdict<unknown>,
  now: number,
  onChange: OnChange,
): void {
  const status = entry.byCause.get(cause) ?? {};
  const before = status.open?.finding;
  status.unknown = verdict.state === 'unknown' ? verdict : undefined;
  if (verdict.state === 'detected') {
    // Not a spread, which is many times slower when more fields follow it.
    const finding = Object.assign(verdict.diagnosis, {
      cause: verdict.cause ?? cause,
      workloadKind: entry.workloadKind,
      subject: before?.subject ?? entry.subject,
      since: before?.since ?? now,
      seenAt: now,
      basis: before?.basis ?? verdict.followUp.growth?.basis,
      timeLeftRange: verdict.followUp.timeLeftRange,
    });
    const height = status.open?.atPeak;
    // A new profile is worth remembering it by, even as it fades.
    const keepsHeight = verdict.followUp.fading && height?.profiled?.total === finding.profiled?.total;
    status.open = {
      finding,
      atPeak: (keepsHeight && height) || finding,
      followUp: verdict.followUp,
    };
    if (!before) onChange(finding);
  } else if (verdict.state === 'recovering' && status.open) {
    status.open = recovering(status.open, now, verdict.newImage);
  } else if (verdict.state === 'clear' && status.open) {
    onChange({ ...ended(status.open.atPeak, now), newImage: verdict.newImage }, verdict.mistaken);
    if (!status.open.followUp.brief) status.endedAt = now;
    status.open = undefined;
  }
  if (status.open ?? status.unknown ?? status.endedAt) entry.byCause.set(cause, status);
  else entry.byCause.delete(cause);
}

/** The finding as it was at its height, with no forecast. */
export function recovering(open: Open, now: number, newImage?: NewImage): Open {
  return {
    ...open,
    finding: {
      ...open.atPeak,
      recovering: true,
      newImage,
      seenAt: now,
      exhaustion: undefined,
      room: undefined,
    },
  };
}

/** Forgets a subject that is gone, ending its findings. */
export function close(statuses: Statuses, key: string, now: number, onChange: OnChange): void {
  for (const { atPeak } of openOn(statuses, key)) onChange(ended(atPeak, now));
  statuses.delete(key);
}

function ended(finding: Finding, until: number): Finding {
  return { ...finding, until, exhaustion: undefined };
}

export function listStatuses(statuses: Statuses): { findings: Finding[]; unknown: Unknown[] } {
  const lists = { findings: [] as Finding[], unknown: [] as Unknown[] };
  for (const { subject, byCause } of statuses.values()) {
    for (const [cause, { open, unknown }] of byCause) {
      const unconfirmed = unknown && { reason: unknown.reason, detail: unknown.detail };
      if (open) lists.findings.push(unconfirmed ? { ...open.finding, unconfirmed } : open.finding);
      if (unconfirmed)
        lists.unknown.push({ cause, subject, ...unconfirmed, needsSeconds: unknown.needsSeconds });
    }
  }
  return lists;
}

/** A fleet-wide fault ends thousands at once, and the newest tell the story as well as all. */
const MAX_ENDED = 1000;

/** Adds a finding to those that ended in the last day, which are kept oldest first. */
export function keepEnded(ended: Finding[], finding: Finding): void {
  ended.push(finding);
  if (ended.length > MAX_ENDED) ended.shift();
}

/** Drops those that ended over a day ago, and gives the rest, the latest first. */
export function endedLately(ended: Finding[], now: number): Finding[] {
  while (now - (ended[0]?.until ?? now) > DAY) ended.shift();
  return ended.toReversed();
}
