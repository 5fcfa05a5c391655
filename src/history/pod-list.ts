import type { Sample } from '../model/snapshot.js';
import type { Summary } from '../model/summary.js';
import { formatCount } from '../text/format.js';
import { podKey, type PodHistory, type Pods } from './pods.js';

/** Containers of one node: twice what the densest runs. Those that have gone count for ten minutes more. */
export const MAX_CONTAINERS_PER_NODE = 6000;

/** What a kubelet's summaries have said of its pods as a whole. */
export interface PodList {
  /** The node's share of the history, by `weightOf`. Raised by each summary, and counted afresh every minute. */
  held: number;
  /** When a summary last had a list of pods. */
  listedAt: number;
  /** What the latest summary left out. */
  lacks?: 'pods' | 'memory';
}

/** What a pod costs on its kubelet's word alone. The API server may list thousands that have finished. */
export function weightOf({ uid, containers }: PodHistory): number {
  if (uid === undefined) return Math.max(1, containers.length);
  return containers.reduce((sum, { life, previous }) => sum + ((life ?? previous) ? 1 : 0), 0);
}

function weightAdded(pods: Pods, node: string, summary: Summary): number {
  let added = 0;
  for (const pod of summary.pods) {
    const known = pods.get(podKey(pod));
    if (!known) added += Math.max(1, pod.containers.length);
    else {
      if (known.node !== node) added += weightOf(known);
      for (const { name } of pod.containers)
        if (!known.containers.some((each) => each.name === name)) added++;
    }
  }
  return added;
}

function lackOf({ pods, podsUnknown }: Summary): PodList['lacks'] {
  if (podsUnknown) return 'pods';
  const measured = pods.some(({ containers }) =>
    containers.some((each) => each.rssBytes ?? each.workingSetBytes),
  );
  return measured || pods.length === 0 ? undefined : 'memory';
}

/** Notes a summary in `list`. One that would take its node past `MAX_CONTAINERS_PER_NODE` comes back as a failure. */
export function admit(list: PodList, pods: Pods, sample: Sample, summary: Summary): Sample {
  // A sample from a store is of what the user asked for, and may put a whole cluster under one node.
  const held = list.held + (sample.kind === 'poll' ? weightAdded(pods, sample.node, summary) : 0);
  if (held > MAX_CONTAINERS_PER_NODE && held > list.held) {
    // Its pods must go on ageing, or it could never be let in again.
    list.listedAt = sample.time;
    const detail = `Its summaries have named more than ${formatCount(MAX_CONTAINERS_PER_NODE)} containers within ten minutes, which is past kubeleak's limit.`;
    return { ...sample, summary: undefined, failure: 'too-large', detail };
  }
  list.held = held;
  list.lacks = lackOf(summary);
  if (!summary.podsUnknown) list.listedAt = sample.time;
  return sample;
}
