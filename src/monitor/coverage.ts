// What a pass covers: each subject whose growth was judged, with the slowest leak that its data would have shown.
import type { Context } from '../causes/cause.js';
import { CONTAINER_DEFAULTS, searchesFor } from '../causes/evidence/container-growth.js';
import { MIN_IN_SOAK, trendInputOf } from '../causes/evidence/growth.js';
import { liveHeapCandidate } from '../causes/evidence/live-heap.js';
import { outsideHeapCandidate } from '../causes/evidence/outside-heap.js';
import type { GrowthOptions } from '../causes/evidence/thresholds.js';
import type { ContainerHistory } from '../history/container.js';
import { containerSubject, isControllerManager, type PodHistory } from '../history/pods.js';
import { HISTORY_SECONDS } from '../history/series.js';
import type { TargetHistory } from '../history/target.js';
import type { Judged, Subject } from '../model/report.js';
import { containerBehind, subjectOf, targetKey } from '../model/target.js';
import type { Policy } from '../trend/policies.js';
import { rateSince } from '../trend/rate.js';
import { NO_RESTARTS } from '../trend/runs.js';
import { processSearches } from '../trend/searches.js';
import { slowestVisible } from '../trend/sensitivity.js';
import { judgedFrom, slowestVisibleInSoak } from '../trend/soak.js';
import type { Search, TrendInput } from '../trend/trend.js';
import type { Tracker } from './judge.js';
import { containerKey, type CauseStatus } from './status.js';

/** The causes that between them judge all of a process's memory, and the history that each goes by. */
const PROCESS_CAUSES = { 'unexplained-growth': outsideHeapCandidate, 'heap-leak': liveHeapCandidate };

export function listJudged(tracker: Tracker, now: number): Judged[] {
  const { targets, pods } = tracker.cluster;
  return [
    ...[...targets.values()].flatMap((target) => judgedProcess(tracker, target, now) ?? []),
    ...[...pods.values()].flatMap((pod) =>
      pod.containers.flatMap((container) => judgedContainer(tracker, pod, container, now) ?? []),
    ),
  ];
}

function judgedProcess(tracker: Tracker, target: TargetHistory, now: number): Judged | undefined {
  // A closer look at a container adds to its verdict, and is no subject of its own.
  if (containerBehind(target)) return undefined;
  const { cluster, policy, statuses, tuned, today = now } = tracker;
  const subject = subjectOf(target);
  const byCause = statuses.get(targetKey(target))?.byCause;
  const context: Context = {
    now,
    cluster,
    policy,
    notBefore: -Infinity,
    counted: () => [],
    others: () => [],
  };
  const parts = Object.entries(PROCESS_CAUSES).flatMap(([id, candidateOf]) => {
    const tuning = tuned.find(({ cause }) => cause.id === id);
    const options = tuning?.optionsFor(subject) as GrowthOptions | undefined;
    const candidate = candidateOf(target, context);
    if (!options || !candidate.series || tuning?.ignoredBy(subject, today)) return [];
    const input = trendInputOf(target, candidate.series, candidate, options, context);
    const slowest = slowestIn(
      input,
      processSearches(options, candidate.scale ?? 1),
      policy,
      candidate.minInSoak,
    );
    const rate = rateSince(input.series, judgedFrom(input.series, policy), input.restarts)?.perSecond ?? 0;
    return { input, rate, slowest: isInDoubt(byCause?.get(id)) ? undefined : slowest };
  });
  const [fastest] = parts.toSorted((a, b) => b.rate - a.rate);
  const slowest = Math.max(...parts.map((part) => part.slowest ?? NaN));
  return fastest && judgedOf(subject, fastest.input, slowest, [...(byCause?.values() ?? [])], policy);
}

export function judgedContainer(
  tracker: Tracker,
  pod: PodHistory,
  container: ContainerHistory,
  now: number,
): Judged | undefined {
  const { life, name } = container;
  const { forContainers, statuses, policy, today = now } = tracker;
  const subject = containerSubject(pod, name);
  const tuning = forContainers[pod.series?.shows ?? 'pod'].find(({ cause }) => cause.judgesSeries);
  const options = tuning?.optionsFor(subject);
  if (!life || !tuning || !options || tuning.ignoredBy(subject, today) || isControllerManager(pod, container))
    return undefined;
  const status = statuses.get(containerKey(pod, name))?.byCause.get(tuning.cause.id);
  const input = { series: life.memory, restarts: NO_RESTARTS };
  const searches = searchesFor({ ...container, pod }, life, { ...CONTAINER_DEFAULTS, ...options }, tracker);
  const slowest = isInDoubt(status) ? undefined : slowestIn(input, searches, policy);
  return judgedOf(subject, input, slowest ?? NaN, status ? [status] : [], policy);
}

function isInDoubt(status: CauseStatus | undefined): boolean {
  return status?.unknown !== undefined && status.unknown.reason !== 'no-signal';
}

function slowestIn(
  input: TrendInput,
  searches: Search[],
  policy: Policy,
  minInSoak = MIN_IN_SOAK.bytes,
): number | undefined {
  if (policy.timeless) return undefined;
  return policy.steadyLoad ? slowestVisibleInSoak(input, minInSoak) : slowestVisible(input, searches);
}

/** A subject with a finding is listed however short its history, with its rate since the growth began. */
function judgedOf(
  subject: Subject,
  { series, restarts }: TrendInput,
  slowest: number,
  statuses: CauseStatus[],
  policy: Policy,
): Judged | undefined {
  const began = Math.min(...statuses.map(({ open }) => open?.followUp.growth?.from ?? Infinity));
  const rate = rateSince(series, began < Infinity ? began : judgedFrom(series, policy), restarts);
  const visible = slowest || (began < Infinity && rate?.perSecond);
  if (!rate || !visible || visible < 0) return undefined;
  return {
    subject,
    from: Math.max(series.since, series.time - HISTORY_SECONDS),
    to: series.time,
    smallestVisibleBytesPerSecond: visible,
    rate: { bytesPerSecond: rate.perSecond, range: [rate.low, rate.high] },
  };
}
