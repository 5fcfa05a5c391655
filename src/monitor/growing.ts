// What rises fastest without a finding, so that someone who waits for a verdict sees figures.
import { residentSeries } from '../causes/evidence/memory.js';
import type { ClusterHistory } from '../history/cluster.js';
import { podKey } from '../history/pods.js';
import { lowest, type Series } from '../history/series.js';
import type { Growing, Subject } from '../model/report.js';
import { containerBehind, subjectOf, targetKey } from '../model/target.js';
import { DAY, MiB, MINUTE } from '../model/units.js';
import { pacesIn } from '../trend/paces.js';
import { rateOf } from '../trend/rise.js';
import { NO_RESTARTS, type Restarts } from '../trend/runs.js';
import { windowOf } from '../trend/window.js';
import { containerKey, containerSubject } from './judge.js';
import type { Statuses } from './status.js';

const GROWING_SHOWN = 10;
/** The rough figure ranks this many for the detector to look at. */
const SHORTLIST = 100;
/** A day shows what has just begun, and a week what lies under a daily cycle. */
const SPANS = [DAY, 7 * DAY];
/** Less than this over the whole span is not worth a line. */
const LEAST_RISE = { bytes: MiB, share: 0.01 };

export interface Riser {
  subject: () => Subject;
  series: Series;
  restarts?: Restarts;
  limitBytes?: number;
}

export function isStale(series: Series, now: number): boolean {
  return now - series.time > Math.max(10 * MINUTE, 3 * (series.time - series.previousTime));
}

export function roughPace(series: Series): number {
  return Math.max(...SPANS.map((span) => roughPaceOver(series, span) || 0));
}

function roughPaceOver(series: Series, span: number): number {
  const seconds = Math.min(span, series.time - series.since);
  const from = series.time - seconds;
  return (
    (Math.min(series.value, lowest(series, series.time - seconds / 4)) -
      lowest(series, from, from + seconds / 4)) /
    seconds
  );
}

export function growingOf(riser: Riser): Growing | undefined {
  return fastest(SPANS.map((span) => growingOver(riser, span)))[0];
}

function growingOver(
  { subject, series, restarts = NO_RESTARTS, limitBytes }: Riser,
  span: number,
): Growing | undefined {
  const window = windowOf(series, series.time - span, restarts);
  if (!window) return undefined;
  const { perSecond, low, high } = rateOf(pacesIn(window, 0.4)(window.levels));
  const least = Math.max(LEAST_RISE.bytes, LEAST_RISE.share * series.value);
  if (!(low >= 0 && perSecond * window.seconds >= least)) return undefined;
  const { seconds } = window;
  return {
    subject: subject(),
    bytesPerSecond: perSecond,
    range: [low, high],
    seconds,
    memoryBytes: series.value,
    limitBytes,
  };
}

export function fastest(growing: (Growing | undefined)[]): Growing[] {
  return growing
    .filter((each) => each !== undefined)
    .sort((a, b) => b.bytesPerSecond - a.bytesPerSecond)
    .slice(0, GROWING_SHOWN);
}

export function listGrowing(cluster: ClusterHistory, statuses: Statuses, now: number): Growing[] {
  const risers: (Riser & { pace: number })[] = [];
  const hasFinding = (key: string): boolean =>
    [...(statuses.get(key)?.byCause.values() ?? [])].some(({ open }) => open);
  /** The containers whose own page has shown what leaks. */
  const explained = new Set<string>();
  const consider = (key: () => string, riser: Riser): void => {
    const { series } = riser;
    const pace = isStale(series, now) ? 0 : roughPace(series);
    if (pace > 0 && !hasFinding(key()) && !explained.has(key())) risers.push({ ...riser, pace });
  };
  for (const target of cluster.targets.values()) {
    const behind = containerBehind(target);
    const pod = behind && cluster.pods.get(podKey({ namespace: behind.namespace, name: behind.pod }));
    if (pod && hasFinding(targetKey(target))) explained.add(containerKey(pod, behind.container));
    const series = behind ? undefined : residentSeries(target);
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
        });
    }
  }
  return fastest(
    risers
      .sort((a, b) => b.pace - a.pace)
      .slice(0, SHORTLIST)
      .map(growingOf),
  );
}
