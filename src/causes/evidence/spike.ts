import type { Kill } from '../../history/container.js';
import { HOUR, MINUTE } from '../../model/units.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import { hasEnough } from '../../trend/trend.js';
import { perSecondOf } from '../../trend/window.js';
import { ageAt, growthUpTo, MIN_AGE_FOR_LEAK } from './kills.js';

/** This near the limit, a leak too slow to see in a short while would do. */
export const NEAR_LIMIT = 0.9;
/** Of the limit, the most that a calm life of few samples may have gained. */
const CALM_SHARE = 0.2;
export const SPIKE_DEFAULTS = { shortLife: MIN_AGE_FOR_LEAK, minSamples: 5 };

/** What shows that a short peak, and no leak, took a container to its limit. */
export function spikeEvidence(
  kill: Kill,
  { shortLife, minSamples } = SPIKE_DEFAULTS,
): 'calm' | 'short life' | undefined {
  if (!kill.limitBytes || kill.heapOf) return undefined;
  if (wasCalm(kill, minSamples)) return 'calm';
  return (ageAt(kill) ?? Infinity) <= shortLife ? 'short life' : undefined;
}

export function wasCalm(kill: Kill, minSamples = SPIKE_DEFAULTS.minSamples): boolean {
  const { life, limitBytes = 0, othersBytes = 0, time } = kill;
  if (!life || life.samples < minSamples || (growthUpTo(kill) ?? growthUpTo(kill, 'workingSet')))
    return false;
  const { memory } = life;
  // A few samples cannot show growth, so finding none in them shows no calm.
  if (!hasEnough(memory) && memory.value - life.lowest > CALM_SHARE * limitBytes) return false;
  const observed = memory.time - memory.since;
  const unseen = time - memory.time;
  if (
    observed < Math.min(MIN_AGE_FOR_LEAK, (ageAt(kill) ?? Infinity) / 2) ||
    unseen > Math.max(5 * MINUTE, (3 * observed) / life.samples)
  )
    return false;
  if (memory.value + othersBytes < NEAR_LIMIT * limitBytes) return true;
  // Another container may have filled the limit that they share.
  if (othersBytes > (1 - NEAR_LIMIT) * limitBytes) return false;
  const lately = Math.min(observed, 6 * HOUR);
  const usual = (perSecondOf(memory, memory.time - lately, NO_RESTARTS) ?? Infinity) * lately;
  // Either the last samples caught the spike itself, or it has long sat just under its limit.
  return usual < 0.02 * limitBytes && (life.lowest < 0.75 * limitBytes || observed >= HOUR);
}
