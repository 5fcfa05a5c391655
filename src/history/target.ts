import { MAX_WATCHED, nativeBytes, STREAM_KINDS, type MetricsPage, type Vitals } from '../model/census.js';
import { componentsOn } from '../model/kinds.js';
import { PAGE_SIGNALS, type PageSignal } from '../model/signals.js';
import type { Sample } from '../model/snapshot.js';
import { anonymousBytes, type CgroupMemory, type Summary } from '../model/summary.js';
import { idOf, PATHS, type Component, type Path, type TargetId } from '../model/target.js';
import { type NodeMemory, nodeMemoryOf } from './node-memory.js';
import { recordPage, type PageHistory } from './page.js';
import type { PodList } from './pod-list.js';
import { whichReplica, type Followed } from './replicas.js';
import { gaveUp, isOverdue, recordResult, type Requests } from './requests.js';
import { HISTORY_SECONDS, record, type Layout, type Series } from './series.js';

const MAX_STARTS = 256;
const MAX_QUEUES = 16;
/** A process's start time is worked out from the boot time, and wobbles. */
const START_TOLERANCE = 5;
const COUNTERS = ['uptimeSeconds', 'cpuSeconds', 'fullCollections'] as const;

export type SignalName =
  | PageSignal
  | (typeof STREAM_KINDS)[number]
  | 'streams'
  | 'pods'
  /** A running count of the pods that have been deleted from its node. */
  | 'podsLeft'
  /** The process's cgroup in the summary. It stands in for resident memory, but is not the same quantity. */
  | 'cgroupBytes'
  /** The same cgroup by `/metrics/cadvisor`, for when nothing else answers. */
  | 'cadvisorBytes'
  | 'nativeBytes'
  | 'runtimeBytes'
  | 'availableBytes'
  | Exclude<keyof NodeMemory, 'totalBytes'>
  | 'statsSeconds';

/** The starts of a process, by our clock, and the latest as the process itself reported it. */
export interface Starts {
  times: number[];
  reported?: number;
  lastSeen?: number;
}

export interface TargetHistory extends TargetId, Requests {
  signals: Partial<Record<SignalName, Series>>;
  pages: Map<Path, PageHistory>;
  /** From the latest `/metrics`. */
  vitals: Vitals;
  /** The other components that this one process is, as on k3s. */
  alsoIs?: Component[];
  followed?: Followed;
  /** The most heap that it has had in use since it started. */
  peakHeapBytes?: number;
  starts: Starts;
  runtimeStarts: Starts;
  /** When a kubelet's node booted, and how much memory it has. */
  nodeStarts?: Starts;
  nodeBytes?: number;
  podsLeft?: number;
  podList?: PodList;
  queues: Map<string, Series>;
  /** Watches on each of an API server's most watched resources. */
  watched?: Map<string, Series>;
  /** The memory limit that it runs under, where that is known. */
  limitBytes?: number;
}

export function createTarget(id: TargetId): TargetHistory {
  const [starts, runtimeStarts] = [{ times: [] }, { times: [] }];
  return {
    ...idOf(id),
    paths: new Map(),
    signals: {},
    pages: new Map(),
    vitals: {},
    starts,
    runtimeStarts,
    queues: new Map(),
  };
}

export function recordSample(target: TargetHistory, sample: Sample): void {
  const { time, path, page, summary } = sample;
  const result = recordResult(target, sample);
  if (sample.limitBytes !== undefined) target.limitBytes = sample.limitBytes;
  dropStandIns(target, path);
  // A timeout tells only when kubeleak stopped waiting, so it is no latency.
  if (summary) recordSignal(target, 'statsSeconds', time, result.seconds);
  if (summary) recordSummary(target, time, summary);
  if (!page || !isFollowed(target, sample, page)) return;
  if (path === PATHS.metrics) recordKind(target, sample.component, page);
  // A kubelet that gave up on its runtime answers without some families.
  if (!gaveUp(result, sample)) target.pages.set(path, recordPage(target.pages.get(path), time, page));
  if (page.truncated) return;
  if (path === PATHS.metrics) recordVitals(target, time, page.vitals);
  if (path === PATHS.cadvisor)
    recordSignal(target, 'cadvisorBytes', time, page.vitals.residentBytes, 'small');
}

/** A node's own processes are reached at their own addresses; any other address may be a load balancer's. */
function isFollowed(target: TargetHistory, { time, component }: Sample, page: MetricsPage): boolean {
  if (target.target === undefined && component !== 'apiserver') return true;
  // The start time comes late on a page, so one that was cut cannot say whose it is.
  if (page.truncated) return target.followed?.sharedAt === undefined;
  const replica = whichReplica(target, time, page.vitals);
  if (replica === 'reset') {
    const { signals, pages, starts, queues } = createTarget(target);
    Object.assign(target, { signals, pages, starts, queues, watched: undefined });
  }
  return replica !== 'another';
}

function recordKind(target: TargetHistory, said: Component, page: MetricsPage): void {
  // A page with the same families as the last is of the same kind.
  if (page.families.length === target.pages.get(PATHS.metrics)?.familyCount) return;
  const components = componentsOn(page);
  if (target.target !== undefined && (components.length > 0 || !page.truncated))
    target.component = components[0] ?? said;
  const others = components.filter((component) => component !== target.component);
  if (components.includes(target.component) && others.length > 0) target.alsoIs = others;
}

/** The paths that were asked only during a hang go when it does, with the series that they cost. */
function dropStandIns(target: TargetHistory, asked: Path): void {
  if (isOverdue(target)) return;
  for (const [path, { standIn }] of target.paths) {
    if (!standIn || path === asked) continue;
    target.paths.delete(path);
    target.pages.delete(path);
  }
}

function recordSignal(
  target: TargetHistory,
  name: SignalName,
  time: number,
  value: number | undefined,
  layout?: Layout,
): void {
  if (value !== undefined && Number.isFinite(value))
    target.signals[name] = record(target.signals[name], time, value, layout);
}

function recordVitals(target: TargetHistory, time: number, vitals: Vitals): void {
  const lastStart = target.starts.times.at(-1);
  noteStart(target.starts, time, vitals.startTime);
  // Where a page gives no start time, a restart shows in the counters that it resets.
  const fell = (name: (typeof COUNTERS)[number]): boolean =>
    (vitals[name] ?? NaN) < (target.vitals[name] ?? NaN);
  if (vitals.startTime === undefined && COUNTERS.some(fell)) addStart(target.starts, time);
  if (target.starts.times.at(-1) !== lastStart) target.peakHeapBytes = undefined;
  recordNative(target, time, vitals);
  // A standby that takes over fills its caches as a new process does.
  if (vitals.leader && target.vitals.leader === false) addStart(target.starts, time);
  if (target.vitals.runningPods === undefined && vitals.runningPods !== undefined)
    target.signals.pods = undefined;
  target.vitals = Object.assign({}, vitals, { version: vitals.version ?? target.vitals.version });
  for (const name of PAGE_SIGNALS) recordSignal(target, name, time, vitals[name]);
  recordSignal(target, 'pods', time, vitals.runningPods);
  recordSignal(target, 'podsLeft', time, target.podsLeft);
  if (vitals.inflight) recordStreams(target, time, new Map(vitals.inflight));
  if (vitals.mostWatched) {
    const before = target.watched;
    target.watched = new Map(
      vitals.mostWatched
        .slice(0, MAX_WATCHED)
        .map(([resource, watches]) => [resource, record(before?.get(resource), time, watches, 'small')]),
    );
  }
  for (const [name, depth] of vitals.queueDepths ?? []) {
    const queue = target.queues.get(name);
    if (queue ?? (depth > 0 && target.queues.size < MAX_QUEUES))
      target.queues.set(name, record(queue, time, depth, 'small'));
  }
  for (const [name, queue] of target.queues)
    if (queue.value === 0 || queue.time < time) target.queues.delete(name);
}

function recordNative(target: TargetHistory, time: number, vitals: Vitals): void {
  const { usedHeapBytes, committedHeapBytes = 0, residentBytes = 0 } = vitals;
  // A heap may be resident from the start, as under `-XX:+AlwaysPreTouch`.
  const before = target.peakHeapBytes ?? (residentBytes > committedHeapBytes ? committedHeapBytes : 0);
  if (usedHeapBytes !== undefined) target.peakHeapBytes = Math.max(before, usedHeapBytes);
  recordSignal(target, 'nativeBytes', time, nativeBytes(vitals, target.peakHeapBytes));
}

function recordStreams(target: TargetHistory, time: number, inflight: Map<string, number>): void {
  let streams = 0;
  for (const kind of STREAM_KINDS) {
    // The gauge has no series for a kind until its first use, so here missing does mean none.
    const count = inflight.get(kind) ?? 0;
    if (count > 0 || target.signals[kind]) recordSignal(target, kind, time, count, 'small');
    streams += count;
  }
  recordSignal(target, 'streams', time, streams);
}

function recordSummary(target: TargetHistory, time: number, summary: Summary): void {
  const [kubelet, runtime] = ['kubelet', 'runtime'].map((name) =>
    summary.system.find((entry) => entry.name === name),
  );
  recordSignal(target, 'availableBytes', time, summary.availableBytes, 'small');
  // The two pod counts differ a little, so the summary's stands in only when the page has none to give.
  const failures = (path: Path): number =>
    target.paths.get(path)?.recent.filter(({ failure }) => failure).length ?? 0;
  if (
    target.vitals.runningPods === undefined ||
    (failures(PATHS.metrics) > 2 && failures(PATHS.summary) === 0)
  ) {
    recordSignal(target, 'pods', time, summary.podsUnknown ? undefined : summary.pods.length);
  }
  if (kubelet) recordCgroup(target, time, kubelet);
  // Where both share a cgroup, its growth cannot be put down to the runtime.
  if (runtime?.rssBytes && runtime.rssBytes !== kubelet?.rssBytes) {
    noteStart(target.runtimeStarts, time, runtime.startTime);
    recordSignal(target, 'runtimeBytes', time, runtime.rssBytes);
  }
  recordNodeMemory(target, time, summary);
}

function recordNodeMemory(target: TargetHistory, time: number, summary: Summary): void {
  const memory = nodeMemoryOf(summary, target.vitals.residentBytes, target.nodeBytes);
  if (!memory) return;
  target.nodeBytes = memory.totalBytes;
  noteStart((target.nodeStarts ??= { times: [] }), time, summary.node?.startTime);
  for (const name of ['outsideBytes', 'outsideAnonymousBytes', 'idleCacheBytes'] as const)
    recordSignal(target, name, time, memory[name], 'small');
}

/** Takes a process's memory from its cgroup, unless its own page tells it better. */
export function recordCgroup(target: TargetHistory, time: number, cgroup: CgroupMemory): void {
  target.limitBytes = cgroup.limitBytes;
  if (target.vitals.startTime === undefined) noteStart(target.starts, time, cgroup.startTime);
  if (target.signals.residentBytes) delete target.signals.cgroupBytes;
  else recordSignal(target, 'cgroupBytes', time, anonymousBytes(cgroup));
}

function noteStart(starts: Starts, time: number, reported: number | undefined): void {
  if (reported === undefined) return;
  if (starts.reported === undefined || Math.abs(reported - starts.reported) > START_TOLERANCE) {
    // The node's clock may be wrong, but the start lies between our last two polls.
    addStart(starts, Math.min(time, Math.max(reported, starts.lastSeen ?? -Infinity)));
  }
  starts.reported = reported;
  starts.lastSeen = time;
}

function addStart(starts: Starts, time: number): void {
  starts.times = [
    ...starts.times.filter((start) => start < time && start > time - HISTORY_SECONDS),
    time,
  ].slice(-MAX_STARTS);
}
