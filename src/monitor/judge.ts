import { CLEAR, type Cause, type Context, type Verdict } from '../causes/cause.js';
import { causes } from '../causes/index.js';
import { knownBug } from '../causes/known-bugs.js';
import { POD_NAME } from '../promql/containers.js';
import type { ClusterHistory } from '../history/cluster.js';
import { podKey, type PodHistory } from '../history/pods.js';
import type { TargetHistory } from '../history/target.js';
import type { Subject } from '../model/report.js';
import { subjectOf, targetKey } from '../model/target.js';
import { enter, precedence, type Statuses, type OnChange, type SubjectStatus } from './status.js';
import type { TunedCause } from './tuning.js';

/** All that judging needs. */
export interface Tracker {
  cluster: ClusterHistory;
  statuses: Statuses;
  tuned: TunedCause[];
  onChange: OnChange;
}

type Ask = (cause: Cause, options: Record<string, number>, context: Context) => Verdict<unknown> | undefined;

export function containerKey(pod: PodHistory, container: string): string {
  return `container/${podKey(pod)}/${container}`;
}

export function judgeTarget(tracker: Tracker, target: TargetHistory, now: number, newsAt?: number): void {
  const { node, component } = target;
  const version =
    target.vitals.version ??
    (component === 'kubelet' ? tracker.cluster.nodes.get(node)?.kubeletVersion : undefined);
  const tuned = tracker.tuned.filter(({ cause }) => cause.components.includes(component));
  judge(tracker, tuned, targetKey(target), { subject: subjectOf(target) }, now, newsAt, (cause, options, context) => {
    const verdict = cause.judgeProcess?.(target, options, context);
    if (verdict?.state === 'detected')
      verdict.diagnosis.knownBug = knownBug(cause.id, component, version, verdict.diagnosis.culprit);
    return verdict;
  });
}

export function judgePods(tracker: Tracker, pods: Iterable<PodHistory>, now: number, newsAt?: number): void {
  const tuned = tracker.tuned.filter(({ cause }) => 'judgeContainer' in cause);
  for (const pod of pods) {
    const workload = pod.workload?.name ?? guessWorkload(pod.name);
    for (const { name, limitBytes, life, kills } of pod.containers) {
      const container = { pod, name, limitBytes, life, kills };
      const subject = { node: pod.node, namespace: pod.namespace, workload, pod: pod.name, container: name };
      judge(tracker, tuned, containerKey(pod, name), { subject, workloadKind: pod.workload?.kind }, now, newsAt, (cause, options, context) =>
        cause.judgeContainer?.(container, options, context),
      );
    }
  }
}

export function judgeCluster(tracker: Tracker, now: number): void {
  judge(tracker, tracker.tuned, 'cluster', { subject: {} }, now, undefined, (cause) => cause.judgeCluster?.(tracker.cluster));
}

function judge(
  { cluster, statuses, onChange }: Tracker,
  tuned: TunedCause[],
  key: string,
  { subject, workloadKind }: Pick<SubjectStatus, 'subject' | 'workloadKind'>,
  now: number,
  newsAt: number | undefined,
  ask: Ask,
): void {
  let entry = statuses.get(key);
  for (const tuning of tuned) {
    const { cause } = tuning;
    const options = tuning.optionsFor(subject);
    const allowed = options ? precedence(entry, cause, causes) : CLEAR;
    const verdict =
      'state' in allowed
        ? allowed
        : (ask(cause, options ?? {}, {
            now,
            newsAt,
            cluster,
            notBefore: allowed.notBefore,
            open: allowed.open,
          }) ?? CLEAR);
    if (!entry && verdict.state === 'clear') continue;
    if (!entry) statuses.set(key, (entry = { subject, byCause: new Map() }));
    entry.subject = subject;
    entry.workloadKind = workloadKind;
    enter(entry, cause.id, verdict, now, onChange);
  }
  if (entry?.byCause.size === 0) statuses.delete(key);
}

const WHOLE_POD_NAME = new RegExp(`^${POD_NAME}$`);

/** Without pod events, the name is all there is to go by. */
function guessWorkload(pod: string): string {
  return WHOLE_POD_NAME.exec(pod)?.[1] ?? pod;
}
