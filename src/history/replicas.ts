import type { Vitals } from '../model/census.js';
import { DAY, MINUTE } from '../model/units.js';

/** A start time is worked out from the boot time, and wobbles by a second. */
const SAME_START = 1.5;
/** How far behind ours a target's clock may be, for its restart still to be taken for one. */
const CLOCK_ERROR = 5 * MINUTE;
/** Chance alone hides one of n replicas for 10 n polls once in 20,000 times. */
const MISSED_POLLS_PER_REPLICA = 10;
const MAX_STARTS = 32;

/** One address may hide several processes. Only one of them is followed, so that their differences are no growth. */
export interface Followed {
  start: number;
  cpuSeconds: number;
  seenAt: number;
  /** The starts that the history was taken to have restarted from. */
  earlier: number[];
  /** When another replica last answered. */
  sharedAt?: number;
  /** Who has answered in its place since it last did, and how often. */
  missed?: { polls: number; starts: number[] };
}

/** `another`: leave this page out. `reset`: the history so far is not this process's alone, so drop it. */
export type Replica = 'followed' | 'another' | 'reset';

export function whichReplica(holder: { followed?: Followed }, time: number, vitals: Vitals): Replica {
  const { startTime: start, cpuSeconds = 0 } = vitals;
  if (start === undefined) return 'followed';
  const followed = (holder.followed ??= { start, cpuSeconds, seenAt: time, earlier: [] });
  const isStart = (other: number): boolean => Math.abs(other - start) <= SAME_START;
  const follow = (answer: Replica, earlier: number[]): Replica => {
    Object.assign(followed, { start, cpuSeconds, seenAt: time, earlier, missed: undefined });
    return answer;
  };
  const shared = time - (followed.sharedAt ?? -Infinity) < DAY;
  // Replicas of one rollout start together, but a process's CPU time never falls, and seldom jumps.
  const used = cpuSeconds - followed.cpuSeconds;
  const usualCores = followed.cpuSeconds / Math.max(1, followed.seenAt - start);
  const jumped = shared && used > (time - followed.seenAt) * (1 + 2 * usualCores);
  if (isStart(followed.start) && used >= 0 && !jumped) return follow('followed', followed.earlier);

  // After a restart, the new process starts later than the old one was last seen.
  if (!shared && start > Math.max(followed.start + SAME_START, followed.seenAt - CLOCK_ERROR))
    return follow('followed', [...followed.earlier, followed.start].slice(-MAX_STARTS));

  followed.sharedAt = time;
  const mixed = !shared && [followed.start, ...followed.earlier].some(isStart);
  const missed = (followed.missed ??= { polls: 0, starts: [] });
  if (!missed.starts.some(isStart) && missed.starts.length < MAX_STARTS) missed.starts.push(start);
  const gone = ++missed.polls > MISSED_POLLS_PER_REPLICA * (missed.starts.length + 1);
  return mixed || gone ? follow('reset', []) : 'another';
}
