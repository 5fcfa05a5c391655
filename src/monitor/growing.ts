// How fast memory grows where there is no finding, so that someone who waits for a verdict sees figures.
import { residentSeries } from '../causes/evidence/memory.js';
import { podBehind, type ClusterHistory } from '../history/cluster.js';
import { containerSubject } from '../history/pods.js';
import { type Series } from '../history/series.js';
import type { TargetHistory } from '../history/target.js';
import type { Growing, Subject } from '../model/report.js';
import { containerBehind, subjectOf, targetKey } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import { POLICIES, type Policy } from '../trend/policies.js';
import { risingIn, roughRate } from '../trend/rising.js';
import { NO_RESTARTS, type Restarts } from '../trend/runs.js';
import { judgedFrom } from '../trend/soak.js';
import { containerKey, hasFinding, type Statuses } from './status.js';

const GROWING_SHOWN = 10;
/** The rough figure ranks this many for the detector to look at. */
const SHORTLIST = 100;
/** Over less than this, a steady level says nothing. */
const MIN_SECONDS = 10 * MINUTE;

/** One subject's memory. */
export interface Measured {
  subject: () => Subject;
  series: Series;
  restarts?: Restarts;
  limitBytes?: number;
  /** The file gave what is free, so `series` and `limitBytes` mean something only by their difference. */
  showsFree?: boolean;
}

export function isStale(series: Series, now: number): boolean {
  return now - series.time > Math.max(10 * MINUTE, 3 * (series.time - series.previousTime));
}

function growingOf(
  { subject, series, restarts = NO_RESTARTS, limitBytes, showsFree }: Measured,
  policy: Policy = POLICIES.ongoing,
): Growing | undefined {
  const growth = risingIn({ series, restarts, notBefore: judgedFrom(series, policy) });
  if (!growth) return undefined;
  return {
    subject: subject(),
    bytesPerSecond: growth.perSecond,
    range: [Math.max(0, growth.low), growth.high],
    seconds: series.time - growth.from,
    ...(showsFree
      ? { freeBytes: (limitBytes ?? 0) - series.value }
      : { memoryBytes: series.value, limitBytes }),
  };
}

/** Bytes a second: 0 if no growth stands out from the noise, and nothing if it is too soon to say. */
export function growthOf(measured: Measured, now: number): number | undefined {
  const { series } = measured;
  if (isStale(series, now) || series.time - series.since < MIN_SECONDS) return undefined;
  return (roughRate(series) > 0 ? growingOf(measured)?.bytesPerSecond : undefined) ?? 0;
}

export function targetGrowth(target: TargetHistory, now: number, of?: 'runtimeBytes'): number | undefined {
  const series = of ? target.signals[of] : residentSeries(target);
  const restarts = of ? undefined : { starts: target.starts.times, warmUp: 0 };
  return series && growthOf({ subject: () => subjectOf(target), series, restarts }, now);
}

export function fastest(growing: (Growing | undefined)[]): Growing[] {
  return growing
    .filter((each) => each !== undefined)
    .sort((a, b) => b.bytesPerSecond - a.bytesPerSecond)
    .slice(0, GROWING_SHOWN);
}

export function listGrowing(
  cluster: ClusterHistory,
  statuses: Statuses,
  now: number,
  policy: Policy,
): Growing[] {
  const shortlist: (Measured & { rate: number })[] = [];
  /** The containers whose own page has shown what leaks. */
  const explained = new Set<string>();
  const consider = (key: () => string, measured: Measured): void => {
    const { series } = measured;
    const rate = isStale(series, now) ? 0 : roughRate(series);
    if (rate > 0 && !hasFinding(statuses, key()) && !explained.has(key()))
      shortlist.push({ ...measured, rate });
  };
  for (const target of cluster.targets.values()) {
    const behind = containerBehind(target);
    const pod = behind && podBehind(cluster, target);
    if (pod && hasFinding(statuses, targetKey(target))) explained.add(containerKey(pod, behind.container));
    // A soak test has judged this process by its parts, so what is left is its heap filling.
    const doubts = [...(statuses.get(targetKey(target))?.byCause.values() ?? [])].map(
      ({ unknown }) => unknown?.reason,
    );
    const hasPassed =
      policy.steadyLoad &&
      target.signals.heapBytes &&
      doubts.every((reason = 'no-signal') => reason === 'no-signal');
    const series = behind || hasPassed ? undefined : residentSeries(target);
    const restarts = { starts: target.starts.times, warmUp: 0 };
    if (series) consider(() => targetKey(target), { subject: () => subjectOf(target), series, restarts });
  }
  for (const pod of cluster.pods.values()) {
    for (const { name, life, limitBytes } of pod.containers) {
      if (life)
        consider(() => containerKey(pod, name), {
          subject: () => containerSubject(pod, name),
          series: life.memory,
          limitBytes,
          showsFree: pod.series?.shows === 'node',
        });
    }
  }
  return fastest(
    shortlist
      .sort((a, b) => b.rate - a.rate)
      .slice(0, SHORTLIST)
      .map((measured) => growingOf(measured, policy)),
  );
}
