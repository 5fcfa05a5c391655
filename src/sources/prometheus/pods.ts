import type { Pod, PodContainer } from '../../model/pod.js';
import type { EventType, Snapshot } from '../../model/snapshot.js';
import { workloadOf } from '../../formats/workload.js';
import type { Labels } from './answer.js';
import type { Chunk } from './chunks.js';
import type { Containers } from './containers.js';
import { PRESENT, SHORT_OF_MEMORY, storedLabel } from './pod-queries.js';
import { podOf } from './table.js';

const NO_PODS = {
  reason: 'no-signal',
  detail:
    'Prometheus has no kube_pod_info for this time. Pods, limits and OOM kills come from kube-state-metrics.',
} as const;

interface Known {
  pod: Pod;
  /** By container, what tells its latest kill from the next. */
  lastKill: Map<string, { ends: number; at?: number }>;
  evicted?: true;
}

/** Turns kube-state-metrics' series into the events that a watch of pods would have given. */
export class Pods {
  private known = new Map<string, Known>();
  private works?: boolean;
  private listed = false;

  constructor(
    private readonly containers: Containers,
    private readonly isWanted: (node: string) => boolean,
    private readonly ownerLabels: string[],
  ) {}

  at(chunk: Chunk, index: number, time: number): Snapshot[] {
    const events: Snapshot[] = [];
    const emit = (type: EventType, pod: Pod): void => {
      events.push({ kind: 'pod', time, type, pod, ...(!this.isWanted(pod.node ?? '') && { foreign: true }) });
    };
    const present = new Map<string, Known>();
    for (const key of chunk.pods.pods.groups.keys()) {
      const rows = chunk.pods.pods.rowsAt(key, index);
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
      const known: Known = same ?? { pod: newPod(labels, key), lastKill: new Map() };
      const changed = this.update(known, labels, chunk, key, index, time);
      if (changed || !same) emit(same ? 'MODIFIED' : 'ADDED', known.pod);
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

  /** Brings a pod up to date, and says whether the causes need to hear of it. */
  private update(
    known: Known,
    { node }: Labels,
    { pods, step }: Chunk,
    key: string,
    index: number,
    time: number,
  ): boolean {
    let { pod } = known;
    const set = (name: string, change: Partial<PodContainer>): void => {
      const others = pod.containers.filter((container) => container.name !== name);
      const own = pod.containers.find((container) => container.name === name);
      pod = { ...pod, containers: [...others, { name, kills: [], ...own, ...change }] };
    };
    if (node && node !== pod.node) pod = { ...pod, node };
    for (const owner of this.ownerLabels) {
      const value = [key, podOf({ namespace: pod.namespace })]
        .map((holder) => pods.labels.rowsAt(holder, index)[0]?.labels[storedLabel(owner)])
        .find(Boolean);
      if (value && value !== pod.labels?.[owner]) pod = { ...pod, labels: { ...pod.labels, [owner]: value } };
    }
    // Pods whose tolerations were not stored must not be said to have none.
    const ownTolerations = pods.tolerating.at(key, index) !== undefined;
    if (pods.tolerating.points > 0 && !pod.ownTolerations && pod.ownTolerations !== ownTolerations)
      pod = { ...pod, ownTolerations };
    for (const { labels, values } of pods.limits.rowsAt(key, index)) {
      const [name = '', limitBytes] = [labels.container, values[index]];
      if (!pod.containers.some((own) => own.name === name && own.limitBytes === limitBytes))
        set(name, { limitBytes });
    }
    // After a change in place the old image's series lingers, so the image is unclear while there are two.
    const images = pods.images.rowsAt(key, index).map(({ labels }) => labels);
    for (const { container: name = '', image: running, image_spec: image = running, init } of images) {
      const isKnown = pod.containers.some((own) => own.name === name && own.image === image);
      if (!isKnown && images.filter(({ container }) => container === name).length === 1)
        set(name, { image, ...(init && { setup: { init: true } }) });
    }
    for (const { labels, values } of pods.kills.rowsAt(key, index)) {
      const [name = '', ends = 0] = [labels.container, values[index]];
      const at = pods.killedAt.rowsAt(key, index).find((row) => row.labels.container === name)?.values[index];
      const last = known.lastKill.get(name);
      known.lastKill.set(name, { ends, at });
      // A kill that shows from the first is older than the look back.
      if (!this.listed || (last && ends <= last.ends)) continue;
      set(name, { kills: [this.containers.kill(key, name, time, step, at === last?.at ? undefined : at)] });
    }
    // An evicted pod is listed for long, and only its node's state when it first shows tells what was short.
    const eviction = known.evicted ? undefined : pods.evicted.at(key, index);
    if (eviction !== undefined) known.evicted = true;
    if (eviction === SHORT_OF_MEMORY && this.listed) {
      const name =
        this.containers.largest(
          key,
          pod.containers.map((container) => container.name),
        ) ?? '';
      set(name, { kills: [{ ...this.containers.kill(key, name, time, step, time), evicted: true }] });
    }
    const changed = pod !== known.pod;
    known.pod = pod;
    return changed;
  }
}

function newPod(labels: Labels, key: string): Pod {
  const {
    namespace = '',
    pod: name = '',
    uid = key,
    created_by_kind: kind,
    created_by_name: ownerName,
  } = labels;
  const owner = kind && ownerName && kind !== '<none>' ? { kind, name: ownerName } : undefined;
  return {
    namespace,
    name,
    uid,
    owner,
    workload: workloadOf(name, owner),
    containers: [],
  };
}
