import type { Kill } from '../../history/container.js';
import { GiB } from '../../model/units.js';
import { growthBeforeKill } from '../../trend/kill.js';
import { MIN_RISE_SECONDS } from '../../trend/searches.js';
import type { Growth } from '../../trend/trend.js';
import { CLEAR, type Container, type Context, type Verdict } from '../cause.js';
import { bytes, duration, instant, text } from '../wording.js';
import { blindToPods } from './visibility.js';

/** Kubelets start to evict when 100 to 750 MiB are left. */
const LITTLE_BYTES = GiB / 2;

export const MIN_AGE_FOR_LEAK = MIN_RISE_SECONDS;

export function ageAt({ startedAt, finishedAt, time, life }: Kill): number | undefined {
  const start = startedAt ?? life?.startTime;
  return start === undefined ? undefined : Math.max(0, (finishedAt ?? time) - start);
}

/** How much more it could have taken before its limit. */
export function roomAt({ limitBytes = Infinity, othersBytes = 0, life }: Kill): number {
  return limitBytes - othersBytes - ((life?.workingSet ?? life?.memory)?.value ?? 0);
}

/** `OOMKilled` is also set when the kernel chose this container to save the node. */
export function nodeRanOut(kill: Kill): boolean {
  const { evicted, heapOf, ranOut, limitBytes, setup, nodeAvailableBytes = Infinity } = kill;
  if (evicted ?? heapOf ?? ranOut) return evicted ?? ranOut === 'node';
  if (limitBytes === undefined && !setup?.unseen) return true;
  // It could not have reached its limit. The margins are wide, as the node's figure leaves out cache that it could free.
  const room = limitBytes === undefined ? 2 * LITTLE_BYTES : roomAt(kill);
  return nodeAvailableBytes < Math.min(room / 2, Math.max(LITTLE_BYTES, room / 8));
}

/** The growth that led to a kill, if there was one. `of` is the working set, for memory that is not anonymous. */
export function growthUpTo(kill: Kill, of: 'memory' | 'workingSet' = 'memory'): Growth | undefined {
  const { life, time, evicted, heapOf, ranOut, othersBytes = 0 } = kill;
  const limitBytes = (kill.limitBytes ?? Infinity) - othersBytes;
  const series = life?.[of];
  if (!life || !series || ranOut === 'node') return undefined;
  const peak = of === 'memory' ? life.peak : series.value;
  const atLimit = limitBytes < Infinity && !nodeRanOut(kill) && !evicted && !heapOf;
  return growthBeforeKill(series, time, atLimit ? { limit: limitBytes, room: limitBytes - peak } : undefined);
}

/** What is told of a kill. */
export interface KillFacts {
  killedAt?: number;
  /** Given where it was no OOM kill at its own limit. */
  endedBy?: string;
  ageSeconds?: number;
  limitBytes?: number;
  highestBytes?: number;
}

export const KILL_FIELDS = {
  killedAt: instant('killed at'),
  endedBy: text('ended by'),
  ageSeconds: duration('age'),
  limitBytes: bytes('limit'),
  highestBytes: bytes('highest use seen'),
};

export function killFacts(kill: Kill): KillFacts {
  const { time, undated, evicted, heapOf, suspectExitCode, limitBytes, life } = kill;
  const byHeap =
    heapOf && `${suspectExitCode ? `exit code ${suspectExitCode}, perhaps ` : ''}a full ${heapOf} heap`;
  const endedBy = evicted ? 'eviction' : nodeRanOut(kill) ? 'the node running out of memory' : byHeap;
  return {
    killedAt: undated ? undefined : time,
    endedBy,
    ageSeconds: ageAt(kill),
    limitBytes,
    highestBytes: life?.highest,
  };
}

/** The container's own deaths that are still news, oldest first. Those that were its node's doing are the node's. */
export function recentKills({ kills }: Container, seconds: number, { now, notBefore }: Context): Kill[] {
  return (
    kills?.filter(
      (kill) => kill.noticedAt > notBefore && now - kill.noticedAt < seconds && !nodeRanOut(kill),
    ) ?? []
  );
}

/** A finding ends after a time without kills, but only if a kill would have been heard of. */
export function noKills({ open, cluster }: Context): Verdict {
  return (open && blindToPods(cluster)) ?? CLEAR;
}
