import { METRICS } from '../../model/metrics.js';
import type { Subject } from '../../model/report.js';
import type { ServerContext } from '../context.js';
import type { Steps } from '../slices.js';
import { type Exposition, labels } from './exposition.js';

const keyOf = ({ namespace = '', pod = '', container = '' }: Subject): string =>
  `${namespace}/${pod}/${container}`;

/** The containers that have a finding, and then their replicas, as far as the cap on findings allows. */
export function* writeContainers(
  out: Exposition,
  found: Subject[],
  { view, settings, clock }: ServerContext,
): Steps {
  if (found.length === 0) return;
  const first = new Set(found.map(keyOf));
  const replicas = yield* view.replicas(found);
  replicas.sort((a, b) => Number(first.has(keyOf(b.subject))) - Number(first.has(keyOf(a.subject))));
  for (const replica of replicas.slice(0, settings().metrics.maxContainerFindings)) {
    const { subject, image, lastKill } = replica;
    const { namespace, workload, pod, container } = subject;
    const series = labels({ namespace, workload, pod, container });
    out.add(METRICS.containerMemory, series, replica.memoryBytes);
    out.add(METRICS.containerWorkingSet, series, replica.workingSetBytes);
    out.add(METRICS.containerLimit, series, replica.limitBytes);
    if (image !== undefined) out.add(METRICS.containerInfo, series, 1, labels({ image }));
    if (lastKill !== undefined)
      out.add(METRICS.containerLastKill, series, Math.floor(lastKill + clock.skew()));
    yield;
  }
}
