import type { Kill } from '../../history/container.js';
import { MINUTE } from '../../model/units.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import { findGrowth, type Growth } from '../../trend/trend.js';
import { bytes, duration, instant } from '../wording.js';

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
  const { life, limitBytes = Infinity, time, evicted, heapOf, ranOut } = kill;
  const series = life?.[of];
  if (!life || !series || ranOut === 'node') return undefined;
  const peak = of === 'memory' ? life.peak : series.value;
  const atLimit = limitBytes < Infinity && !evicted && !heapOf;
  const trend = findGrowth(
    { series, restarts: NO_RESTARTS, inSteps: true },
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
  killedAt: number;
  ageSeconds?: number;
  limitBytes?: number;
  highestBytes?: number;
}

export const KILL_FIELDS = {
  killedAt: instant('killed at'),
  ageSeconds: duration('age'),
  limitBytes: bytes('limit'),
  highestBytes: bytes('highest use seen'),
};

export function killFacts(kill: Kill): KillFacts {
  return {
    killedAt: kill.time,
    ageSeconds: ageAt(kill),
    limitBytes: kill.limitBytes,
    highestBytes: kill.life?.highest,
  };
}
