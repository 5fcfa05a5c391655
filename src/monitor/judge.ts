import { CLEAR, type Cause, type Context, type Verdict } from '../causes/cause.js';
import { causes } from '../causes/index.js';
import { knownBug } from '../causes/known-bugs.js';
import { POD_NAME } from '../promql/promql.js';
import type { ClusterHistory } from '../history/cluster.js';
import { podKey, type PodHistory } from '../history/pods.js';
import type { TargetHistory } from '../history/target.js';
import type { Subject } from '../model/report.js';
import { subjectOf, targetKey } from '../model/target.js';
import { enter, precedence, type Casebook, type OnChange } from './casebook.js';
import type { TunedCause } from './tuning.js';

/** All that judging needs. */
export interface Court {
  cluster: ClusterHistory;
  casebook: Casebook;
  tuned: TunedCause[];
  onChange: OnChange;
}

type Ask = (cause: Cause, options: Record<string, number>, context: Context) => Verdict | undefined;

export function containerKey(pod: PodHistory, container: string): string {
  return `container/${podKey(pod)}/${container}`;
}

export function judgeTarget(court: Court, target: TargetHistory, now: number, newsAt?: number): void {
  const { node, component } = target;
  const version =
    target.vitals.version ??
    (component === 'kubelet' ? court.cluster.nodes.get(node)?.kubeletVersion : undefined);
  const tuned = court.tuned.filter(({ cause }) => cause.components.includes(component));
  judge(court, tuned, targetKey(target), subjectOf(target), now, newsAt, (cause, options, context) => {
    const verdict = cause.judgeProcess?.(target, options, context);
    if (verdict?.state === 'detected')
      verdict.diagnosis.knownBug = knownBug(cause.id, component, version, verdict.diagnosis.culprit);
    return verdict;
  });
}

export function judgePods(court: Court, pods: Iterable<PodHistory>, now: number, newsAt?: number): void {
  const tuned = court.tuned.filter(({ cause }) => 'judgeContainer' in cause);
  for (const pod of pods) {
    const workload = pod.workload?.name ?? guessWorkload(pod.name);
    for (const { name, limitBytes, life, kills } of pod.containers) {
      const container = { pod, name, limitBytes, life, kills };
      const subject = { node: pod.node, namespace: pod.namespace, workload, pod: pod.name, container: name };
      judge(court, tuned, containerKey(pod, name), subject, now, newsAt, (cause, options, context) =>
        cause.judgeContainer?.(container, options, context),
      );
    }
  }
}

export function judgeCluster(court: Court, now: number): void {
  judge(court, court.tuned, 'cluster', {}, now, undefined, (cause) => cause.judgeCluster?.(court.cluster));
}

function judge(
  { cluster, casebook, onChange }: Court,
  tuned: TunedCause[],
  key: string,
  subject: Subject,
  now: number,
  newsAt: number | undefined,
  ask: Ask,
): void {
  let file = casebook.get(key);
  for (const tuning of tuned) {
    const { cause } = tuning;
    const options = tuning.optionsFor(subject);
    const standing = options ? precedence(file, cause, causes) : CLEAR;
    const verdict =
      'state' in standing
        ? standing
        : (ask(cause, options ?? {}, {
            now,
            newsAt,
            cluster,
            notBefore: standing.notBefore,
            open: standing.open,
          }) ?? CLEAR);
    if (!file && verdict.state === 'clear') continue;
    if (!file) casebook.set(key, (file = { subject, standings: new Map() }));
    file.subject = subject;
    enter(file, cause.id, verdict, now, onChange);
  }
  if (file?.standings.size === 0) casebook.delete(key);
}

const WHOLE_POD_NAME = new RegExp(`^${POD_NAME}$`);

/** Without pod events, the name is all there is to go by. */
function guessWorkload(pod: string): string {
  return WHOLE_POD_NAME.exec(pod)?.[1] ?? pod;
}
