// A node's memory outside its pods, its kubelet and its container runtime, worked out from a summary.
import type { CgroupMemory, Summary } from '../model/summary.js';
import { GiB } from '../model/units.js';

type Measure = 'workingSetBytes' | 'rssBytes';

export interface NodeMemory {
  /** The node's memory, or a stand-in for it where the summary says only what is available. */
  totalBytes: number;
  /** As the kubelet counts towards an eviction: the host's processes, tmpfs, the kernel, and page cache in use. */
  outsideBytes: number;
  /** The part of that which the host's processes hold. */
  outsideAnonymousBytes?: number;
  /** Page cache that has not been used lately, of the whole node. */
  idleCacheBytes?: number;
}

/** The cgroup of all pods also has what their dead containers left, so it is better than a sum. */
function heldByPods({ system, pods, podsUnknown }: Summary, measure: Measure): number | undefined {
  const whole = system.find(({ name }) => name === 'pods')?.[measure];
  if (whole !== undefined || podsUnknown) return whole;
  let sum = 0;
  for (const { containers } of pods)
    for (const container of containers) sum += container[measure] ?? container.rssBytes ?? NaN;
  return Number.isNaN(sum) ? undefined : sum;
}

/** What the pods, the kubelet and the runtime hold. A runtime with no cgroup of its own is left out. */
function accountedFor(summary: Summary, measure: Measure, kubeletResidentBytes = 0): number | undefined {
  const [kubelet, runtime] = ['kubelet', 'runtime'].map((name) =>
    summary.system.find((entry) => entry.name === name),
  );
  const sizeOf = (cgroup: CgroupMemory | undefined): number => cgroup?.[measure] ?? cgroup?.rssBytes ?? 0;
  const shareCgroup = runtime?.rssBytes === kubelet?.rssBytes;
  const pods = heldByPods(summary, measure);
  // The kubelet's cgroup may be missing, or have only some of its process.
  return pods === undefined
    ? undefined
    : pods + Math.max(sizeOf(kubelet), kubeletResidentBytes) + (shareCgroup ? 0 : sizeOf(runtime));
}

/** `earlierTotal` is the last result's `totalBytes`. */
export function nodeMemoryOf(
  summary: Summary,
  kubeletResidentBytes: number | undefined,
  earlierTotal = 0,
): NodeMemory | undefined {
  const { availableBytes, node: { workingSetBytes, rssBytes, usageBytes } = {} } = summary;
  const accounted = accountedFor(summary, 'workingSetBytes', kubeletResidentBytes);
  if (availableBytes === undefined || accounted === undefined) return undefined;
  if (workingSetBytes === undefined) {
    // Growth does not depend on the total, so 1 GiB is taken to be outside at the best of times.
    const totalBytes = Math.max(earlierTotal, availableBytes + accounted + GiB);
    return { totalBytes, outsideBytes: totalBytes - availableBytes - accounted };
  }
  const anonymous = accountedFor(summary, 'rssBytes', kubeletResidentBytes);
  return {
    totalBytes: availableBytes + workingSetBytes,
    // The cgroups are sampled seconds apart, so the difference can fall below zero.
    outsideBytes: Math.max(0, workingSetBytes - accounted),
    outsideAnonymousBytes:
      rssBytes && anonymous !== undefined ? Math.max(0, rssBytes - anonymous) : undefined,
    idleCacheBytes: usageBytes && Math.max(0, usageBytes - workingSetBytes),
  };
}
