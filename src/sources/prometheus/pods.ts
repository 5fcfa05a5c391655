import type { Pod } from '../../model/pod.js';
import type { EventType, Snapshot } from '../../model/snapshot.js';
import type { Instant } from './chunks.js';
import type { Containers } from './containers.js';
import { PRESENT } from './pod-queries.js';
import { StoredPod } from './stored-pod.js';

const NO_PODS = {
  reason: 'no-signal',
  detail:
    'Prometheus has no kube_pod_info for this time. Pods, limits and OOM kills come from kube-state-metrics.',
} as const;

/** Turns kube-state-metrics' series into the events that a watch of pods would have given. */
export class Pods {
  private known = new Map<string, StoredPod>();
  private works?: boolean;
  private listed = false;

  constructor(
    private readonly containers: Containers,
    private readonly isWanted: (node: string) => boolean,
    private readonly ownerLabels: string[],
  ) {}

  at(instant: Instant): Snapshot[] {
    const { index, time } = instant;
    const events: Snapshot[] = [];
    const emit = (type: EventType, pod: Pod): void => {
      events.push({ kind: 'pod', time, type, pod, ...(!this.isWanted(pod.node ?? '') && { foreign: true }) });
    };
    const present = new Map<string, StoredPod>();
    for (const key of instant.pods.pods.groups.keys()) {
      const rows = instant.pods.pods.rowsAt(key, index);
      const before = this.known.get(key);
      // Of two pods with one name, the one that is still there at the next step is the newer.
      const { labels, values } =
        rows.find(({ values, labels }) => labels.node && values[index + 1] === PRESENT) ??
        rows.find((row) => row.labels.uid === before?.pod.uid) ??
        rows[0] ??
        {};
      if (!labels) continue;
      const same = before?.pod.uid === (labels.uid ?? key) ? before : undefined;
      if (before && !same) emit('DELETED', before.pod);
      const known = same ?? new StoredPod(labels);
      const unchanged = same?.pod;
      known.readSpec(instant, labels.node, this.ownerLabels);
      known.readDeaths(instant, this.listed ? this.containers : undefined);
      if (known.pod !== unchanged) emit(same ? 'MODIFIED' : 'ADDED', known.pod);
      // One that came and went between two steps is churn, but never counts as running.
      if (same ?? values?.[index] === PRESENT) present.set(key, known);
      else emit('DELETED', known.pod);
      if (!same) this.known.delete(key);
    }
    // With no pod at all, it is kube-state-metrics that was away: nothing was deleted.
    const works = present.size > 0;
    if (works) {
      for (const [key, { pod }] of this.known) if (!present.has(key)) emit('DELETED', pod);
      this.known = present;
      this.listed = true;
    }
    if (works !== this.works)
      events.push({ kind: 'source', time, source: 'pods', problem: works ? undefined : NO_PODS });
    this.works = works;
    return events;
  }
}
