import { podKey } from '../history/pods.js';
import { pickLabels, type OwnerLabels } from '../model/owner.js';
import type { Subject } from '../model/report.js';
import type { NamespaceSnapshot, PodSnapshot } from '../model/snapshot.js';
import { HOUR } from '../model/units.js';

/** A finding may be made, or last, for a while after its pod has gone. */
const KEPT_SECONDS = HOUR;

/** Whose each pod is. */
export class Owners {
  readonly #labels: Map<string, OwnerLabels>;
  /** Those from a checkpoint. They hold for as long as nothing of their kind can be listed. */
  readonly #restored = { pod: [] as string[], namespace: [] as string[] };
  readonly #goneAt = new Map<string, number>();

  /** `labels` is by namespace or `podKey`, and is kept up to date for the checkpoint. */
  constructor(
    public keys: string[],
    labels: Map<string, OwnerLabels>,
  ) {
    this.#labels = labels;
    if (keys.length === 0) labels.clear();
    for (const key of labels.keys()) this.#restored[key.includes('/') ? 'pod' : 'namespace'].push(key);
  }

  hear(event: PodSnapshot | NamespaceSnapshot): void {
    if (this.keys.length === 0) return;
    // The list has begun, and will name those that are still there.
    for (const key of this.#restored[event.kind].splice(0)) this.#goneAt.set(key, event.time);
    const [key, { labels }] =
      event.kind === 'pod' ? [podKey(event.pod), event.pod] : [event.namespace.name, event.namespace];
    const picked = pickLabels(labels, this.keys);
    this.#goneAt.delete(key);
    if (picked) this.#labels.set(key, picked);
    // A deletion that was noticed only by a new list has no labels.
    else if (event.type !== 'DELETED') this.#labels.delete(key);
    if (event.type === 'DELETED' && this.#labels.has(key)) this.#goneAt.set(key, event.time);
  }

  /** Each label is the pod's, or else its namespace's. */
  of({ namespace, pod = '' }: Subject): OwnerLabels | undefined {
    if (namespace === undefined || this.#labels.size === 0) return undefined;
    return pickLabels(
      { ...this.#labels.get(namespace), ...this.#labels.get(podKey({ namespace, name: pod })) },
      this.keys,
    );
  }

  /** Drops what has long gone, unless it is the subject of a finding. */
  sweep(now: number, subjects: () => Subject[]): void {
    const old = new Set([...this.#goneAt].flatMap(([key, time]) => (now - time > KEPT_SECONDS ? [key] : [])));
    if (old.size === 0) return;
    for (const { namespace = '', pod = '' } of subjects()) {
      old.delete(namespace);
      old.delete(podKey({ namespace, name: pod }));
    }
    for (const key of old) {
      this.#labels.delete(key);
      this.#goneAt.delete(key);
    }
  }
}
