import type { Panel } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { gaugePanel } from '../../promql/panels.js';
import { own } from '../../promql/series.js';
import type { RuleSettings } from '../settings.js';
import { type Board, causePanels, inCluster, inPairs, labelVariable } from './board.js';
import { UIDS } from './links.js';
import { graphOf } from './panels.js';
import { containerFindings, kubeletFindings, unknownTable } from './tables.js';

export const RESIDENT_MEMORY = gaugePanel(METRICS.residentMemory, [], {
  title: 'Resident memory',
  description: 'A leak raises the floor. The saw above it is garbage collection.',
  unit: 'bytes',
});

const NODE_PANELS = [
  gaugePanel(METRICS.availableMemory, [], {
    title: 'Memory available on the node',
    description: 'By default the kubelet starts to evict pods at 100 MiB.',
    unit: 'bytes',
  }),
  gaugePanel(METRICS.pods, [], {
    title: 'Pods',
    description: 'Growth that follows this line is no leak.',
    unit: 'short',
  }),
];

const LATENCY: Omit<Panel, 'views'> = {
  title: 'Request latency',
  description: 'The 99th percentile of polls, timed from outside, timeouts included.',
  unit: 's',
  legend: '{{path}}',
  query: (query) => {
    const buckets = query.select('kubeleak', `${METRICS.requestDuration.name}_bucket`);
    return `histogram_quantile(0.99, sum by (path, le) (rate(${buckets}[15m])))`;
  },
};

export function node(settings: RuleSettings): Board {
  const onNode = inCluster(settings, () => ['node="$node"']);
  const kubelet = inCluster(settings, () => ['node="$node"', 'component=~"kubelet|"']);
  return {
    uid: UIDS.node,
    title: 'kubeleak / Node',
    description: "One node's kubelet, and the evidence for each cause.",
    variables: [
      labelVariable('node', own(inCluster(settings), METRICS.targetUp, 'component="kubelet"'), 'one'),
    ],
    lines: [
      [kubeletFindings(onNode, settings), unknownTable(onNode)],
      [containerFindings(onNode, settings)],
      ...inPairs([
        ...[RESIDENT_MEMORY, ...NODE_PANELS, LATENCY].map((panel) => graphOf(panel, kubelet)),
        ...causePanels('node', kubelet),
      ]),
    ],
  };
}
