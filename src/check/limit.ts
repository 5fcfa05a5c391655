import { parseSize } from '../formats/time-series/sizes.js';
import { UserError } from '../model/errors.js';
import { isSample, type Observation } from '../model/snapshot.js';
import { MiB } from '../model/units.js';

/** The value of `--limit`, in bytes. */
export function parseLimit(text: string): number {
  const bytes = text.includes(',') ? NaN : parseSize(text);
  // A bare 512 is a slip: nothing runs in 512 bytes.
  if (bytes >= MiB / 2 && bytes <= Number.MAX_SAFE_INTEGER) return Math.round(bytes);
  throw new UserError('--limit must be a size with its unit, such as 512Mi or 2Gi.');
}

/** The observation with this limit on each container, series and process in it, or nothing if it has none. */
export function withLimit(observation: Observation, limitBytes: number): Observation | undefined {
  const limited = <Owner extends { containers: object[] }>(pod: Owner): Owner => ({
    ...pod,
    containers: pod.containers.map((container) => ({ ...container, limitBytes })),
  });
  if (observation.kind === 'series')
    return observation.id.shows === 'node'
      ? undefined
      : { ...observation, memory: { ...observation.memory, limitBytes } };
  if (observation.kind === 'pod') return { ...observation, pod: limited(observation.pod) };
  if (!isSample(observation)) return undefined;
  const { summary, target, component } = observation;
  if (summary?.pods.length)
    return { ...observation, summary: { ...summary, pods: summary.pods.map(limited) } };
  // A node's own kubelet has no limit but the node.
  return target === undefined && component === 'kubelet' ? undefined : { ...observation, limitBytes };
}
