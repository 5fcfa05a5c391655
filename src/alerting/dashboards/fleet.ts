import type { Query } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { topTen } from '../../promql/panels.js';
import { own } from '../../promql/series.js';
import type { RuleSettings } from '../settings.js';
import { type Board, inCluster, labelVariable } from './board.js';
import { TO_NODE, UIDS } from './links.js';
import { figure, graph, list, type PanelBuilder } from './panels.js';
import {
  containerFindings,
  familiesTable,
  growersTable,
  kubeletFindings,
  namespaceVariable,
  processFindings,
  unknownTable,
} from './tables.js';

const KUBELET = 'component="kubelet"';
const SUBJECT = ['node', 'component', 'target', 'namespace', 'workload', 'container'];

export function fleet(settings: RuleSettings): Board {
  const query = inCluster(settings, () => ['node=~"$node"']);
  const containers = inCluster(settings, () => ['node=~"$node"', 'namespace=~"$namespace"']);
  const kubelets = inCluster(settings, () => ['node=~"$node"', 'node!=""', KUBELET]);
  const memory = own(query, METRICS.residentMemory, KUBELET);
  const versions = `group by (node, version) (${own(query, METRICS.targetInfo, KUBELET)})`;
  return {
    uid: UIDS.fleet,
    title: 'kubeleak / Fleet',
    description: 'Memory leaks across a cluster, and their causes.',
    variables: [
      namespaceVariable(settings),
      labelVariable('node', own(inCluster(settings), METRICS.targetUp)),
    ],
    lines: [
      figures(query),
      [containerFindings(containers, settings)],
      [kubeletFindings(query, settings), processFindings(query, settings)],
      [
        growersTable(kubelets, ['node'], [TO_NODE]),
        familiesTable(kubelets, ['node'], [TO_NODE]),
        unknownTable(query),
      ],
      [
        graph({
          title: 'Largest kubelets',
          description: 'Resident memory of the ten largest.',
          unit: 'bytes',
          legend: '{{node}}',
          expr: topTen('max by (node)', memory),
        }),
        graph({
          title: 'Memory by kubelet version',
          description: 'The 90th percentile of resident memory. A version that grows alone has a bug.',
          unit: 'bytes',
          legend: '{{version}}',
          expr: `quantile by (version) (0.9, ${versions} * on (node) group_left () max by (node) (${memory}))`,
        }),
      ],
      latency(kubelets),
    ],
  };
}

function figures(query: Query): PanelBuilder[] {
  const up = own(query, METRICS.targetUp, `${KUBELET}, path=~"/metrics|/stats/summary"`);
  const nodes = `count(group by (node) (${up}))`;
  // Zero only while kubeleak reports.
  const count = (series: string): string => `count(${series}) or ${nodes} * 0`;
  const subjects = (series: string): string => `group by (cause, ${SUBJECT.join(', ')}) (${series})`;
  return [
    figure({
      title: 'Findings',
      description: 'Open findings, with the pods of a workload on one node counted once.',
      expr: count(subjects(own(query, METRICS.finding))),
      warn: 'orange',
    }),
    figure({
      title: 'Out of memory within a day',
      description: 'Findings whose node or container runs out within 24 hours.',
      expr: count(subjects(`${own(query, METRICS.findingExhaustion)} - time() < 86400`)),
      warn: 'red',
    }),
    figure({
      title: 'Kubelets not answering',
      description: 'The last poll of /metrics or of the summary failed.',
      expr: count(`min by (node) (max by (node, path) (${up})) == 0`),
      warn: 'orange',
    }),
    figure({ title: 'Kubelets watched', description: 'Kubelets that kubeleak polls.', expr: nodes }),
  ];
}

function latency(query: Query): PanelBuilder[] {
  const part = (suffix: string): string =>
    query.select('kubeleak', `${METRICS.requestDuration.name}_${suffix}`, 'path="/stats/summary"');
  return [
    list({
      title: 'Slowest stats',
      description:
        'The 99th percentile of /stats/summary over an hour, timeouts included. It cannot read above 10 seconds.',
      labels: ['node'],
      values: [
        {
          name: 'p99',
          expr: `topk(20, histogram_quantile(0.99, sum by (node, le) (rate(${part('bucket')}[1h]))) > 0)`,
        },
      ],
      unit: 's',
      links: [TO_NODE],
    }),
    graph({
      title: 'Stats latency',
      description: 'The mean time of /stats/summary on the slowest node at each moment.',
      unit: 's',
      legend: 'slowest node',
      expr: `max(rate(${part('sum')}[10m]) / (rate(${part('count')}[10m]) > 0))`,
    }),
  ];
}
