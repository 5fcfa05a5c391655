import { topTen } from '../../promql/panels.js';
import { own } from '../../promql/series.js';
import type { Query } from '../../model/guide.js';
import { METRICS, OTHER_FAMILY } from '../../model/metrics.js';
import type { RuleSettings } from '../settings.js';
import { inCluster, type Board } from './board.js';
import { findingsTable, SUBJECT, timeLeftTable, unknownTable } from './findings.js';
import { figure, graph, list, type PanelBuilder } from './panels.js';

const KUBELET = 'component="kubelet"';

export function fleet(settings: RuleSettings): Board {
  const query = inCluster(settings, () => ['node=~"$node"']);
  const memory = own(query, METRICS.residentMemory, KUBELET);
  const versions = `group by (node, version) (${own(query, METRICS.targetInfo, KUBELET)})`;
  return {
    uid: 'kubeleak-fleet',
    title: 'kubeleak / Fleet',
    description: 'Memory leaks across a cluster, and their causes.',
    nodes: { job: 'kubeleak', metric: METRICS.targetUp.name, choose: 'many' },
    lines: [
      figures(query),
      [findingsTable(query, 'Findings', SUBJECT)],
      [timeLeftTable(query, SUBJECT), unknownTable(query)],
      [
        list({
          title: 'Top growers',
          description: 'The trend of resident memory over the last hour. New pods and restarts move it too.',
          expr: `topk(20, max by (node, component, target) (deriv(${own(query, METRICS.residentMemory)}[1h])) * 3600)`,
          labels: ['node', 'component', 'target'],
          value: { name: 'growth in an hour', unit: 'bytes' },
        }),
        list({
          title: 'Largest metric families',
          description: 'A healthy kubelet has one or two thousand series in all.',
          expr: `topk(20, max by (node, component, target, family) (${own(query, METRICS.familySeries, `family!="${OTHER_FAMILY}"`)}))`,
          labels: ['node', 'component', 'target', 'family'],
          value: { name: 'series', unit: 'short' },
        }),
      ],
      [
        graph(
          {
            title: 'Largest kubelets',
            description: 'Resident memory of the ten largest.',
            unit: 'bytes',
            legend: '{{node}}',
            query: () => topTen('max by (node)', memory),
          },
          query,
        ),
        graph(
          {
            title: 'Memory by kubelet version',
            description: 'The 90th percentile of resident memory. A version that climbs alone has a bug.',
            unit: 'bytes',
            legend: '{{version}}',
            query: () =>
              `quantile by (version) (0.9, ${versions} * on (node) group_left () max by (node) (${memory}))`,
          },
          query,
        ),
      ],
      latency(query),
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
    figure(
      {
        title: 'Findings',
        description: 'Open findings, with the pods of a workload on one node counted once.',
      },
      count(subjects(own(query, METRICS.finding))),
      'orange',
    ),
    figure(
      {
        title: 'Out of memory within a day',
        description: 'Findings whose node or container runs out within 24 hours.',
      },
      count(subjects(`${own(query, METRICS.findingExhaustion)} - time() < 86400`)),
      'red',
    ),
    figure(
      { title: 'Kubelets not answering', description: 'The last poll of /metrics or of the summary failed.' },
      count(`min by (node) (max by (node, path) (${up})) == 0`),
      'orange',
    ),
    figure({ title: 'Kubelets watched', description: 'Kubelets that kubeleak polls.' }, nodes),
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
      expr: `topk(20, histogram_quantile(0.99, sum by (node, le) (rate(${part('bucket')}[1h]))) > 0)`,
      labels: ['node'],
      value: { name: 'p99', unit: 's' },
    }),
    graph(
      {
        title: 'Stats latency',
        description: 'The mean time of /stats/summary on the slowest node at each moment.',
        unit: 's',
        legend: 'slowest node',
        query: () => `max(rate(${part('sum')}[10m]) / (rate(${part('count')}[10m]) > 0))`,
      },
      query,
    ),
  ];
}
