import type { Listing } from '../../formats/kubectl/listing.js';
import type { Breakdowns } from '../../model/breakdown.js';
import type { MetricsPage } from '../../model/census.js';
import { recognise } from '../../model/kinds.js';
import type { Profile } from '../../model/profile.js';
import type { Observation } from '../../model/snapshot.js';
import type { Summary } from '../../model/summary.js';
import { type Component, type Path, PATHS, type TargetId } from '../../model/target.js';
import { MINUTE } from '../../model/units.js';
import { podsOf } from './pods.js';

/** What a file shows of one moment. `name` stands for its node until something better is known. */
export type Dump = { name: string } & (
  | { page: MetricsPage }
  | { summary: Summary }
  | { listing: Listing }
  | { profile: Profile }
  | { breakdowns: Breakdowns }
);

export type PageDump = Dump & { page: MetricsPage };

/** A page does not say who served it, or where, but its families do. */
export function originOf(page: MetricsPage): { component: Component; path: Path } {
  const has = (pattern: RegExp): boolean => page.families.some(({ name }) => pattern.test(name));
  const component = recognise(page);
  if (component !== 'process') return { component, path: PATHS.metrics };
  if (has(/^(?:cadvisor_version_info|container_memory_)/))
    return { component: 'kubelet', path: PATHS.cadvisor };
  if (has(/^prober_/) && !has(/^go_/)) return { component: 'kubelet', path: PATHS.probes };
  return { component, path: PATHS.metrics };
}

/** A kubelet or a controller-manager is known by its node. Any other process takes the name of its file. */
function idOfPage({ name, page }: { name: string; page: MetricsPage }, node: string | undefined): TargetId {
  const { component } = originOf(page);
  const onNode = component === 'kubelet' || component === 'controller-manager';
  return onNode ? { node: node ?? name, component } : { node: '', component, target: name };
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
    return [{ ...sample, ...originOf(dump.page), ...idOfPage(dump, node), page: dump.page }];
  if (!('summary' in dump)) return [];
  const { summary } = dump;
  const id: TargetId = { node: node ?? summary.nodeName ?? dump.name, component: 'kubelet' };
  return [{ ...sample, ...id, path: PATHS.summary, summary }];
}

/** Saved responses as one moment of one cluster. Nodes and pods come first, as the rest is judged by what is known of them. */
export function observationsOf(
  dumps: Dump[],
  pairs: [PageDump, PageDump][],
  node: string | undefined,
  time: number,
): Observation[] {
  const lists = dumps.filter((dump) => 'listing' in dump);
  const nodes = lists.flatMap(({ listing }) => listing.nodes);
  const tellsOfPods = lists.some(({ listing }) => listing.listsPods || listing.nodes.length === 0);
  return [
    // Pages have no times. An earlier one needs only to come before the rest.
    ...pairs.flatMap(([earlier, { name }]) => sampleOf({ ...earlier, name }, node, time - MINUTE)),
    ...(nodes.length > 0 ? [{ kind: 'source', time, source: 'nodes' } as const] : []),
    ...(tellsOfPods ? [{ kind: 'source', time, source: 'pods' } as const] : []),
    ...nodes.map((each): Observation => ({ kind: 'node', time, type: 'ADDED', node: each })),
    ...podsOf(lists, node).map((pod): Observation => ({ kind: 'pod', time, type: 'ADDED', pod })),
    ...dumps.flatMap((dump) => sampleOf(dump, node, time)),
  ];
}
