import { causes } from '../../causes/index.js';
import type { AlertingSettings, Job } from '../../model/alerting-settings.js';
import { inCluster, inPairs, type Board } from './board.js';
import { graph, list } from './panels.js';

const NAMES_ITS_NODE: Job[] = ['kubelet', 'cadvisor'];

export function rulesOnly(settings: AlertingSettings): Board {
  const query = inCluster(settings, (job) => (NAMES_ITS_NODE.includes(job) ? ['node=~"$node"'] : []));
  const labels = ['alertname', 'alertstate', 'node', 'component', 'namespace', 'workload', 'container'];
  const alerts = `{alertname=~"Kubeleak.*Suspected", ${query.cluster}="$cluster"}`;
  const memory = query.select('kubelet', 'process_resident_memory_bytes');
  const tables = [
    {
      title: 'Suspected leaks',
      description:
        'Pending and firing alerts of the rules-only set, on all nodes. The rules are silent where the exporter runs.',
      expr: `topk(200, count by (${labels.join(', ')}) (ALERTS${alerts}))`,
      labels,
      value: { name: 'alerts', unit: 'short' },
    },
    {
      title: 'Top growers',
      description:
        "The trend of the kubelets' resident memory over the last hour. New pods and restarts move it too.",
      expr: `topk(20, max by (node) (deriv(${memory}[1h])) * 3600)`,
      labels: ['node'],
      value: { name: 'growth in an hour', unit: 'bytes' },
    },
  ];
  const panels = causes.flatMap(({ guide }) => ('panels' in guide.rulesOnly ? guide.rulesOnly.panels : []));
  return {
    uid: 'kubeleak-rules-only',
    title: 'kubeleak / Rules only',
    description: 'Signs of memory leaks in what kube-prometheus-stack already scrapes.',
    nodes: { job: 'kubelet', metric: 'up', choose: 'many' },
    lines: [
      tables.map((table) => list(table, false)),
      ...inPairs(panels.map((panel) => graph(panel, query))),
    ],
  };
}
