import {
  CLEAR,
  type Cause,
  type Context,
  type Counted,
  type FollowUp,
  type Verdict,
} from '../causes/cause.js';
import { suspectedChurn } from '../causes/churn-leak.js';
import { causes } from '../causes/index.js';
import { knownBug } from '../causes/known-bugs.js';
import { traitsOf } from '../causes/evidence/runtimes.js';
import { kubeletOf, type ClusterHistory } from '../history/cluster.js';
import type { ContainerHistory } from '../history/container.js';
import { heldByOthers, podKey, type PodHistory } from '../history/pods.js';
import type { Shortage } from '../history/shortages.js';
import type { TargetHistory } from '../history/target.js';
import { workloadKey } from '../history/workloads.js';
import { staticPodComponent } from '../model/kinds.js';
import type { KnownBug, Subject } from '../model/report.js';
import { containerBehind, subjectOf, targetKey } from '../model/target.js';
import { guessWorkload } from '../model/workload-names.js';
import { ignoredBy } from './ignoring.js';
import { addVictim, ONE_WAVE } from './shortages.js';
import { enter, precedence, type Statuses, type OnChange, type SubjectStatus } from './status.js';
import type { TunedCause } from './tuning.js';
import { inherit, noteLeak, retireLives, type Leaking } from './workloads.js';

/** All that judging needs. */
export interface Tracker {
  cluster: ClusterHistory;
  statuses: Statuses;
  tuned: TunedCause[];
  /** Those of them that judge containers. */
  forContainers: TunedCause[];
  leaking: Leaking;
  soak: boolean;
  onChange: OnChange;
}

type Ask = (cause: Cause, options: Record<string, number>, context: Context) => Verdict<unknown> | undefined;

export function containerKey(pod: PodHistory, container: string): string {
  return `container/${podKey(pod)}/${container}`;
}

export function containerSubject(pod: PodHistory, container: string): Subject {
  // A fragment or a kernel's log tells of a container, but not of its place in the cluster.
  if (pod.namespace === '') return { node: pod.node, pod: pod.name, container };
  const workload = pod.workload?.name ?? guessWorkload(pod.name);
  return { node: pod.node, namespace: pod.namespace, workload, pod: pod.name, container };
}

export function judgeTarget(tracker: Tracker, target: TargetHistory, now: number, newsAt?: number): void {
  const { cluster } = tracker;
  const { node, component } = target;
  const version =
    target.vitals.version ?? (component === 'kubelet' ? cluster.nodes.get(node)?.kubeletVersion : undefined);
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
        const options = tuning.ignoredBy(subject, now) ? undefined : tuning.optionsFor(subject);
        const open = tracker.statuses.get(key)?.byCause.get(tuning.cause.id)?.open?.followUp;
        if (isOpen && !open) return [];
        return (options && tuning.cause.counts?.(target, options, { cluster, open })) ?? [];
      });
  judge(
    tracker,
    tuned,
    key,
    { subject, workloadKind: pod?.workload?.kind },
    now,
    newsAt,
    (cause, options, context) => {
      context.counted = () => countedBefore(cause, context.open !== undefined && !context.soak);
      const verdict = cause.judgeProcess?.(target, options, context);
      if (verdict?.state === 'detected') {
        const { diagnosis, followUp } = verdict;
        diagnosis.traits = traitsOf(target);
        diagnosis.knownBug = knownBug(cause.id, component, version, diagnosis.culprit);
        diagnosis.deletedPodsPerSecond = suspectedChurn(cause.id, target, followUp.growth, context);
      }
      return verdict;
    },
  );
}

export function judgePods(tracker: Tracker, pods: Iterable<PodHistory>, now: number, newsAt?: number): void {
  for (const pod of pods) {
    for (const container of pod.containers) {
      const [key, subject] = [containerKey(pod, container.name), containerSubject(pod, container.name)];
      judgeContainer(tracker, { key, subject, pod, container }, now, newsAt);
      if (container.kills) judgeVictim(tracker, pod, container, now);
    }
  }
}

export function judgeContainer(
  tracker: Tracker,
  {
    key,
    subject,
    pod,
    container,
  }: { key: string; subject: Subject; pod: PodHistory; container: ContainerHistory },
  now: number,
  newsAt?: number,
): void {
  const { cluster, statuses, leaking } = tracker;
  if (container.previous ?? container.kills) retireLives(cluster.workloads, pod, container, subject);
  const replicas = leaking.size > 0 ? leaking.get(workloadKey(subject)) : undefined;
  if (replicas) inherit(statuses, key, subject, container);
  const workload = cluster.workloads.size > 0 ? cluster.workloads.get(workloadKey(subject)) : undefined;
  const { name, life, kills, setup } = container;
  const limitBytes =
    container.limitBytes && container.limitBytes - (setup?.sharesLimit ? heldByOthers(pod, container) : 0);
  const judged = { pod, name, limitBytes, life, kills, setup, workload };
  const about = { subject, workloadKind: pod.namespace === '' ? undefined : pod.workload?.kind };
  judge(tracker, tracker.forContainers, key, about, now, newsAt, (cause, options, context) => {
    context.replicas = replicas;
    const verdict = cause.judgeContainer?.(judged, options, context);
    if (verdict?.state === 'detected')
      verdict.diagnosis.knownBug ??= staticPodBug(cause.id, pod, container, cluster);
    if (cause.outlivesPod && verdict?.state === 'detected' && !context.open)
      noteLeak(leaking, subject, verdict.followUp);
    return verdict;
  });
}

function judgeVictim(tracker: Tracker, pod: PodHistory, container: ContainerHistory, now: number): void {
  for (const kill of container.kills ?? []) {
    if (!kill.byNode || kill.counted) continue;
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
  { cluster, statuses, soak, onChange }: Tracker,
  tuned: TunedCause[],
  key: string,
  { subject, workloadKind }: Pick<SubjectStatus, 'subject' | 'workloadKind'>,
  now: number,
  newsAt: number | undefined,
  ask: Ask,
): void {
  let entry = statuses.get(key);
  const isIgnored = (cause: string): boolean => ignoredBy(tuned, { cause, subject }, now) !== undefined;
  for (const tuning of tuned) {
    const { cause } = tuning;
    const options = tuning.optionsFor(subject);
    const allowed = options ? precedence(entry, cause, causes, isIgnored) : CLEAR;
    const known = entry;
    const others = known ? () => othersOpen(known, cause.id) : NONE;
    const verdict =
      'state' in allowed
        ? allowed
        : (ask(cause, options ?? {}, {
            now,
            newsAt,
            cluster,
            soak,
            run: soak ? 'soak' : 'ongoing',
            notBefore: allowed.notBefore,
            open: allowed.open,
            counted: NONE,
            others,
            replicas: undefined,
          }) ?? CLEAR);
    if (!entry && verdict.state === 'clear') continue;
    if (!entry) statuses.set(key, (entry = { subject, byCause: new Map() }));
    entry.subject = subject;
    entry.workloadKind = workloadKind;
    enter(entry, cause.id, verdict, now, onChange);
  }
  if (entry?.byCause.size === 0) statuses.delete(key);
}
