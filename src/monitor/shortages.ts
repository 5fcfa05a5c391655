// The deaths on a node that ran out of memory are one finding, which is the node's.
import { nodeRanOut } from '../causes/evidence/kills.js';
import { containerName, runUpOf } from '../causes/evidence/run-up.js';
import type { ContainerHistory, Kill } from '../history/container.js';
import { containerSubject, type PodHistory } from '../history/pods.js';
import { getOrMake } from '../model/collections.js';
import type { Shortage } from '../model/shortage.js';
import { subjectOf } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import { judge, type Tracker } from './judge.js';
import { containerKey, hasFinding } from './status.js';

const VICTIMS_KEPT = 20;
/** Deaths this close share their run-up. The first has freed memory, so it shows the run-up best. */
const ONE_WAVE = 5 * MINUTE;

/** Judges a container's node for each new kill that was the node's doing. */
export function judgeVictims(
  tracker: Tracker,
  pod: PodHistory,
  container: ContainerHistory,
  now: number,
): void {
  for (const kill of container.kills ?? []) {
    if (tracker.handled.has(kill) || !nodeRanOut(kill)) continue;
    tracker.handled.add(kill);
    judgeShortage(tracker, addVictim(tracker, pod, container, kill, now), now);
  }
}

/** A shortage is forgotten with its finding. */
export function judgeShortage(tracker: Tracker, shortage: Shortage, now: number): void {
  const { node, victims } = shortage;
  const key = `node/${node ?? ''}`;
  const tuned = tracker.tuned.filter(({ cause }) => 'judgeNode' in cause);
  const subject = node === undefined ? {} : subjectOf({ node, component: 'kubelet' });
  judge(tracker, tuned, key, { subject }, now, undefined, (cause, options, context) =>
    cause.judgeNode?.(shortage, options, context),
  );
  if (hasFinding(tracker.statuses, key) || now - (victims.at(-1)?.noticedAt ?? -Infinity) < ONE_WAVE) return;
  tracker.shortages.delete(node ?? '');
  tracker.statuses.delete(key);
}

/** Enters a kill with its node's other victims. */
function addVictim(
  { cluster, statuses, shortages }: Tracker,
  pod: PodHistory,
  container: ContainerHistory,
  kill: Kill,
  now: number,
): Shortage {
  const { node } = pod;
  const { time, noticedAt, limitBytes, nodeAvailableBytes, life, evicted, setup } = kill;
  const shortage = getOrMake(shortages, node ?? '', () => ({ node, victims: [], count: 0 }));
  if (nodeAvailableBytes !== undefined && now - (shortage.runUp?.time ?? -Infinity) > ONE_WAVE) {
    shortage.availableBytes = nodeAvailableBytes;
    shortage.runUp = runUpOf(cluster, node, nodeAvailableBytes, now) ?? shortage.runUp;
  }
  if (kill.breakdown) shortage.breakdown = kill.breakdown;
  const name = containerName(pod, container);
  const leaks = statuses.get(containerKey(pod, container.name))?.byCause.get('container-leak')?.open;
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
