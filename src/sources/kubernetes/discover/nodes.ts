import type { NodeState } from '../../../model/pod.js';
import type { ClusterSettings } from '../../../model/settings.js';
import { objectOf } from '../../../formats/json.js';
import { parseNode } from '../../../formats/node.js';
import { shardOf } from '../shard.js';
import { kubeletTarget } from './addresses.js';
import type { Collection } from './api.js';
import { reportSource, type Discovery, type Problem } from './context.js';
import { follow } from './follow.js';

const CONTROL_PLANE_LABELS = ['control-plane', 'master', 'controlplane'].map(
  (role) => `node-role.kubernetes.io/${role}`,
);

export interface ListedNode {
  state: NodeState;
  object: unknown;
}

export function nodeCollection({ nodeSelector }: ClusterSettings): Collection {
  return { path: '/api/v1/nodes', labelSelector: nodeSelector };
}

/** Nothing for a node that the settings leave out. */
export function readNode(object: unknown, { nodes }: ClusterSettings): ListedNode | undefined {
  const state = parseNode(object);
  return state && (nodes.length === 0 || nodes.includes(state.name)) ? { state, object } : undefined;
}

export const NO_NODES =
  'No node matches. Compare --node and --node-selector with `kubectl get nodes --show-labels`.';

/** Keeps the fleet's kubelets in step with the cluster's nodes. */
export class Nodes {
  /** The shard of each selected node. */
  private readonly shards = new Map<string, number>();
  /** This shard's nodes, as last reported. */
  private readonly own = new Map<string, NodeState>();
  private readonly unaddressed = new Set<string>();

  constructor(private readonly discovery: Discovery) {}

  /** Whether this shard judges the pods on a node. */
  owns(node: string | undefined): boolean {
    const { cluster, shard, totalShards } = this.discovery.settings;
    const selective = cluster.nodes.length > 0 || cluster.nodeSelector !== undefined;
    if (node === undefined) return !selective && totalShards === 1;
    return shard === (this.shards.get(node) ?? (selective ? undefined : shardOf(node, totalShards)));
  }

  /** `onTried` is called once the first list has succeeded or failed. */
  follow(onTried: () => void): Promise<void> {
    const { cluster } = this.discovery.settings;
    const report = reportSource(this.discovery, 'nodes');
    const noNodes: Problem = { reason: 'no-signal', detail: NO_NODES };
    let works = false;
    return follow<ListedNode, true>(
      this.discovery,
      nodeCollection(cluster),
      {
        read: (object) => readNode(object, cluster),
        keyOf: ({ state }) => state.name,
        update: (node) => {
          this.update(node);
          if (works) report();
          return true;
        },
        remove: (name) => {
          this.shards.delete(name);
          this.drop(name);
        },
      },
      (problem) => {
        works = !problem;
        report(problem ?? (this.shards.size === 0 ? noNodes : undefined));
        onTried();
      },
    );
  }

  private update({ state, object }: ListedNode): void {
    const { settings, emit } = this.discovery;
    const labels = objectOf(objectOf(objectOf(object).metadata).labels);
    // The first shard judges controller-managers, and may have to read them from their nodes' summaries.
    const isControlPlane = CONTROL_PLANE_LABELS.some((label) => label in labels);
    const shard = isControlPlane ? 0 : shardOf(state.name, settings.totalShards);
    this.shards.set(state.name, shard);
    if (shard !== settings.shard) {
      this.drop(state.name);
      return;
    }
    // A new machine under an old name must not inherit its history.
    if (this.own.get(state.name)?.createdAt !== state.createdAt) this.drop(state.name);
    const before = this.own.get(state.name);
    if (JSON.stringify(before) !== JSON.stringify(state)) {
      this.own.set(state.name, state);
      emit({ kind: 'node', type: before ? 'MODIFIED' : 'ADDED', node: state });
    }
    this.updateTarget({ state, object });
  }

  private updateTarget({ state: { name, virtual, ready }, object }: ListedNode): void {
    const { settings, connection, fleet, emit, log } = this.discovery;
    const target = virtual
      ? undefined
      : kubeletTarget(name, object, settings.cluster.addressTypes, connection);
    if (typeof target === 'object') {
      this.unaddressed.delete(name);
      fleet.set(target);
    } else if (target === undefined) {
      const id = { node: name, component: 'kubelet' } as const;
      if (fleet.delete(id)) emit({ kind: 'target-gone', ...id });
    } else if (ready && !this.unaddressed.has(name)) {
      // Only once it is ready: a node that is joining often has no address yet.
      this.unaddressed.add(name);
      log.warn({ node: name }, target);
    }
  }

  private drop(name: string): void {
    const node = this.own.get(name);
    if (!node) return;
    this.own.delete(name);
    this.unaddressed.delete(name);
    this.discovery.fleet.delete({ node: name, component: 'kubelet' });
    this.discovery.emit({ kind: 'node', type: 'DELETED', node });
  }
}
