// Replicas and successive pods are evidence for each other: a leak that each pod dies too young to prove shows in all.
import type { Life } from '../../history/container.js';
import { lowest } from '../../history/series.js';
import type { Run } from '../../history/workloads.js';
import type { Replicas } from '../../model/report.js';
import { HOUR, MINUTE } from '../../model/units.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import { median, sum } from '../../trend/statistics.js';
import { findGrowth } from '../../trend/trend.js';
import type { Container, Context } from '../cause.js';

export const START_UP = 15 * MINUTE;
/** A shorter life says nothing either way. */
const SHORTEST_RUN = HOUR + START_UP;
/** A life climbed if it gained this share of its size, evenly, over at least this share of its length. */
export const LEAST_RUN_SHARE = 0.05;
const CLIMBED_FOR = 0.6;
/** Together the lives must outlast a day's traffic, and have gained half as much again as one alone must. */
const LEAST_TOGETHER = { seconds: 14 * HOUR, share: 1.5 };
/** Paces within this factor of each other are the same leak. */
const ALIKE = 2.5;

/** What a life that has ended showed. */
export function runOf(pod: string, { memory, image }: Life): Run | undefined {
  const [began, ended] = [memory.since + START_UP, memory.time];
  if (ended - memory.since < SHORTEST_RUN) return undefined;
  const search = {
    shortest: CLIMBED_FOR * (ended - began),
    notBefore: began,
    required: (_: number, level: number) => LEAST_RUN_SHARE * level,
  };
  const trend = findGrowth({ series: memory, restarts: NO_RESTARTS }, search, true);
  const level = lowest(memory, began, began + (ended - began) / 8);
  return {
    pod,
    image,
    began,
    ended,
    level,
    perSecond: trend.state === 'growing' ? trend.growth.perSecond : undefined,
  };
}

/** The latest lives that climbed. Noise may hide the climb of one, but not of two in a row. */
function climbsOf({ workload }: Container): (Run & { perSecond: number })[] {
  const runs = workload?.runs ?? [];
  const isFlat = (run: Run | undefined): boolean => run?.perSecond === undefined;
  const last = runs.findLastIndex((run, index) => isFlat(run) && isFlat(runs[index - 1]));
  return runs.slice(last + 1).filter((run): run is Run & { perSecond: number } => !isFlat(run));
}

/** The paces at which the workload has been shown to leak, if it has. */
export function pacesShown(
  container: Container,
  { minShare }: { minShare: number },
  { replicas }: Context,
): { low: number; high: number } | undefined {
  const around = (pace: number): { low: number; high: number } => ({ low: pace / ALIKE, high: pace * ALIKE });
  if (replicas) {
    // A leak that only the pods together show is one finding.
    const proven = replicas.find(({ borrowed }) => !borrowed)?.growth;
    return proven && around(proven.perSecond);
  }
  const climbs = climbsOf(container).sort((a, b) => a.began - b.began);
  if (climbs.length < 2) return undefined;
  // Replicas that ran side by side saw the same traffic, so their time counts once.
  let reached = -Infinity;
  const spans = climbs.map(({ began, ended }) => {
    const span = Math.max(0, ended - Math.max(began, reached));
    reached = Math.max(reached, ended);
    return span;
  });
  const [seconds, pace] = [sum(spans), median(climbs.map(({ perSecond }) => perSecond))];
  const enough = LEAST_TOGETHER.share * minShare * median(climbs.map(({ level }) => level));
  const successive = spans.filter((span) => span >= seconds / climbs.length / 2).length > 1;
  return successive && seconds >= LEAST_TOGETHER.seconds && pace * seconds >= enough
    ? around(pace)
    : undefined;
}

/** Which pods have shared the leak, and the image that it began with if an earlier one did not have it. */
export function replicaFacts(container: Container): Replicas {
  const climbs = climbsOf(container);
  const firstImage = climbs[0]?.image ?? container.life?.image;
  const before = container.workload?.runs.findLast(
    ({ perSecond, ended }) => perSecond === undefined && ended <= (climbs[0]?.ended ?? Infinity),
  );
  return {
    pods: [...new Set([...climbs.map(({ pod }) => pod), container.pod.name])],
    firstImage,
    earlierImage: before?.image === firstImage ? undefined : before?.image,
  };
}
