import type { Pod, PodContainer } from '../../model/pod.js';
import { workloadOf } from '../../formats/workload.js';
import type { Labels } from './answer.js';
import type { Instant } from './chunks.js';
import type { Containers } from './containers.js';
import { SHORT_OF_MEMORY, storedLabel } from './pod-queries.js';
import { podOf } from './table.js';

/** One pod, as kube-state-metrics' series tell it. `pod` is replaced whenever it changes. */
export class StoredPod {
  pod: Pod;
  private readonly key: string;
  /** By container, what tells its latest kill from the next. */
  private readonly lastKills = new Map<string, { ends: number; at?: number }>();
  private evicted = false;

  constructor(labels: Labels) {
    this.key = podOf(labels);
    const { namespace = '', pod: name = '', uid = this.key } = labels;
    const { created_by_kind: kind, created_by_name: ownerName } = labels;
    const owner = kind && ownerName && kind !== '<none>' ? { kind, name: ownerName } : undefined;
    this.pod = { namespace, name, uid, owner, workload: workloadOf(name, owner), containers: [] };
  }

  readSpec({ pods, index }: Instant, node: string | undefined, ownerLabels: string[]): void {
    const { key } = this;
    if (node && node !== this.pod.node) this.change({ node });
    for (const owner of ownerLabels) {
      const value = [key, podOf({ namespace: this.pod.namespace })]
        .map((holder) => pods.labels.rowsAt(holder, index)[0]?.labels[storedLabel(owner)])
        .find(Boolean);
      if (value && value !== this.pod.labels?.[owner])
        this.change({ labels: { ...this.pod.labels, [owner]: value } });
    }
    // Pods whose tolerations were not stored must not be said to have none.
    const ownTolerations = this.pod.ownTolerations === true || pods.tolerating.at(key, index) !== undefined;
    if (pods.tolerating.points > 0 && ownTolerations !== this.pod.ownTolerations)
      this.change({ ownTolerations });
    for (const { labels, values } of pods.limits.rowsAt(key, index)) {
      const [name = '', limitBytes] = [labels.container, values[index]];
      if (this.container(name)?.limitBytes !== limitBytes) this.changeContainer(name, { limitBytes });
    }
    // After a change in place the old image's series lingers, so the image is unclear while there are two.
    const images = pods.images.rowsAt(key, index).map(({ labels }) => labels);
    for (const { container: name = '', image: running, image_spec: image = running, init } of images) {
      const own = this.container(name);
      if (
        !own ||
        (own.image !== image && images.filter(({ container }) => container === name).length === 1) ||
        (init && !own.setup)
      )
        this.changeContainer(name, { image, ...(init && { setup: { init: true } }) });
    }
  }

  /** Without `containers`, the deaths that show are older than the look back, and are only noted. */
  readDeaths({ pods, step, index, time }: Instant, containers?: Containers): void {
    const { key } = this;
    for (const { labels, values } of pods.kills.rowsAt(key, index)) {
      const [name = '', ends = 0] = [labels.container, values[index]];
      const at = pods.killedAt.rowsAt(key, index).find((row) => row.labels.container === name)?.values[index];
      const last = this.lastKills.get(name);
      this.lastKills.set(name, { ends, at });
      if (!containers || (last && ends <= last.ends)) continue;
      const kills = [containers.kill(key, name, time, step, at === last?.at ? undefined : at)];
      // Where no limit at all was stored, a missing one does not show that it was the node that ran out.
      const setup = { ...this.container(name)?.setup, unseen: true } as const;
      this.changeContainer(name, { kills, ...(pods.limits.points === 0 && { setup }) });
    }
    // An evicted pod is listed for long, and only its node's state when it first shows tells what was short.
    const eviction = this.evicted ? undefined : pods.evicted.at(key, index);
    this.evicted ||= eviction !== undefined;
    if (eviction !== SHORT_OF_MEMORY || !containers) return;
    const name = containers.largest(key, this.pod.containers) ?? '';
    this.changeContainer(name, {
      kills: [{ ...containers.kill(key, name, time, step, time), evicted: true }],
    });
  }

  private container(name: string): PodContainer | undefined {
    return this.pod.containers.find((container) => container.name === name);
  }

  private change(fields: Partial<Pod>): void {
    this.pod = { ...this.pod, ...fields };
  }

  private changeContainer(name: string, fields: Partial<PodContainer>): void {
    const others = this.pod.containers.filter((container) => container.name !== name);
    this.change({ containers: [...others, { name, kills: [], ...this.container(name), ...fields }] });
  }
}
