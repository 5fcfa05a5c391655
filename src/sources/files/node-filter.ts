import type { Listing } from '../../formats/kubectl/listing.js';
import type { Snapshot } from '../../model/snapshot.js';
import { someOf } from '../../text/format.js';

const NAMED = 3;

/** Reads a saved input as if it had been made with `--node` or `--namespace`. */
export class NodeFilter {
  private readonly others = new Set<string>();
  private matched = false;

  private readonly namespaces = new Set<string>();

  constructor(
    private readonly wanted: string[],
    private readonly namespace?: string,
  ) {}

  /** What does not say its namespace is taken to be of the one asked for. */
  keepsNamespace(namespace: string | undefined): boolean {
    if (this.namespace === undefined || !namespace) return true;
    this.namespaces.add(namespace);
    return namespace === this.namespace;
  }

  keepsNode(node: string | undefined): boolean {
    if (this.wanted.length === 0) return true;
    if (node === undefined) return false;
    const kept = this.wanted.includes(node);
    if (kept) this.matched = true;
    else this.others.add(node);
    return kept;
  }

  keeps(snapshot: Snapshot): boolean {
    if (snapshot.kind === 'source' || snapshot.kind === 'namespace') return true;
    if (snapshot.kind === 'pod')
      return this.keepsNode(snapshot.pod.node) && this.keepsNamespace(snapshot.pod.namespace);
    return this.keepsNode(snapshot.kind === 'node' ? snapshot.node.name : snapshot.node);
  }

  /** A fragment or a kernel's log may not say its node, and is then taken to be of the one asked for. */
  narrow(listing: Listing): Listing {
    const keeps = ({ node }: { node?: string }): boolean => node === undefined || this.keepsNode(node);
    const pods = listing.pods.filter((pod) => (pod.name === '' ? keeps(pod) : this.keepsNode(pod.node)));
    return {
      ...listing,
      pods: pods.filter(({ namespace }) => this.keepsNamespace(namespace)),
      evicted: listing.evicted.filter((pod) => keeps(pod) && this.keepsNamespace(pod.namespace)),
      kernelKills: listing.kernelKills.filter(keeps),
    };
  }

  /** Says so if every node was left out, since a mistyped name must not read as a healthy node. */
  mismatch(): string | undefined {
    if (this.namespaces.size > 0 && !this.namespaces.has(this.namespace ?? ''))
      return `Nothing matches --namespace. It has ${someOf([...this.namespaces], NAMED)}.`;
    if (this.matched || this.others.size === 0) return undefined;
    return `No node matches --node. It has ${someOf([...this.others], NAMED)}.`;
  }
}
