import type { Listing } from '../../formats/kubectl/listing.js';
import type { MetricsPage } from '../../model/census.js';
import type { Profile } from '../../model/profile.js';
import type { Observation } from '../../model/snapshot.js';
import type { Summary } from '../../model/summary.js';
import { type Component, type Path, PATHS } from '../../model/target.js';
import { podsOf } from './pods.js';

/** What a file shows of one moment. `name` stands for its node until something better is known. */
export type Dump = { name: string } & (
  { page: MetricsPage } | { summary: Summary } | { listing: Listing } | { profile: Profile }
);

const CONTROLLER_FAMILY =
  /^(?:node_collector_|(?:\w+_)?controller_|attachdetach_|garbage_?collector|deployment_depth$|leader_election_)/;
const CONTROLLER_QUEUES = new Set(['deployment', 'replicaset', 'daemonset', 'job', 'noexec_taint_pod']);

/** A page does not say who served it, or where, but its families do. */
export function originOf({ families, vitals }: MetricsPage): { component: Component; path: Path } {
  const has = (pattern: RegExp): boolean => families.some(({ name }) => pattern.test(name));
  if (has(/^kubelet_/)) return { component: 'kubelet', path: PATHS.metrics };
  if (has(/^(?:cadvisor_version_info|container_memory_)/))
    return { component: 'kubelet', path: PATHS.cadvisor };
  if (has(/^prober_/) && !has(/^go_/)) return { component: 'kubelet', path: PATHS.probes };
  const controls =
    has(CONTROLLER_FAMILY) || vitals.queueDepths?.some(([queue]) => CONTROLLER_QUEUES.has(queue));
  return { component: controls ? 'controller-manager' : 'kubelet', path: PATHS.metrics };
}

/** What would be the same target's same path, if two dumps came from one node. */
function slotOf(dump: Dump): string | undefined {
  if ('page' in dump) return Object.values(originOf(dump.page)).join();
  return 'summary' in dump ? PATHS.summary : undefined;
}

/** The one node that all the dumps can be taken to come from, if `--node` or a summary names it. */
export function commonNode(dumps: Dump[], nodes: string[]): string | undefined {
  const slots = dumps.flatMap((dump) => slotOf(dump) ?? []);
  if (new Set(slots).size < slots.length) return undefined;
  if (nodes.length === 1) return nodes[0];
  return dumps.flatMap((dump) => ('summary' in dump ? dump.summary.nodeName : []))[0];
}

function sampleOf(dump: Dump, node: string | undefined, time: number): Observation[] {
  const sample = { kind: 'sample', time } as const;
  if ('page' in dump)
    return [{ ...sample, node: node ?? dump.name, ...originOf(dump.page), page: dump.page }];
  if (!('summary' in dump)) return [];
  const { summary } = dump;
  return [
    {
      ...sample,
      node: node ?? summary.nodeName ?? dump.name,
      component: 'kubelet',
      path: PATHS.summary,
      summary,
    },
  ];
}

/** Saved responses as one moment of one cluster. Nodes and pods come first, as the rest is judged by what is known of them. */
export function observationsOf(dumps: Dump[], node: string | undefined, time: number): Observation[] {
  const lists = dumps.filter((dump) => 'listing' in dump);
  const nodes = lists.flatMap(({ listing }) => listing.nodes);
  const tellsOfPods = lists.some(({ listing }) => listing.listsPods || listing.nodes.length === 0);
  return [
    ...(nodes.length > 0 ? [{ kind: 'source', time, source: 'nodes' } as const] : []),
    ...(tellsOfPods ? [{ kind: 'source', time, source: 'pods' } as const] : []),
    ...nodes.map((each): Observation => ({ kind: 'node', time, type: 'ADDED', node: each })),
    ...podsOf(lists, node).map((pod): Observation => ({ kind: 'pod', time, type: 'ADDED', pod })),
    ...dumps.flatMap((dump) => sampleOf(dump, node, time)),
  ];
}
