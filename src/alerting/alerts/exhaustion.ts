import type { Alert, Runbook } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { MiB, MINUTE } from '../../model/units.js';
import { CONTAINERS } from '../../promql/containers.js';
import { scrapedMemoryGrowth } from '../../promql/scraped.js';
import { HELD, labelsOf, own } from '../../promql/series.js';
import { indent } from '../../promql/text.js';
import { inTurn, sh } from '../../causes/advice/shell.js';
import { RESTART } from '../../causes/advice/steps.js';

const runbook: Runbook = {
  meaning:
    'A leak will use up the memory of the node within hours. This alert takes the place of the warning about its cause.',
  impact: 'The kubelet will evict pods, the kernel will kill processes, and the node may go NotReady.',
  diagnosis: [
    {
      text: 'See how the node stands.',
      command: ({ node }) =>
        inTurn(sh`kubectl describe node ${node} | grep -A8 '^Conditions'`, sh`kubectl top node ${node}`),
    },
  ],
  mitigation: [
    {
      text: 'Keep new pods away from it, and undo that later with `kubectl uncordon`.',
      command: ({ node }) => sh`kubectl cordon ${node}`,
    },
    {
      ...RESTART,
      text: 'To free the memory for now, restart the process; for `runtime-leak`, the container runtime. Pods keep running. For `node-leak` that frees nothing: drain the node.',
    },
    { text: 'The leak will come back. Follow the runbook of its cause.' },
  ],
};

const common = {
  severity: 'critical',
  for: '5m',
  scope: 'process',
  threshold: { default: 4, unit: 'hours left' },
  precedence: { rank: 10 },
  summary: 'A leak will soon use up the memory of a node.',
} as const;

export const memoryRunningOut: Alert = {
  ...common,
  name: 'KubeleakMemoryRunningOut',
  by: ['cause'],
  description:
    "will use up the node's memory in about {{ $value | humanizeDuration }}. The cause is {{ $labels.cause }}.",
  evidence: [
    {
      query: (subject) => `${METRICS.findingInfo.name}{${subject}, culprit!=""}`,
      say: 'At fault: {{ .Labels.culprit }}.',
    },
    {
      query: (subject) => `${METRICS.findingMemoryGrowth.name}{${subject}} * 3600`,
      say: 'It grows by {{ .Value | humanize1024 }}B an hour.',
    },
  ],
  condition: (query) => {
    const labels = labelsOf(query, 'process', 'cause');
    const [left, soon] = [
      'process:kubeleak_finding:seconds_left',
      'process:kubeleak_finding:current_forecast',
    ];
    const forecast = own(query, METRICS.findingExhaustion, 'component!="", node!="", container=""');
    const found = `group by (${labels}) (${own(query, METRICS.finding, 'container=""')})`;
    return {
      when: `${soon} < ${query.threshold} * 3600`,
      holdWhile: `${HELD.process} unless ${left} >= ${query.threshold} * 3600 * 2`,
      steps: [
        { record: left, expr: `clamp_min(min by (${labels}) (${forecast}) - time(), 0)\nor ${found} * Inf` },
        // The forecast of a finding that cannot be judged is an old one, and its node may long be off.
        {
          record: soon,
          expr: `round(${left}, 60)\nunless on (${labels}) ${own(query, METRICS.unknown)} == 1`,
        },
      ],
    };
  },
  runbook,
};

export const memoryRunningOutSuspected: Alert = {
  ...common,
  name: 'KubeleakMemoryRunningOutSuspected',
  description: "grows fast enough to use up the node's memory in about {{ $value | humanizeDuration }}.",
  condition: (query) => {
    const { cluster, select, threshold } = query;
    const node = `${cluster}, node`;
    const metric = 'process_resident_memory_bytes';
    const fast = scrapedMemoryGrowth({ ...query, threshold: '100' }, metric, 20 * MINUTE, 'kubelet');
    const free = [
      `max by (${node}) (${select('kubeStateMetrics', 'kube_node_status_capacity', 'resource="memory"')})`,
      `- sum by (${node}) (${select('cadvisor', 'container_memory_working_set_bytes', CONTAINERS)})`,
      `- max by (${node}) (${select('kubelet', metric)})`,
    ].join('\n');
    const left = 'node:kubeleak_memory:seconds_left';
    const expr = `clamp_min(${indent(free)}, 0) / ${MiB}\n/ on (${node}) group_right () ${fast.when} * 3600`;
    return {
      when: `round(${left}, 60) < ${threshold} * 3600`,
      holdWhile: fast.holdWhile,
      steps: [...fast.steps, { record: left, expr }],
    };
  },
  method:
    "The kubelet has grown by over 100 MiB an hour for an hour, and at that rate will soon use what its pods leave of the node's memory. Other daemons are not counted, so there may be less time than it says.",
  runbook,
};
