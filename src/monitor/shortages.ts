// The deaths on a node that ran out of memory are one finding, which is the node's.
import { containerName, runUpOf } from '../causes/evidence/run-up.js';
import type { ClusterHistory } from '../history/cluster.js';
import type { ContainerHistory, Kill } from '../history/container.js';
import { containerSubject, type PodHistory } from '../history/pods.js';
import { VICTIMS_KEPT, type Shortage } from '../history/shortages.js';
import { MINUTE } from '../model/units.js';

/** Deaths this close share their run-up. The first has freed memory, so it shows the run-up best. */
export const ONE_WAVE = 5 * MINUTE;

/** Enters a kill with its node's other victims. `leaks` says that the container has a finding for its growth. */
export function addVictim(
  cluster: ClusterHistory,
  pod: PodHistory,
  container: ContainerHistory,
  kill: Kill,
  leaks: boolean,
  now: number,
): Shortage {
  const { node } = pod;
  const { time, noticedAt, limitBytes, nodeAvailableBytes, life, evicted, setup } = kill;
  const shortage = cluster.shortages.get(node ?? '') ?? { node, victims: [], count: 0 };
  cluster.shortages.set(node ?? '', shortage);
  if (nodeAvailableBytes !== undefined && now - (shortage.runUp?.time ?? -Infinity) > ONE_WAVE) {
    shortage.availableBytes = nodeAvailableBytes;
    shortage.runUp = runUpOf(cluster, node, nodeAvailableBytes, now) ?? shortage.runUp;
  }
  if (kill.breakdown) shortage.breakdown = kill.breakdown;
  const name = containerName(pod, container);
  shortage.count += kill.count ?? 1;
  shortage.victims = [
    ...shortage.victims.slice(1 - VICTIMS_KEPT),
    {
      name,
      subject: containerSubject(pod, container.name),
      how: evicted ? 'evicted' : 'OOM-killed',
      time: kill.undated ? undefined : time,
      noticedAt,
      limitBytes,
      usedBytes: kill.usedBytes ?? life?.memory.value,
      ...(limitBytes === undefined && !setup?.unseen && { unlimited: true }),
      ...(leaks && (shortage.runUp?.growers[0]?.name ?? name) === name && { leaked: true }),
    },
  ];
  return shortage;
}
