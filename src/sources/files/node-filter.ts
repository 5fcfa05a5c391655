import type { Listing } from '../../formats/kubectl/listing.js';
import type { Snapshot } from '../../model/snapshot.js';
import { someOf } from '../../text/format.js';

const NAMED = 3;

/** Reads a saved input as if it had been made with `--node`. */
export class NodeFilter {
  private readonly others = new Set<string>();
  private matched = false;

  constructor(private readonly wanted: string[]) {}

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
    if (snapshot.kind === 'pod') return this.keepsNode(snapshot.pod.node);
    return this.keepsNode(snapshot.kind === 'node' ? snapshot.node.name : snapshot.node);
  }

  /** A fragment or a kernel's log may not say its node, and is then taken to be of the one asked for. */
  narrow(listing: Listing): Listing {
    const keeps = ({ node }: { node?: string }): boolean => node === undefined || this.keepsNode(node);
    const pods = listing.pods.filter((pod) => (pod.name === '' ? keeps(pod) : this.keepsNode(pod.node)));
    return {
      ...listing,
      pods,
      evicted: listing.evicted.filter(keeps),
      kernelKills: listing.kernelKills.filter(keeps),
    };
  }

  /** Says so if every node was left out, since a mistyped name must not read as a healthy node. */
  mismatch(): string | undefined {
    if (this.matched || this.others.size === 0) return undefined;
    return `No node matches --node. It has ${someOf([...this.others], NAMED)}.`;
  }
}
