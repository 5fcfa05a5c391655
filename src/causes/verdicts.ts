// A cause's whole verdict on a process or a container: what it says itself, and what holds for every cause.
import { kubeletOf, type ClusterHistory } from '../history/cluster.js';
import type { TargetHistory } from '../history/target.js';
import { staticPodComponent } from '../model/kinds.js';
import type { KnownBug } from '../model/report.js';
import { containerBehind, PATHS } from '../model/target.js';
import { type Cause, CLEAR, type Container, type Context, type Verdict } from './cause.js';
import { suspectedChurn } from './churn-leak.js';
import { withNewImage } from './evidence/new-image.js';
import { traitsOf } from './evidence/runtimes.js';
import { tooLittleOf } from './evidence/visibility.js';
import { knownBug, versionOf } from './known-bugs.js';
import { judgeTwoPages } from './two-pages.js';

export function verdictOnProcess(
  cause: Cause,
  target: TargetHistory,
  options: Record<string, number>,
  context: Context,
): Verdict<unknown> {
  const verdict =
    (context.policy.timeless ? judgeTwoPages(cause, target, options, context) : undefined) ??
    cause.judgeProcess?.(target, options, context) ??
    CLEAR;
  if (verdict.state === 'unknown') {
    // A closer look that shows nothing leaves the container's verdict as it was.
    if (!context.open && containerBehind(target)) return CLEAR;
    // Nothing is missing from the page of a process that is read from the system, and has none.
    const hasNoPage = target.vitals.residentBytes && target.pages.get(PATHS.metrics)?.total.value === 0;
    if (hasNoPage && verdict.reason === 'no-signal') return CLEAR;
  }
  if (verdict.state !== 'detected') return verdict;
  const { diagnosis, followUp } = verdict;
  return {
    ...verdict,
    diagnosis: Object.assign({}, diagnosis, {
      traits: traitsOf(target),
      knownBug: knownBug(cause.id, target.component, versionOf(target, context.cluster), diagnosis.culprit),
      deletedPodsPerSecond: suspectedChurn(cause.id, target, followUp.growth, context),
    }),
  };
}

export function verdictOnContainer(
  cause: Cause,
  container: Container,
  options: Record<string, number>,
  context: Context,
): Verdict<unknown> {
  const own = cause.judgeContainer?.(container, options, context) ?? CLEAR;
  const verdict = cause.outlivesPod ? withNewImage(own, container, context) : own;
  // A cluster's containers are too many to list as unknown, so their node stands for them. A series has none.
  if (verdict.state === 'clear' && container.pod.series)
    return tooLittleOf(container.life?.memory, options, context) ?? verdict;
  if (verdict.state !== 'detected') return verdict;
  const bug = staticPodBug(cause.id, container, context.cluster);
  return bug ? { ...verdict, diagnosis: { ...verdict.diagnosis, knownBug: bug } } : verdict;
}

/** A static pod's image is tagged with its version, which as a rule is also its kubelet's. */
function staticPodBug(
  cause: string,
  { pod, name, image }: Container,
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
