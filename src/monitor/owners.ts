import { podKey } from '../history/pods.js';
import { pickLabels, type OwnerLabels } from '../model/owner.js';
import type { Subject } from '../model/report.js';
import type { NamespaceSnapshot, PodSnapshot } from '../model/snapshot.js';
import { HOUR } from '../model/units.js';

/** A finding may be made, or last, for a while after its pod has gone. */
const KEPT_SECONDS = HOUR;

/** Whose each pod is. Not in the checkpoint, since pods and namespaces are listed again at every start. */
export class Owners {
  readonly #labels = new Map<string, OwnerLabels>();
  readonly #goneAt = new Map<string, number>();

  constructor(public keys: string[]) {}

  hear(event: PodSnapshot | NamespaceSnapshot): void {
    if (this.keys.length === 0) return;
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
