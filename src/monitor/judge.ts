// Asks each cause about one subject, and enters the verdicts.
import { CLEAR, type Cause, type Context, type FollowUp, type Verdict } from '../causes/cause.js';
import type { State } from '../history/checkpoint/state.js';
import type { Kill, Life } from '../history/container.js';
import type { SavedBreakdowns, SeriesId } from '../model/snapshot.js';
import type { Policy } from '../trend/policies.js';
import { enter, precedence, type Leaking, type OnChange, type SubjectStatus } from './status.js';
import { ignoredBy, type TunedCause } from './tuning.js';

/** All that judging needs. */
export interface Tracker extends Omit<State<SubjectStatus>, 'ended'> {
  tuned: TunedCause[];
  /** Those of them that judge containers, and each kind of time series. */
  forContainers: Record<'pod' | SeriesId['shows'], TunedCause[]>;
  leaking: Leaking;
  /** The kills and the ended lives that have been dealt with, so that none counts twice. */
  handled: WeakSet<Kill | Life>;
  policy: Policy;
  /** The moment by which an ignore expires, if it is not the time of the data. */
  today?: number;
  onChange: OnChange;
}

type Ask = (cause: Cause, options: Record<string, number>, context: Context) => Verdict<unknown> | undefined;

const NONE = (): never[] => [];

function othersOpen({ byCause }: SubjectStatus, own: string): (FollowUp & { cause: string })[] {
  return [...byCause].flatMap(([cause, { open }]) =>
    open && cause !== own ? { ...open.followUp, cause } : [],
  );
}

export function judge(
  { cluster, statuses, policy, today, onChange }: Tracker,
  tuned: TunedCause[],
  key: string,
  { subject, workloadKind }: Pick<SubjectStatus, 'subject' | 'workloadKind'>,
  now: number,
  sampleTime: number | undefined,
  ask: Ask,
): void {
  let entry = statuses.get(key);
  const isIgnored = (cause: string): boolean =>
    ignoredBy(tuned, { cause, subject }, today ?? now) !== undefined;
  for (const tuning of tuned) {
    const { cause } = tuning;
    const options = tuning.optionsFor(subject);
    const allowed = options ? precedence(entry, cause, isIgnored) : CLEAR;
    const known = entry;
    const others = known ? () => othersOpen(known, cause.id) : NONE;
    const given =
      'state' in allowed
        ? allowed
        : (ask(cause, options ?? {}, {
            now,
            sampleTime,
            cluster,
            policy,
            notBefore: allowed.notBefore,
            open: allowed.open,
            counted: NONE,
            others,
            replicas: undefined,
          }) ?? CLEAR);
    // Whoever saved one kind of file is not asking about the others.
    const verdict = policy.timeless && given.state === 'unknown' && given.neverRead ? CLEAR : given;
    if (!entry && verdict.state === 'clear') continue;
    if (!entry) statuses.set(key, (entry = { subject, byCause: new Map() }));
    entry.subject = subject;
    entry.workloadKind = workloadKind;
    // A soak test is judged whole, so a doubt about all of it withdraws a finding on its first part.
    if (policy.steadyLoad && verdict.state === 'unknown' && verdict.reason === 'ambiguous')
      enter(entry, cause.id, CLEAR, now, onChange);
    enter(entry, cause.id, verdict, now, onChange);
  }
  if (entry?.byCause.size === 0) statuses.delete(key);
}

export function judgeBreakdowns(tracker: Tracker, saved: SavedBreakdowns): void {
  const { of, subject, time } = saved;
  judge(tracker, tracker.tuned, `${of}/${subject.series ?? ''}`, { subject }, time, undefined, (cause) =>
    cause.judgeBreakdowns?.(saved),
  );
}

export function judgeCluster(tracker: Tracker, now: number): void {
  judge(tracker, tracker.tuned, 'cluster', { subject: {} }, now, undefined, (cause) =>
    cause.judgeCluster?.(tracker.cluster),
  );
}
