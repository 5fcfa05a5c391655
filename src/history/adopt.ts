// Puts a history that was replayed from elsewhere under the live one. What is live always wins.
import { PATHS, targetKey } from '../model/target.js';
import { HOUR, MINUTE } from '../model/units.js';
import type { ClusterHistory } from './cluster.js';
import { KILLS_KEPT, type ContainerHistory } from './container.js';
import { prepend, valuesAt, type Series } from './series.js';
import type { SignalName, TargetHistory } from './target.js';
import { recordRun, type Run, type Workloads } from './workloads.js';

/** Two sources date one start or kill at most this far apart. */
const SAME_MOMENT = 5 * MINUTE;

/** Adds the events that the live history missed, before it began or in a hole. */
function mergeByTime<Event>(live: Event[], older: Event[], timeOf: (event: Event) => number): Event[] {
  const missed = older.filter((event) =>
    live.every((own) => Math.abs(timeOf(own) - timeOf(event)) > SAME_MOMENT),
  );
  return [...missed, ...live].sort((a, b) => timeOf(a) - timeOf(b));
}

function extend(series: Series | undefined, older: Series | undefined): void {
  if (!series || !older) return;
  prepend(series, older);
  // All of it is news, so that the longest windows are due at once.
  series.previousTime = series.since;
}

/** Whether two series of one thing agree where they meet. */
function meet(series: Series | undefined, older: Series | undefined, tolerance: number): boolean {
  if (!series || !older) return false;
  const [value = NaN] = valuesAt(series, [older.time]);
  return Math.abs(value - older.value) <= tolerance * value;
}

/** A running count starts from 0 in each history, so a young live one carries on from the older one in its place. */
function carriesOn(series: Series | undefined, older: Series | undefined): older is Series {
  return older !== undefined && (!series || series.time - series.since < 3 * HOUR);
}

/** Pairs each live target with its past. Prometheus knows many by another name, so those go by start time and size. */
export function pairTargets(live: ClusterHistory, older: ClusterHistory): [TargetHistory, TargetHistory][] {
  const unmatched = (of: ClusterHistory, against: ClusterHistory): TargetHistory[] =>
    [...of.targets.values()].filter((target) => !against.targets.has(targetKey(target)));
  const [ours, theirs] = [unmatched(live, older), unmatched(older, live)];
  const alike = (target: TargetHistory, past: TargetHistory): boolean =>
    Math.abs((target.starts.reported ?? NaN) - (past.starts.reported ?? NaN)) <= 1 &&
    meet(target.signals.residentBytes, past.signals.residentBytes, 0.25);
  function pastOf(target: TargetHistory): TargetHistory | undefined {
    const [past, ...others] = theirs.filter((candidate) => alike(target, candidate));
    return past && others.length === 0 && ours.filter((each) => alike(each, past)).length === 1
      ? past
      : undefined;
  }
  return [...live.targets].flatMap(([key, target]): [TargetHistory, TargetHistory][] => {
    const past = older.targets.get(key) ?? pastOf(target);
    return past ? [[target, past]] : [];
  });
}

export function adoptTarget(target: TargetHistory, older: TargetHistory): void {
  const { podsLeft, ...signals } = older.signals;
  for (const [name, series] of Object.entries(signals)) extend(target.signals[name as SignalName], series);
  if (carriesOn(target.signals.podsLeft, podsLeft)) {
    target.signals.podsLeft = podsLeft;
    target.podsLeft = (target.podsLeft ?? 0) + (older.podsLeft ?? 0);
  }
  // Prometheus may have been served another format, with more series, or have kept no count at all.
  const [total, olderTotal] = [target, older].map(({ pages }) => pages.get(PATHS.metrics)?.total);
  if (meet(total, olderTotal, 0.05)) extend(total, olderTotal);
  target.starts.times = mergeByTime(target.starts.times, older.starts.times, (time) => time);
}

export function adoptChurn({ churn }: ClusterHistory, { churn: older }: ClusterHistory): void {
  extend(churn.liveSeries, older.liveSeries);
  if (!churn.deletedSeries || !carriesOn(churn.deletedSeries, older.deletedSeries)) return;
  churn.deletedSeries = older.deletedSeries;
  churn.deleted += older.deleted;
}

export function adoptContainer(container: ContainerHistory, older: ContainerHistory): void {
  const { life, kills = [] } = container;
  if (older.kills) container.kills = mergeByTime(kills, older.kills, ({ time }) => time).slice(-KILLS_KEPT);
  if (!older.life) return;
  const startedAfter = life ? (life.startTime ?? -Infinity) - older.life.memory.time : 0;
  if (!life || startedAfter > 0) {
    // One that went on past the end of the older history is known to the live one.
    if (startedAfter < HOUR) container.previous ??= older.life;
    return;
  }
  extend(life.memory, older.life.memory);
  extend(life.workingSet, older.life.workingSet);
  life.samples += older.life.samples;
  life.lowest = Math.min(life.lowest, older.life.lowest);
  life.highest = Math.max(life.highest, older.life.highest);
}

export function adoptWorkloads(workloads: Workloads, older: Workloads): void {
  for (const [key, past] of older) {
    const own = workloads.get(key);
    workloads.set(key, past);
    if (!own) continue;
    const isMissed = ({ pod, began, ended }: Run): boolean =>
      !own.runs.some((run) => run.pod === pod && run.began <= ended && began <= run.ended);
    const runs = [...past.runs.splice(0).filter(isMissed), ...own.runs].sort((a, b) => a.ended - b.ended);
    for (const run of runs) recordRun(workloads, key, run, own.memory);
  }
}
