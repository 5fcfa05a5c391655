import { kubeletOf, type ClusterHistory } from '../../history/cluster.js';
import type { ContainerHistory } from '../../history/container.js';
import { containerSubject, type PodHistory } from '../../history/pods.js';
import { valuesAt, type Series } from '../../history/series.js';
import type { Grower, RunUp } from '../../model/shortage.js';
import { DAY, HOUR, MiB, MINUTE } from '../../model/units.js';
import { residentSeries } from './memory.js';

const SPANS = [10 * MINUTE, HOUR, 3 * HOUR, 8 * HOUR, DAY, 3 * DAY, 10 * DAY, 30 * DAY];
/** The run-up is the shortest span in which the node lost this share of the most that it lost in any. */
const MIN_SHARE_OF_LOSS = 0.8;
/** Less is ordinary noise on a full node. */
const MIN_LOST_BYTES = 100 * MiB;
/** With this share of the loss, a grower is worth naming. */
const NOTABLE_SHARE = 0.15;
const MAX_NAMED = 3;

export function containerName(
  { namespace, name }: PodHistory,
  container: Pick<ContainerHistory, 'name'>,
): string {
  return `${namespace && `${namespace}/`}${name}${container.name && container.name !== name ? ` (${container.name})` : ''}`;
}

/** What a node lost before it ran out with `availableBytes` left, and who gained it. */
export function runUpOf(
  cluster: ClusterHistory,
  node: string | undefined,
  availableBytes: number,
  now: number,
): RunUp | undefined {
  const kubelet = kubeletOf(cluster, node);
  const available = kubelet?.signals.availableBytes;
  if (!kubelet || !available) return undefined;
  const valueAt = (series: Series, time: number): number => valuesAt(series, [time])[0] ?? series.value;
  const losses = SPANS.map((seconds) => Math.max(available.since, now - seconds)).map((from) => ({
    from,
    lostBytes: valueAt(available, from) - availableBytes,
  }));
  const most = Math.max(...losses.map(({ lostBytes }) => lostBytes));
  const span = losses.find(
    ({ lostBytes }) => lostBytes >= Math.max(MIN_LOST_BYTES, MIN_SHARE_OF_LOSS * most),
  );
  if (!span) return undefined;
  const { from, lostBytes } = span;

  const growers: Grower[] = [];
  const weigh = (
    grower: Omit<Grower, 'grewBytes'>,
    series: Series | undefined,
    startedAt = -Infinity,
  ): void => {
    if (!series || series.time < from) return;
    const grewBytes = series.value - (startedAt > from ? 0 : valueAt(series, from));
    if (grewBytes >= NOTABLE_SHARE * lostBytes) growers.push({ ...grower, grewBytes });
  };
  weigh({ name: 'the kubelet', kind: 'kubelet' }, residentSeries(kubelet));
  weigh({ name: 'the container runtime', kind: 'runtime' }, kubelet.signals.runtimeBytes);
  weigh({ name: 'memory outside the pods', kind: 'node' }, kubelet.signals.outsideBytes);
  for (const pod of cluster.pods.values()) {
    if (pod.node !== node) continue;
    for (const container of pod.containers) {
      // One that has just died may be the one that grew.
      const killed = container.kills?.at(-1);
      const life =
        killed && now - killed.noticedAt < MINUTE ? (killed.life ?? container.life) : container.life;
      const subject = containerSubject(pod, container.name);
      weigh(
        { name: containerName(pod, container), kind: 'container', subject },
        life?.workingSet ?? life?.memory,
        life?.startTime,
      );
    }
  }
  growers.sort((a, b) => b.grewBytes - a.grewBytes);
  return { time: now, seconds: now - from, lostBytes, growers: growers.slice(0, MAX_NAMED) };
}
