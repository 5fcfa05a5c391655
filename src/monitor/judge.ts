import {
  CLEAR,
  detected,
  type Cause,
  type Context,
  type Counted,
  type FollowUp,
  type Verdict,
} from '../causes/cause.js';
import { judgeByProfiles } from '../causes/by-profiles.js';
import { suspectedChurn } from '../causes/churn-leak.js';
import { causes } from '../causes/index.js';
import { knownBug } from '../causes/known-bugs.js';
import { nodeRanOut } from '../causes/evidence/kills.js';
import { withNewImage } from '../causes/evidence/new-image.js';
import { traitsOf } from '../causes/evidence/runtimes.js';
import { tooLittleOf } from '../causes/evidence/visibility.js';
import { judgeTwoPages } from '../causes/two-pages.js';
import { kubeletOf, type ClusterHistory } from '../history/cluster.js';
import type { ContainerHistory } from '../history/container.js';
import { containerSubject, heldByOthers, podKey, type PodHistory } from '../history/pods.js';
import type { Shortage } from '../history/shortages.js';
import type { TargetHistory } from '../history/target.js';
import { workloadKey } from '../history/workloads.js';
import { staticPodComponent } from '../model/kinds.js';
import type { KnownBug } from '../model/report.js';
import { isBesideKubelet } from '../model/signals.js';
import type { SavedBreakdowns, SeriesId } from '../model/snapshot.js';
import { containerBehind, PATHS, subjectOf, targetKey } from '../model/target.js';
import type { RunKind } from '../trend/policies.js';
import { addVictim, ONE_WAVE } from './shortages.js';
import { enter, precedence, type Statuses, type OnChange, type SubjectStatus } from './status.js';
import { ignoredBy, type TunedCause } from './tuning.js';
import { inherit, noteLeak, archiveRuns, type Leaking } from './workloads.js';

/** All that judging needs. */
export interface Tracker {
  cluster: ClusterHistory;
  statuses: Statuses;
  tuned: TunedCause[];
  /** Those of them that judge containers, and each kind of time series. */
  forContainers: Record<'pod' | SeriesId['shows'], TunedCause[]>;
  leaking: Leaking;
  run: RunKind;
  /** The moment by which an ignore expires, if it is not the time of the data. */
  today?: number;
  /** The names that stand for nodes that are not known. */
  fileNames?: Set<string>;
  onChange: OnChange;
}

type Ask = (cause: Cause, options: Record<string, number>, context: Context) => Verdict<unknown> | undefined;

export function containerKey(pod: PodHistory, container: string): string {
  return `container/${podKey(pod)}/${container}`;
}

export function judgeTarget(tracker: Tracker, target: TargetHistory, now: number, sampleTime?: number): void {
  const { cluster } = tracker;
  const { component } = target;
  const tuned = tracker.tuned.filter(({ cause }) => cause.components.includes(component));
  const behind = containerBehind(target);
  const pod = behind && cluster.pods.get(podKey({ namespace: behind.namespace, name: behind.pod }));
  const key = targetKey(target);
  const subject = behind
    ? { ...behind, ...(pod && containerSubject(pod, behind.container)), ...subjectOf(target) }
    : subjectOf(target);
  if (pod) target.limitBytes = pod.containers.find(({ name }) => name === behind.container)?.limitBytes;
  // A finding that is open gives way only to another finding, not to a mere rise in what that cause counts.
  const countedBefore = (later: Cause, isOpen: boolean): Counted[] =>
    tuned
      .slice(
        0,
        tuned.findIndex(({ cause }) => cause === later),
      )
      .flatMap((tuning) => {
        const options = tuning.ignoredBy(subject, tracker.today ?? now)
          ? undefined
          : tuning.optionsFor(subject);
        const open = tracker.statuses.get(key)?.byCause.get(tuning.cause.id)?.open?.followUp;
        if (isOpen && !open) return [];
        return (options && tuning.cause.counts?.(target, options, { cluster, open })) ?? [];
      });
  const about = { subject, workloadKind: pod?.workload?.kind };
  judge(tracker, tuned, key, about, now, sampleTime, (cause, options, context) => {
    context.counted = () => countedBefore(cause, context.open !== undefined && context.run === 'ongoing');
    const verdict =
      (context.run === 'two-moments' ? judgeTwoPages(cause, target, options, context) : undefined) ??
      cause.judgeProcess?.(target, options, context) ??
      CLEAR;
    // A closer look that shows nothing leaves the container's verdict as it was.
    if (behind && verdict.state === 'unknown' && !context.open) return CLEAR;
    // Nothing is missing from the page of a process that is read from the system, and has none.
    const hasNoPage = target.vitals.residentBytes && target.pages.get(PATHS.metrics)?.total.value === 0;
    if (hasNoPage && verdict.state === 'unknown' && verdict.reason === 'no-signal') return CLEAR;
    if (verdict.state === 'detected') {
      const { diagnosis, followUp } = verdict;
      diagnosis.traits = traitsOf(target);
      diagnosis.knownBug = knownBug(cause.id, component, versionOf(cluster, target), diagnosis.culprit);
      diagnosis.deletedPodsPerSecond = suspectedChurn(cause.id, target, followUp.growth, context);
      if (isBesideKubelet(diagnosis.signal)) return verdict;
    }
    return cluster.profiles.size > 0 ? withProfiles(tracker, target, cause, verdict) : verdict;
  });
}

function versionOf(
  { nodes }: ClusterHistory,
  { vitals, node, component }: TargetHistory,
): string | undefined {
  return vitals.version ?? (component === 'kubelet' ? nodes.get(node)?.kubeletVersion : undefined);
}

function withProfiles(
  { cluster, statuses, tuned }: Tracker,
  target: TargetHistory,
  cause: Cause,
  verdict: Verdict<unknown>,
): Verdict<unknown> {
  const profiles = cluster.profiles.get(targetKey(target));
  if (!profiles) return verdict;
  const open = [...(statuses.get(targetKey(target))?.byCause.values() ?? [])].flatMap((status) =>
    status.open && !status.open.followUp.fromProfiles ? status.open.finding : [],
  );
  return judgeByProfiles(cause, verdict, {
    target,
    profiles,
    version: versionOf(cluster, target),
    found: open.map((finding) => finding.cause),
    since: Math.min(...open.map(({ since }) => since)),
    optionsOf: (id) => tuned.find((each) => each.cause.id === id)?.optionsFor(subjectOf(target)),
  });
}

/** A checkpoint of format 2 holds findings apart from what their profiles say. */
export function joinStoredProfiles(tracker: Tracker): void {
  for (const key of tracker.cluster.profiles.keys()) {
    const target = tracker.cluster.targets.get(key);
    for (const cause of causes) {
      const open = tracker.statuses.get(key)?.byCause.get(cause.id)?.open;
      if (!target || !open || open.finding.profiled || isBesideKubelet(open.finding.signal)) continue;
      const verdict = withProfiles(tracker, target, cause, detected(open.finding));
      if (verdict.state === 'detected')
        Object.assign(open.finding, verdict.diagnosis, { cause: verdict.cause });
    }
  }
}

export function judgePods(
  tracker: Tracker,
  pods: Iterable<PodHistory>,
  now: number,
  sampleTime?: number,
): void {
  for (const pod of pods) {
    for (const container of pod.containers) {
      judgeContainer(tracker, pod, container, now, sampleTime);
      if (container.kills) judgeVictim(tracker, pod, container, now);
    }
  }
}

export function judgeContainer(
  tracker: Tracker,
  pod: PodHistory,
  container: ContainerHistory,
  now: number,
  sampleTime?: number,
): void {
  const [key, subject] = [containerKey(pod, container.name), containerSubject(pod, container.name)];
  const { cluster, statuses, leaking } = tracker;
  if (container.previous ?? container.kills) archiveRuns(cluster.workloads, pod, container, subject);
  const replicas = leaking.size > 0 ? leaking.get(workloadKey(subject)) : undefined;
  if (replicas) inherit(statuses, key, subject, container);
  const workload = cluster.workloads.size > 0 ? cluster.workloads.get(workloadKey(subject)) : undefined;
  const { name, life, kills, setup } = container;
  const limitBytes =
    container.limitBytes && container.limitBytes - (setup?.sharesLimit ? heldByOthers(pod, container) : 0);
  const judged = { pod, name, limitBytes, life, kills, setup, workload };
  const about = { subject, workloadKind: pod.namespace === '' ? undefined : pod.workload?.kind };
  judge(
    tracker,
    tracker.forContainers[pod.series?.shows ?? 'pod'],
    key,
    about,
    now,
    sampleTime,
    (cause, options, context) => {
      context.replicas = replicas;
      let verdict = cause.judgeContainer?.(judged, options, context);
      if (verdict && cause.outlivesPod) verdict = withNewImage(verdict, judged, context);
      if (verdict?.state === 'detected')
        verdict.diagnosis.knownBug ??= staticPodBug(cause.id, pod, container, cluster);
      if (cause.outlivesPod && verdict?.state === 'detected' && !context.open)
        noteLeak(leaking, subject, verdict.followUp);
      // A cluster's containers are too many to list as unknown, so their node stands for them. A series has none.
      return (
        (pod.series && verdict?.state === 'clear' && tooLittleOf(life?.memory, options, context)) || verdict
      );
    },
  );
}

function judgeVictim(tracker: Tracker, pod: PodHistory, container: ContainerHistory, now: number): void {
  for (const kill of container.kills ?? []) {
    if (kill.counted || !nodeRanOut(kill)) continue;
    kill.counted = true;
    const leaks =
      tracker.statuses.get(containerKey(pod, container.name))?.byCause.get('container-leak')?.open !==
      undefined;
    judgeShortage(tracker, addVictim(tracker.cluster, pod, container, kill, leaks, now), now);
  }
}

/** A shortage is forgotten with its finding. */
export function judgeShortage(tracker: Tracker, shortage: Shortage, now: number): void {
  const { node } = shortage;
  const key = `node/${node ?? ''}`;
  const tuned = tracker.tuned.filter(({ cause }) => 'judgeNode' in cause);
  const subject = node === undefined ? {} : subjectOf({ node, component: 'kubelet' });
  judge(tracker, tuned, key, { subject }, now, undefined, (cause, options, context) =>
    cause.judgeNode?.(shortage, options, context),
  );
  const isOpen = [...(tracker.statuses.get(key)?.byCause.values() ?? [])].some(({ open }) => open);
  if (isOpen || now - (shortage.victims.at(-1)?.noticedAt ?? -Infinity) < ONE_WAVE) return;
  tracker.cluster.shortages.delete(node ?? '');
  tracker.statuses.delete(key);
}

/** A static pod's image is tagged with its version, which as a rule is also its kubelet's. */
function staticPodBug(
  cause: string,
  pod: PodHistory,
  { name, image }: ContainerHistory,
  cluster: ClusterHistory,
): KnownBug | undefined {
  const component = staticPodComponent(pod.namespace, name);
  if (!component) return undefined;
  const version =
    /:(v\d[^@]*)/.exec(image ?? '')?.[1] ??
    kubeletOf(cluster, pod.node)?.vitals.version ??
    cluster.nodes.get(pod.node ?? '')?.kubeletVersion;
  return knownBug(cause, component, version);
}

export function judgeBreakdowns(tracker: Tracker, saved: SavedBreakdowns): void {
  const { of, subject, time } = saved;
  judge(tracker, tracker.tuned, `${of}/${subject.series ?? ''}`, { subject }, time, undefined, (cause) =>
    cause.judgeBreakdowns?.(saved),
  );
}

export function judgeCluster(tracker: Tracker, now: number): void {
  judge(tracker, tracker.tuned, 'cluster', { subject: {} }, now, undefined, (cause) =>
    cause.judgeCluster?.(tracker.cluster),
  );
}

const NONE = (): never[] => [];

function othersOpen({ byCause }: SubjectStatus, own: string): (FollowUp & { cause: string })[] {
  return [...byCause].flatMap(([cause, { open }]) =>
    open && cause !== own ? { ...open.followUp, cause } : [],
  );
}

function judge(
  { cluster, statuses, run, today, fileNames, onChange }: Tracker,
  tuned: TunedCause[],
  key: string,
  { subject, workloadKind }: Pick<SubjectStatus, 'subject' | 'workloadKind'>,
  now: number,
  sampleTime: number | undefined,
  ask: Ask,
): void {
  let entry = statuses.get(key);
  const isIgnored = (cause: string): boolean =>
    ignoredBy(tuned, { cause, subject }, today ?? now) !== undefined;
  for (const tuning of tuned) {
    const { cause } = tuning;
    const options = tuning.optionsFor(subject);
    const allowed = options ? precedence(entry, cause, causes, isIgnored) : CLEAR;
    const known = entry;
    const others = known ? () => othersOpen(known, cause.id) : NONE;
    const given =
      'state' in allowed
        ? allowed
        : (ask(cause, options ?? {}, {
            now,
            sampleTime,
            cluster,
            run,
            notBefore: allowed.notBefore,
            open: allowed.open,
            counted: NONE,
            others,
            replicas: undefined,
          }) ?? CLEAR);
    // Whoever saved one kind of file is not asking about the others.
    const verdict = run === 'two-moments' && given.state === 'unknown' && given.neverRead ? CLEAR : given;
    if (!entry && verdict.state === 'clear') continue;
    if (!entry) statuses.set(key, (entry = { subject, byCause: new Map() }));
    entry.subject = subject;
    entry.workloadKind = workloadKind;
    if (fileNames?.has(subject.node ?? '')) entry.nodeUnknown = true;
    // A soak test is judged whole, so a doubt about all of it withdraws a finding on its first part.
    if (run === 'soak' && verdict.state === 'unknown' && verdict.reason === 'ambiguous')
      enter(entry, cause.id, CLEAR, now, onChange);
    enter(entry, cause.id, verdict, now, onChange);
  }
  if (entry?.byCause.size === 0) statuses.delete(key);
}
