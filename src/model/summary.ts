/** The memory of one cgroup. A missing field is unknown, not zero. */
export interface CgroupMemory {
  /** When the kubelet sampled it, by the node's clock. */
  time?: number;
  startTime?: number;
  /** Includes active page cache. */
  workingSetBytes?: number;
  /** Anonymous memory. Missing on Windows. */
  rssBytes?: number;
  limitBytes?: number;
  /** Anonymous memory that has been swapped out, which neither of those counts. Missing where there is none. */
  swapBytes?: number;
  swapLimitBytes?: number;
}

export interface ContainerMemory extends CgroupMemory {
  name: string;
}

export interface PodMemory {
  namespace: string;
  name: string;
  /** For a static pod, its config hash. */
  uid: string;
  containers: ContainerMemory[];
}

/** What the causes read of `/stats/summary`. */
export interface Summary {
  nodeName?: string;
  availableBytes?: number;
  /** The node as a whole, which starts when it boots. `usageBytes` includes all of its page cache. */
  node?: Pick<CgroupMemory, 'startTime' | 'workingSetBytes' | 'rssBytes'> & { usageBytes?: number };
  /** `kubelet`, `runtime`, `pods` and `misc`, each optional, in the order of the response. */
  system: ContainerMemory[];
  pods: PodMemory[];
  /** It had no list of pods, which is not an empty one. */
  podsUnknown?: true;
}

/** Some runtimes report an RSS of 0 for "no data". */
export function hasRss({ rssBytes = 0 }: CgroupMemory): boolean {
  return rssBytes > 0;
}

/** Memory without page cache where that is known, whether it is resident or swapped out. */
export function anonymousBytes(memory: CgroupMemory): number | undefined {
  const resident = hasRss(memory) ? memory.rssBytes : memory.workingSetBytes;
  return resident && resident + (memory.swapBytes ?? 0);
}
