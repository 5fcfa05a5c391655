import { METRICS } from '../../model/metrics.js';
import { own } from '../../promql/series.js';
import type { RuleSettings } from '../settings.js';
import { type Board, causePanels, inCluster, inPairs, labelVariable } from './board.js';
import { UIDS } from './links.js';
import { graph } from './panels.js';
import { containerFindings, namespaceVariable } from './tables.js';

export function oomKills(settings: RuleSettings): Board {
  const query = inCluster(settings, () => ['namespace=~"$namespace"', 'node=~"$node"', 'container!=""']);
  const overTime = graph({
    title: 'Containers with a finding',
    description: 'A spike needs a higher limit. For a leak, a higher limit only delays the kill.',
    unit: 'short',
    legend: '{{cause}}',
    expr: `count by (cause) (group by (cause, namespace, pod, container) (${own(query, METRICS.finding)}))`,
  });
  return {
    uid: UIDS.oomKills,
    title: 'kubeleak / OOM kills',
    description: 'Containers that were OOM-killed or will be, and whether by a spike or a leak.',
    variables: [
      namespaceVariable(settings),
      labelVariable('node', own(inCluster(settings), METRICS.targetUp, 'component="kubelet"')),
    ],
    lines: [
      [containerFindings(query, settings)],
      ...inPairs([overTime, ...causePanels('containers', query)]),
    ],
  };
}
