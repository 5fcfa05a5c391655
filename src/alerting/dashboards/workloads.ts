import { own } from '../../promql/series.js';
import { METRICS } from '../../model/metrics.js';
import type { RuleSettings } from '../settings.js';
import { causePanels, inCluster, inPairs, type Board } from './board.js';
import { findingsTable, timeLeftTable } from './findings.js';
import { RESIDENT_MEMORY } from './node.js';
import { graph } from './panels.js';

const CONTAINER = ['namespace', 'workload', 'container'];

export function controllerManager(settings: RuleSettings): Board {
  const matchers = 'component="controller-manager"';
  const query = inCluster(settings, () => ['node=~"$node"', matchers]);
  return {
    uid: 'kubeleak-controller-manager',
    title: 'kubeleak / Controller-manager',
    description: 'The replicas of kube-controller-manager, side by side. Empty on a managed cluster.',
    nodes: { job: 'kubeleak', metric: METRICS.residentMemory.name, matchers, choose: 'many' },
    lines: [
      [findingsTable(query, 'Findings', ['node']), timeLeftTable(query, ['node'])],
      ...inPairs([graph(RESIDENT_MEMORY, query), ...causePanels('controller-manager', query)]),
    ],
  };
}

export function oomKills(settings: RuleSettings): Board {
  const query = inCluster(settings, () => ['node=~"$node"', 'container!=""']);
  const overTime = graph(
    {
      title: 'Containers with a finding',
      description: 'A spike needs a higher limit. For a leak, a higher limit only delays the kill.',
      unit: 'short',
      legend: '{{cause}}',
      query: () =>
        `count by (cause) (group by (cause, namespace, pod, container) (${own(query, METRICS.finding)}))`,
    },
    query,
  );
  return {
    uid: 'kubeleak-oom-kills',
    title: 'kubeleak / OOM kills',
    description: 'Containers that were OOM-killed or will be, and whether by a spike or a leak.',
    nodes: {
      job: 'kubeleak',
      metric: METRICS.targetUp.name,
      matchers: 'component="kubelet"',
      choose: 'many',
    },
    lines: [
      [findingsTable(query, 'Spikes and leaks', [...CONTAINER, 'pod', 'node'])],
      ...inPairs([timeLeftTable(query, CONTAINER), overTime, ...causePanels('containers', query)]),
    ],
  };
}
