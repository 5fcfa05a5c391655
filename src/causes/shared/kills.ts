import type { Kill } from '../../history/container.js';
import { growthIn, type Growth } from '../../history/growth.js';
import { shapeOf } from '../../history/shape.js';
import { at, differences } from '../../history/statistics.js';
import { ONE_LIFE, windowOf } from '../../history/window.js';
import { MINUTE } from '../../model/units.js';
import { bytes, duration, instant } from '../wording.js';

/** Shorter than this, a climb cannot be told from the start of a process or from one busy moment. */
export const SHORTEST_CLIMB = 10 * MINUTE;

/**
 * Pairs of how near the limit a climb ended and how much of the limit it must have covered. A collector's
 * sawtooth hits the limit while its floor is well below, and of a slow leak we may have seen only the end.
 */
const CLIMBS = [
  { reached: 0.6, covered: 0.25 },
  { reached: 0.75, covered: 0.1 },
  { reached: 0.93, covered: 0.02 },
];

export function ageAt({ startedAt, finishedAt, time, life }: Kill): number | undefined {
  const start = startedAt ?? life?.startTime;
  return start === undefined ? undefined : Math.max(0, (finishedAt ?? time) - start);
}

/** The steady climb that led to a kill, if there was one. */
export function climbTo({ life, limitBytes, time }: Kill): Growth | undefined {
  if (!life || !limitBytes) return undefined;
  const { memory } = life;
  const observed = memory.time - memory.since;
  // The whole life first, then ever shorter ends of it, for a leak that began on the way.
  for (
    let seconds = observed;
    seconds === observed || seconds >= SHORTEST_CLIMB;
    seconds = seconds / 1.3 - 1
  ) {
    const window = windowOf(memory, memory.time - seconds, ONE_LIFE);
    if (!window || window.levels.length < 4) continue;
    const { rise, scatter, spread, recent, onset } = shapeOf(window.levels);
    const growth = growthIn(window, onset, time - at(window.times, onset));
    // With few levels, two jumps are all there is.
    const gradual =
      window.levels.length < 9
        ? onset <= 1 && Math.max(...differences(window.levels)) <= 0.5 * rise
        : spread >= 0.3;
    const reached = (life.peak + growth.perSecond * Math.max(0, time - memory.time)) / limitBytes;
    const far = CLIMBS.some((climb) => reached >= climb.reached && rise / limitBytes >= climb.covered);
    if (far && gradual && scatter <= 0.15 && recent >= 0.15 && growth.seconds >= 0.8 * SHORTEST_CLIMB)
      return growth;
  }
  return undefined;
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
  return { killedAt: kill.time, ageSeconds: ageAt(kill), limitBytes: kill.limitBytes, highestBytes: kill.life?.highest };
}
