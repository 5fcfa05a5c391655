import { causes } from '../causes/index.js';
import { byUrgency } from '../causes/urgency.js';
import type { State } from '../history/checkpoint/state.js';
import { addPodEvent, addSample, createHistory, targetFor, type ClusterHistory } from '../history/cluster.js';
import { addProfile, filesOf } from '../profiles/captures.js';
import type { TargetHistory } from '../history/target.js';
import type { WantedProfile } from '../model/profile.js';
import type { Finding, Growing, Subject } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import type { Observation } from '../model/snapshot.js';
import { idOf, subjectOf, targetKey } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import type { MonitorView } from '../model/view.js';
import { POLICIES } from '../trend/policies.js';
import { adopt, type Adopted } from './adopt.js';
import { assembleReport, type Verdicts, withOwner } from './assemble.js';
import { listJudged } from './coverage.js';
import { forgetGonePods, forgetNode, forgetSources, forgetTarget, isAbandonedStaticPod } from './forget.js';
import { listGrowing, targetGrowth } from './growing.js';
import { judgePods, markHandled } from './judge-pods.js';
import { joinStoredProfiles, judgeTarget } from './judge-process.js';
import { judgeBreakdowns, judgeCluster, type Tracker } from './judge.js';
import { viewProfiles, wantedProfiles } from './profiles.js';
import { Owners } from './owners.js';
import { endedLately, keepEnded, listStatuses, type SubjectStatus } from './status.js';
import { ingestPoint } from './series.js';
import { judgeShortage } from './shortages.js';
import { ignoredBy, tuneCauses, tuningOf, type TunedCause } from './tuning.js';
import { viewChart, viewTarget } from './views.js';
import { viewReplicas, viewWorkloads } from './workload-view.js';
import { sweepWorkloads } from './workloads.js';

/** A wait becomes a hang between polls, so targets that keep us waiting are judged this often. */
const TICK_SECONDS = 5;
const MAX_TICKED_GAP = 3 * MINUTE;
const SWEEP_SECONDS = MINUTE;
/** Once polls come in again, a target that is still polled shows up within this time. */
const CONFIRM_SECONDS = 10 * MINUTE;

type Tuning = Pick<Settings, 'causes' | 'metrics'> & Partial<Pick<Settings, 'alerting' | 'ownerLabels'>>;

export interface MonitorOptions extends Tuning, Pick<Tracker, 'today'> {
  /** Kills before this raise nothing. By default, the time of the first snapshot. */
  killsSince?: number;
  /** Keeps findings that have ended in the report, for a run of bounded length. */
  keepEnded?: boolean;
  /** By default `ongoing`. */
  run?: keyof typeof POLICIES;
  /** False for the shards that leave cluster-wide causes to the first. */
  clusterWide?: boolean;
  /** Called when a finding opens, and again, with `until` set, when it ends. */
  onChange?: (finding: Finding) => void;
  /** Carries on from a checkpoint. */
  state?: MonitorState;
}

export type MonitorState = State<SubjectStatus>;

export interface Monitor extends MonitorView {
  /** Snapshots come in time order. */
  ingest(snapshot: Observation): void;
  /** Lets time pass without news. */
  advance(now: number): void;
  retune(settings: Tuning): void;
  /** The input starts afresh, as after a restart. Targets that it no longer mentions are dropped in a while. */
  restartInput(): void;
  /** A cause's options as the config tunes them for a subject, or nothing if it is off. */
  optionsOf(cause: string, subject: Subject): Record<string, number> | undefined;
  /** The targets that are worth profiling now, the most urgent first. */
  wantedProfiles(): WantedProfile[];
  /** Puts a history from before its own under it, in steps between which other work may be done. */
  adopt(older: ClusterHistory): Generator<undefined, Adopted, undefined>;
  /** What the causes have said, for a report on several monitors. `clusterWide` also asks what they miss of the cluster. */
  verdicts(clusterWide: boolean): Verdicts;
  readonly state: MonitorState;
}

function tuned(settings: Tuning, owners: Owners): Pick<Tracker, 'tuned' | 'forContainers'> {
  const all = tuneCauses(settings.causes, owners);
  const judging = (shows: string): TunedCause[] => all.filter(({ cause }) => cause.judgesSeries === shows);
  const pod = all.filter(
    ({ cause }) => 'judgeContainer' in cause && (cause.judgesSeries ?? 'container') === 'container',
  );
  return {
    tuned: all,
    forContainers: { pod, container: judging('container'), node: judging('node'), other: judging('other') },
  };
}

export function createMonitor(options: MonitorOptions): Monitor {
  const state: MonitorState = options.state ?? {
    cluster: createHistory(options.killsSince),
    statuses: new Map(),
    shortages: new Map(),
  };
  const { cluster, statuses, shortages } = state;
  const ended = (state.ended ??= []);
  const waiting = new Set<TargetHistory>();
  const unconfirmed = { keys: new Set<string>(), since: undefined as number | undefined };
  const owners = new Owners(options.ownerLabels ?? [], cluster.owners);
  const ownerOf = owners.of.bind(owners);
  const { run = 'ongoing', today } = options;
  const policy = POLICIES[run];
  const isShown = (finding: Finding): boolean => !ignoredBy(tracker.tuned, finding, today ?? now);
  const tracker: Tracker = {
    cluster,
    statuses,
    shortages,
    ...tuned(options, owners),
    leaking: new Map(),
    handled: new WeakSet(),
    policy,
    today,
    onChange(finding, mistaken) {
      // A soak test is judged whole and saved files together, so only their last verdict on growth counts.
      const isDraft = policy.timeless || (policy.steadyLoad && (finding.memory ?? finding.room));
      if (finding.until !== undefined && !mistaken && !isDraft) {
        if (options.keepEnded) ended.push(withOwner(finding, ownerOf));
        else keepEnded(ended, withOwner(finding, ownerOf));
      }
      if (isShown(finding)) options.onChange?.(finding);
    },
  };
  markHandled(tracker, cluster.pods);
  joinStoredProfiles(tracker);
  let { metrics, alerting } = options;
  let growing = { at: NaN, list: [] as Growing[] };
  let [now, lastTick, lastSweep] = [-Infinity, -Infinity, -Infinity];

  function judgeAndTrack(target: TargetHistory, time: number, sampleTime?: number): void {
    judgeTarget(tracker, target, time, sampleTime);
    const waits = [...target.paths.values()].some(({ wait }) => wait && time - wait.timedOutAt < 10 * MINUTE);
    if (waits) waiting.add(target);
    else waiting.delete(target);
  }

  function advance(time: number): void {
    const last = Math.min(time, lastTick + MAX_TICKED_GAP);
    for (; lastTick + TICK_SECONDS < last; lastTick += TICK_SECONDS) {
      for (const target of waiting) {
        if (cluster.targets.get(targetKey(target)) === target)
          judgeAndTrack(target, Math.max(now, lastTick + TICK_SECONDS));
        else waiting.delete(target);
      }
    }
    now = Math.max(now, time);
    if (lastTick < now - TICK_SECONDS) lastTick = now;
    if (now - lastSweep >= SWEEP_SECONDS) sweep();
  }

  /** Judges what has had no news to prompt it: silent targets, and kills as they age. */
  function sweep(): void {
    lastSweep = now;
    const overdue = now - (unconfirmed.since ?? now) > CONFIRM_SECONDS;
    for (const [key, target] of cluster.targets) {
      if ((overdue && unconfirmed.keys.delete(key)) || isAbandonedStaticPod(cluster, target)) {
        forgetTarget(tracker, target, now);
        continue;
      }
      const heard = [...target.paths.values()].some(
        ({ recent }) => now - (recent.at(-1)?.time ?? 0) < 2 * SWEEP_SECONDS,
      );
      if (!heard) judgeTarget(tracker, target, now);
    }
    judgePods(tracker, forgetGonePods(tracker, now), now);
    owners.sweep(now, () => [...listStatuses(statuses).findings, ...ended].map(({ subject }) => subject));
    for (const shortage of shortages.values()) judgeShortage(tracker, shortage, now);
    tracker.leaking = sweepWorkloads(statuses, now, tracker.onChange);
  }

  function ingest(snapshot: Observation): void {
    cluster.killsSince ??= snapshot.time;
    advance(snapshot.time);
    switch (snapshot.kind) {
      case 'sample':
      case 'poll': {
        const { targets, pods } = addSample(cluster, snapshot);
        unconfirmed.since ??= now;
        for (const target of targets) {
          if (unconfirmed.keys.size > 0) unconfirmed.keys.delete(targetKey(target));
          judgeAndTrack(target, now, snapshot.time);
        }
        judgePods(tracker, pods, now, snapshot.time);
        break;
      }
      case 'series':
        ingestPoint(tracker, snapshot);
        break;
      case 'breakdowns':
        judgeBreakdowns(tracker, snapshot);
        break;
      case 'pod': {
        owners.hear(snapshot);
        const pod = addPodEvent(cluster, snapshot);
        if (pod)
          judgePods(tracker, snapshot.type === 'DELETED' ? forgetGonePods(tracker, now, [pod]) : [pod], now);
        break;
      }
      case 'node':
        if (snapshot.type === 'DELETED') forgetNode(tracker, snapshot.node.name, now);
        else cluster.nodes.set(snapshot.node.name, snapshot.node);
        break;
      case 'profile': {
        addProfile(cluster, snapshot);
        // A saved profile may be all that is known of its process.
        const target = snapshot.reason
          ? cluster.targets.get(targetKey(snapshot))
          : targetFor(cluster, snapshot);
        if (target) judgeTarget(tracker, target, now);
        break;
      }
      case 'namespace':
        owners.hear(snapshot);
        break;
      case 'target-gone':
        forgetTarget(tracker, snapshot, now);
        break;
      case 'source':
        cluster.sources.set(snapshot.source, { problem: snapshot.problem });
    }
  }

  function verdicts(clusterWide: boolean): Verdicts {
    const time = Number.isFinite(now) ? now : 0;
    if (clusterWide && !policy.timeless) judgeCluster(tracker, time);
    const { findings, unknown } = listStatuses(statuses);
    return {
      time,
      open: findings,
      ended: options.keepEnded ? ended : [],
      unknown,
      growing() {
        if (!(time - growing.at < SWEEP_SECONDS) || options.keepEnded)
          growing = { at: time, list: listGrowing(cluster, statuses, time, policy) };
        return growing.list;
      },
      judged: () => listJudged(tracker, time),
      tuned: tracker.tuned,
      today: today ?? time,
      ownerOf,
    };
  }

  return {
    state,
    verdicts,
    ingest,
    advance,
    adopt: (older) => adopt(tracker, older, () => now),
    restartInput() {
      forgetSources(cluster);
      // A checkpoint may come from a release with other causes.
      for (const { byCause } of statuses.values())
        for (const id of byCause.keys()) if (!causes.some((cause) => cause.id === id)) byCause.delete(id);
      unconfirmed.keys = new Set(cluster.targets.keys());
      unconfirmed.since = undefined;
    },
    retune(settings) {
      owners.keys = settings.ownerLabels ?? [];
      Object.assign(tracker, tuned(settings, owners));
      ({ metrics, alerting } = settings);
    },
    report: () => assembleReport([verdicts(options.clusterWide !== false)], alerting?.alerts),
    ended: () => endedLately(options.keepEnded ? [...ended] : ended, now).filter(isShown),
    optionsOf: (cause, subject) => tuningOf(tracker.tuned, cause)?.optionsFor(subject),
    wantedProfiles: () =>
      wantedProfiles(
        cluster,
        byUrgency(listStatuses(statuses).findings.filter(isShown), now, alerting?.alerts),
        now,
      ),
    profiles: (id, since) => viewProfiles(cluster, id, since),
    profileFiles: () => [...cluster.profiles.values()].flatMap(filesOf),
    targetIds: () => [...cluster.targets.values()].map(idOf),
    target(id) {
      const target = cluster.targets.get(targetKey(id));
      return target && viewTarget(cluster, target, metrics, now);
    },
    growth(id, of) {
      const target = cluster.targets.get(targetKey(id));
      return target && targetGrowth(target, now, of);
    },
    causesOf: (id) =>
      tracker.tuned
        .filter((each) => each.cause.components.includes(id.component) && each.optionsFor(subjectOf(id)))
        .map(({ cause }) => cause.id),
    workloads: (only) => viewWorkloads(tracker, now, only),
    replicas: (containers) => viewReplicas(cluster, containers, now),
    nodes: () => [...cluster.nodes.values()],
    sources: () => [...cluster.sources].map(([source, { problem }]) => ({ source, up: !problem })),
    chart: (subject, signal, seconds = Infinity) => viewChart(cluster, subject, signal, now - seconds),
  };
}
