// Whether a container, or a time series, grows.
import { kubeletOf } from '../../history/cluster.js';
import type { Life } from '../../history/container.js';
import { HOUR, MiB, MINUTE } from '../../model/units.js';
import { followGrowth } from '../../trend/follow.js';
import { timeLeftRange } from '../../trend/forecast.js';
import { growthLike, rateOfRuns } from '../../trend/replicas.js';
import { growthAcrossRestarts, restartsIn } from '../../trend/restart.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import { bySize, containerSearches, type Ceiling, type ContainerThresholds } from '../../trend/searches.js';
import { judgeSoak } from '../../trend/soak.js';
import { findGrowth, isAnyDue, type Growth, type Search } from '../../trend/trend.js';
import { CLEAR, RECOVERING, type Container, type Context, type FollowUp, type Verdict } from '../cause.js';
import { defaultsOf, option } from '../option.js';
import { isFading, MIN_IN_SOAK, SOAK_VERDICTS } from './growth.js';
import { MIN_SHARE } from './thresholds.js';
import { FEW_SAMPLES } from './visibility.js';

export const CONTAINER_OPTIONS = {
  minClimb: option(
    'duration',
    80 * MINUTE,
    'How long memory must grow, without slowing, before a kill is foreseen.',
  ),
  minGrowth: option('bytes', 8 * MiB, 'The least growth that is a finding.'),
  minShare: MIN_SHARE,
  minShareOfLimit: option('ratio', 0, 'The least growth that is a finding, as a share of the limit.'),
  lookAhead: option(
    'ratio',
    1,
    'How near a kill must be for smaller or shorter growth to count, as a multiple of the time that the growth has lasted. Growth of under 12 hours counts as three fifths of its length and at most 75 minutes, unless the container has been killed before.',
  ),
};
export const CONTAINER_DEFAULTS = defaultsOf(CONTAINER_OPTIONS);

export type ContainerTrend = { state: 'growing'; growth: Growth; followUp: FollowUp } | Verdict;

export function growing(growth: Growth, confirmedAt: number, more: FollowUp = {}): ContainerTrend {
  return { state: 'growing', growth, followUp: { growth, confirmedAt, fading: isFading(growth), ...more } };
}

/** Finds growth, or follows that which is open. */
export function judgeContainerGrowth(
  container: Container,
  options: ContainerThresholds,
  context: Context,
): ContainerTrend {
  const trend = findOrFollow(container, options, context);
  const { life } = container;
  if (trend.state === 'growing' && life) {
    const beyondPeak = Math.max(0, life.memory.value + (life.largestBurst ?? 0) - life.peak);
    const { room } = ceilingOf(container, life, context);
    trend.followUp.timeLeftRange = timeLeftRange(trend.growth, beyondPeak / Math.max(1, room));
  }
  return trend;
}

function findOrFollow(container: Container, options: ContainerThresholds, context: Context): ContainerTrend {
  const { life, workload } = container;
  const { open, now, sampleTime, notBefore, replicas } = context;
  if (life && context.policy.steadyLoad) {
    const [knowsStart, ceiling] = [life.startTime !== undefined, ceilingOf(container, life, context)];
    const soaked = judgeSoak(
      { series: life.memory, restarts: NO_RESTARTS, knowsStart, ceiling },
      MIN_IN_SOAK.bytes,
    );
    return soaked.state === 'growing' ? growing(soaked.growth, now) : SOAK_VERDICTS[soaked.state];
  }
  if (open?.growth) return follow(container, open, open.growth, options, now);
  if (!life || life.memory.time !== sampleTime || life.memory.value - life.lowest < options.minGrowth)
    return CLEAR;
  // At most samples of most containers, nothing is due.
  if (!isAnyDue(life.memory, options.minClimb)) return CLEAR;
  const input = { series: life.memory, restarts: NO_RESTARTS, notBefore };
  const minimum = minimumOf(container, options);
  const own =
    findGrowth(input, searchesFor(container, life, options, context)) ??
    growthAcrossRestarts(input, bySize(minimum, options.minShare));
  if (own) return growing(own, now);
  // A leak that only the pods together show is one finding.
  const shown = replicas
    ? replicas.find(({ inferredFromReplicas }) => !inferredFromReplicas)?.growth?.perSecond
    : workload && rateOfRuns(workload.runs, options.minShare);
  const alike = shown && growthLike(shown, input, options.minClimb, minimum);
  return alike ? growing(alike, now, { inferredFromReplicas: true }) : CLEAR;
}

export function searchesFor(
  container: Container,
  life: Life,
  options: ContainerThresholds,
  context: Pick<Context, 'cluster'>,
): Search[] {
  const { limit, room } = ceilingOf(container, life, context);
  const [wasKilled, minimum] = [container.kills !== undefined, minimumOf(container, options)];
  return containerSearches({ limit, room, wasKilled, minimum }, options);
}

function minimumOf(
  { limitBytes = 0 }: Container,
  { minGrowth, minShareOfLimit }: ContainerThresholds,
): number {
  return Math.max(minGrowth, minShareOfLimit * limitBytes);
}

/** Without a limit of its own, it runs into what its node has left. */
function ceilingOf(
  { limitBytes, pod }: Container,
  { peak }: Life,
  { cluster }: Pick<Context, 'cluster'>,
): Ceiling {
  if (limitBytes !== undefined) return { limit: limitBytes, room: limitBytes - peak };
  return { limit: peak, room: kubeletOf(cluster, pod.node)?.signals.availableBytes?.value ?? Infinity };
}

/** The finding lasts through a restart, until the next run has shown that it does not grow. */
function follow(
  { life, kills }: Container,
  { confirmedAt, inferredFromReplicas }: FollowUp,
  growth: Growth,
  { minClimb }: ContainerThresholds,
  now: number,
): ContainerTrend {
  confirmedAt ??= now;
  const killedAt = kills?.at(-1)?.time ?? -Infinity;
  // What was killed by its leak starts again with the same code.
  const expected = killedAt > growth.from && now - killedAt < minClimb;
  const unproven = expected
    ? growing(growth, confirmedAt, { inferredFromReplicas, fading: true })
    : RECOVERING;
  if (!life) return now - confirmedAt > HOUR ? CLEAR : unproven;
  const next = followGrowth({ series: life.memory, restarts: restartsIn(life.memory, growth.from) }, growth);
  if (next.state === 'growing') return growing(next.growth, life.memory.time, { inferredFromReplicas });
  if (next.state === 'recovering') return unproven;
  if (expected) return unproven;
  return next.state === 'flat' ? CLEAR : FEW_SAMPLES;
}
