import type { Kill } from '../../history/container.js';
import { MINUTE } from '../../model/units.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import { findGrowth, STEPS_FROM, type Growth } from '../../trend/trend.js';
import { CLEAR, type Container, type Context, type Verdict } from '../cause.js';
import { bytes, duration, instant, text } from '../wording.js';
import { blindToPods } from './visibility.js';

/** Shorter than this, a climb cannot be told from the start of a process or from one busy moment. */
export const SHORTEST_CLIMB = 10 * MINUTE;

/** A collector's sawtooth hits the limit while its floor is well below. */
const LEAST_REACHED = 0.6;
/** The climb must have covered this much of the gap that was left to the limit, and this much of the limit. */
const COVERED = { ofGap: 0.5, ofLimit: 0.02 };
/** Where no limit was hit, as in an eviction, it must have gained this share of its size. */
const LEAST_WITHOUT_LIMIT = 0.5;
/** The kill is evidence too, so the climb need not be as even as one that foretells a kill. */
const STRICTNESS = 0.3;

export function ageAt({ startedAt, finishedAt, time, life }: Kill): number | undefined {
  const start = startedAt ?? life?.startTime;
  return start === undefined ? undefined : Math.max(0, (finishedAt ?? time) - start);
}

/** The steady climb that led to a kill, if there was one. `of` is the working set, for memory that is not anonymous. */
export function climbTo(kill: Kill, of: 'memory' | 'workingSet' = 'memory'): Growth | undefined {
  const { life, time, evicted, heapOf, ranOut, byNode, othersBytes = 0 } = kill;
  const limitBytes = (kill.limitBytes ?? Infinity) - othersBytes;
  const series = life?.[of];
  if (!life || !series || ranOut === 'node') return undefined;
  const peak = of === 'memory' ? life.peak : series.value;
  const atLimit = limitBytes < Infinity && !byNode && !evicted && !heapOf;
  const trend = findGrowth(
    { series, restarts: NO_RESTARTS, stepsFrom: STEPS_FROM },
    {
      shortest: 0.8 * SHORTEST_CLIMB,
      required: (_, level) =>
        atLimit
          ? Math.max(COVERED.ofGap * (limitBytes - peak), COVERED.ofLimit * limitBytes)
          : LEAST_WITHOUT_LIMIT * level,
      strictness: () => STRICTNESS,
      accept: ({ perSecond }) =>
        !atLimit || peak + perSecond * Math.max(0, time - series.time) >= LEAST_REACHED * limitBytes,
    },
    true,
  );
  return trend.state === 'growing' ? trend.growth : undefined;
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
  const { time, undated, evicted, byNode, heapOf, suspectExitCode, limitBytes, life } = kill;
  const byHeap =
    heapOf && `${suspectExitCode ? `exit code ${suspectExitCode}, perhaps ` : ''}a full ${heapOf} heap`;
  const endedBy = evicted ? 'eviction' : byNode ? 'the node running out of memory' : byHeap;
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
    kills?.filter(({ noticedAt, byNode }) => !byNode && noticedAt > notBefore && now - noticedAt < seconds) ??
    []
  );
}

/** A finding ends after a time without kills, but only if a kill would have been heard of. */
export function noKills({ open, cluster }: Context): Verdict {
  return (open && blindToPods(cluster)) ?? CLEAR;
}
