// Where a workload and each of its replicas stand, for the table and for the workload's own page.
import { staticPodComponent } from '../../model/kinds.js';
import type { Finding, Subject } from '../../model/report.js';
import { DAY } from '../../model/units.js';
import type { ReplicaView, WorkloadView } from '../../model/view.js';
import { concernedBy } from '../../report/finding.js';
import type { State } from '../../report/state.js';
import { GROWING } from './growth.js';

/** From this share of its limit, a replica is pointed out. */
const NEAR_LIMIT = 0.9;

/** What is said when no finding is shown, the most pressing first. */
export const STATES = {
  ignored: { tone: 'unknown', text: 'Ignored' },
  unjudged: { tone: 'unknown', text: 'Not judged' },
  partly: { tone: 'unknown', text: 'Partly judged' },
  early: { tone: 'unknown', text: 'Too soon to say' },
  growing: GROWING,
  clear: { tone: 'good', text: 'No leak found' },
} satisfies Record<string, State>;

export type Standing = keyof typeof STATES;

/** What keeps a replica from a verdict, other than its age. It is quick to tell, unlike the rest. */
export function obstacleOf({ mayBeHidden, unjudged }: ReplicaView): 'ignored' | 'unjudged' | undefined {
  if (mayBeHidden) return 'ignored';
  return unjudged && unjudged.reason !== 'warming-up' && unjudged.reason !== 'few-samples'
    ? 'unjudged'
    : undefined;
}

export function standingOf(replica: ReplicaView): Standing {
  return obstacleOf(replica) ?? (replica.coverage() ? 'clear' : 'early');
}

export function workloadObstacle({ replicas }: WorkloadView): 'ignored' | 'unjudged' | undefined {
  return (['ignored', 'unjudged'] as const).find((each) =>
    replicas.some((replica) => obstacleOf(replica) === each),
  );
}

/** A new replica does not undo what its siblings have shown, but one that cannot be seen leaves a doubt. */
export function workloadStanding(workload: WorkloadView): Standing {
  const { replicas, bytesPerSecond = 0 } = workload;
  const obstacle = workloadObstacle(workload);
  if (obstacle === 'ignored') return obstacle;
  if (!replicas.some((replica) => !obstacleOf(replica) && replica.coverage())) return obstacle ?? 'early';
  if (obstacle) return 'partly';
  return bytesPerSecond > 0 ? 'growing' : 'clear';
}

export function isNearLimit(replica: ReplicaView): boolean {
  return (shareOfLimit(replica) ?? 0) >= NEAR_LIMIT;
}

export function shareOfLimit({ memoryBytes, limitBytes }: ReplicaView): number | undefined {
  return memoryBytes === undefined || !limitBytes ? undefined : memoryBytes / limitBytes;
}

/** What matters about replicas, whether or not they leak. */
export function warningsOf(replicas: ReplicaView[], now: number): State[] {
  return [
    replicas.some(({ lastKill = -Infinity }) => now - lastKill < DAY) && 'Ran out of memory',
    replicas.some(isNearLimit) && 'Near its limit',
  ].flatMap((text) => (text ? { tone: 'warning', text } : []));
}

/** A part of the control plane has its findings as a process, and its memory as a container. */
function keysOf({
  namespace,
  workload,
  container,
  node,
  component = staticPodComponent(namespace, container),
}: Subject): string[] {
  return [
    workload !== undefined && `${namespace ?? ''}/${workload}/${container ?? ''}`,
    component !== undefined && component !== 'process' && `${component} ${node ?? ''}`,
  ].filter((key) => key !== false);
}

/** Gives a look-up of the findings that concern a workload's container, in the order given. */
export function indexFindings(findings: Finding[]): (workload: WorkloadView) => Finding[] {
  const index = new Map<string, Finding[]>();
  for (const finding of findings)
    for (const key of concernedBy(finding).flatMap(keysOf))
      if (!index.get(key)?.push(finding)) index.set(key, [finding]);
  return ({ replicas }) => {
    const keys = new Set(replicas.flatMap(({ subject }) => keysOf(subject)));
    return [...new Set([...keys].flatMap((key) => index.get(key) ?? []))];
  };
}
