import type { Replicas } from '../../model/report.js';
import { grownRuns } from '../../trend/replicas.js';
import type { Container } from '../cause.js';

/** Which pods have shared the leak, and the image that it began with if an earlier one did not have it. */
export function replicaFacts({ workload, life, pod }: Container): Replicas {
  const grown = grownRuns(workload?.runs);
  const firstImage = grown[0]?.image ?? life?.image;
  const before = workload?.runs.findLast(
    ({ perSecond, ended }) => perSecond === undefined && ended <= (grown[0]?.ended ?? Infinity),
  );
  return {
    pods: [...new Set([...grown.map((run) => run.pod), pod.name])],
    firstImage,
    earlierImage: before?.image === firstImage ? undefined : before?.image,
  };
}
