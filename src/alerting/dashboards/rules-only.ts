import { causes } from '../../causes/index.js';
import type { Panel } from '../../model/guide.js';
import { CONTAINERS } from '../../promql/containers.js';
import { topTen } from '../../promql/panels.js';
import type { RuleSettings } from '../settings.js';
import { type Board, inCluster, inPairs, labelVariable } from './board.js';
import { UIDS } from './links.js';
import { graphOf, list, type Table } from './panels.js';

const JOB_GAUGES: [metric: string, title: string, Panel['unit']][] = [
  ['process_resident_memory_bytes', 'Memory', 'bytes'],
  ['go_goroutines', 'Goroutines', 'short'],
  ['process_open_fds', 'File descriptors', 'short'],
  ['scrape_samples_scraped', 'Series', 'short'],
];

function jobPanel([metric, title, unit]: (typeof JOB_GAUGES)[number]): Omit<Panel, 'views'> {
  const highest = (series: string): string => `(${topTen('max by (job, instance)', series)})`;
  return {
    title: `${title} of the control plane and other jobs`,
    description: 'The ten highest replicas of each job. An alert names the job, and this shows the replica.',
    unit,
    legend: '{{job}} {{instance}}',
    query: ({ select, jobs }) =>
      highest(select('controllerManager', metric)) + jobs((job) => ` or ${highest(select(job, metric))}`),
  };
}

export function rulesOnly(settings: RuleSettings): Board {
  const query = inCluster(settings, (job) =>
    job === 'kubelet' || job === 'cadvisor' ? ['node=~"$node"'] : [],
  );
  const labels = [
    'alertname',
    'alertstate',
    'node',
    'component',
    'target',
    'namespace',
    'workload',
    'container',
  ];
  const alerts = `{alertname=~"Kubeleak.*Suspected", ${query.cluster}="$cluster"}`;
  const memory = query.select('kubelet', 'process_resident_memory_bytes');
  const tables: Table[] = [
    {
      title: 'Suspected leaks',
      description:
        'Pending and firing alerts of the rules-only set, on all nodes. The rules are silent where the exporter runs.',
      labels,
      values: [{ name: 'alerts', expr: `topk(200, count by (${labels.join(', ')}) (ALERTS${alerts}))` }],
      unit: 'short',
    },
    {
      title: 'Top growers',
      description:
        "The trend of the kubelets' resident memory over the last hour. New pods and restarts move it too.",
      labels: ['node'],
      values: [{ name: 'growth in an hour', expr: `topk(20, max by (node) (deriv(${memory}[1h])) * 3600)` }],
      unit: 'bytes',
    },
    {
      title: 'Largest containers',
      description: 'Anonymous memory, at the end of the time range.',
      labels: ['namespace', 'pod', 'container'],
      values: [
        {
          name: 'memory',
          expr: `topk(20, max by (namespace, pod, container) (${query.select('cadvisor', 'container_memory_rss', CONTAINERS)}))`,
        },
      ],
      unit: 'bytes',
    },
  ];
  const panels = causes.flatMap(({ guide }) => ('panels' in guide.rulesOnly ? guide.rulesOnly.panels : []));
  return {
    uid: UIDS.rulesOnly,
    title: 'kubeleak / Rules only',
    description: 'Signs of memory leaks in what kube-prometheus-stack already scrapes.',
    variables: [labelVariable('node', inCluster(settings).select('kubelet', 'up'))],
    lines: [
      tables.map((table) => list(table)),
      ...inPairs([...panels, ...JOB_GAUGES.map(jobPanel)].map((panel) => graphOf(panel, query))),
    ],
  };
}
