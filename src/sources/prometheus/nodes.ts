// A node's own memory, from node-exporter or else from cAdvisor's root cgroup, which leaves out the kernel's memory.
import type { Summary } from '../../model/summary.js';
import { matchers, type Selectors } from './scope.js';
import { type Load, nodeOf, type Tables } from './table.js';

type NodeQuery = 'available' | 'workingSet' | 'rss' | 'usage' | 'booted' | 'pods';
export type NodeTables = Partial<Tables<NodeQuery>>;

function nodeQueries({ cadvisor, nodeExporter }: Selectors): Record<NodeQuery, string> {
  const select = (metric: string, more = ''): string => `${metric}{${matchers(cadvisor, more)}}`;
  const ofNode = (series: string): string => `max by (node, instance) (${series})`;
  const root = (metric: string): string => ofNode(select(`container_${metric}`, 'id="/"'));
  const exported = (metric: string): string => `max by (instance) (node_${metric}{${nodeExporter}})`;
  const sum = (...names: string[]): string =>
    `(${names.map((name) => exported(`memory_${name}_bytes`)).join(' + ')})`;
  // node-exporter knows its node by the host's name. An address that has been reused has two for a while.
  const named = (expression: string): string =>
    `max by (node) (label_replace(max by (instance, nodename) (node_uname_info{${nodeExporter}}) * on (instance) group_left () (${expression}), "node", "$1", "nodename", "(.+)"))`;
  const either = (fromCadvisor: string, fromExporter: string): string =>
    `${named(fromExporter)} or on (node) (${fromCadvisor})`;
  // As the kubelet counts it: page cache in use is taken.
  const available = sum('MemFree', 'Inactive_file', 'SReclaimable');
  const total = exported('memory_MemTotal_bytes');
  const containers = select('container_memory_working_set_bytes', 'pod!="", container!~"POD|"');
  return {
    available: either(
      `${ofNode(select('machine_memory_bytes'))} - ${root('memory_working_set_bytes')}`,
      available,
    ),
    workingSet: either(root('memory_working_set_bytes'), `${total} - ${available}`),
    rss: either(root('memory_rss'), sum('AnonPages')),
    usage: either(root('memory_usage_bytes'), `${total} - ${sum('MemFree')}`),
    booted: either(root('start_time_seconds'), exported('boot_time_seconds')),
    pods: `${ofNode(select('container_memory_working_set_bytes', 'id=~"/kubepods(.slice)?"'))} or sum by (node, instance) (max by (node, instance, namespace, pod, container) (${containers}))`,
  };
}

/** Asks for no more if nothing is known of the nodes, since the sum over containers is costly. */
export async function readNodes(load: Load, selectors: Selectors): Promise<NodeTables> {
  const { available, ...others } = nodeQueries(selectors);
  const first = await load({ available }, nodeOf);
  return first.available.points === 0 ? {} : { ...first, ...(await load(others, nodeOf)) };
}

/** The part of a summary that is about the node itself. */
export function nodeFigures(
  tables: NodeTables,
  node: string,
  index: number,
): Pick<Summary, 'availableBytes' | 'node' | 'system'> {
  const at = (name: NodeQuery): number | undefined => tables[name]?.at(node, index);
  return {
    availableBytes: at('available'),
    node: {
      startTime: at('booted'),
      workingSetBytes: at('workingSet'),
      rssBytes: at('rss'),
      usageBytes: at('usage'),
    },
    system: [{ name: 'pods', workingSetBytes: at('pods') }],
  };
}
