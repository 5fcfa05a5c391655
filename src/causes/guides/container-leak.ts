import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { MINUTE } from '../../model/units.js';
import { byWorkload, floorOf, killedLately, own, topTen } from '../promql.js';
import { DESCRIBE_CONTAINER } from '../steps.js';

const CONTAINERS = 'container!="", container!="POD"';
const STEP = 20 * MINUTE;

export const guide: Guide = {
  alert: {
    name: 'KubeleakContainerLeak',
    severity: 'warning',
    for: '5m',
    scope: 'workload',
    summary: 'A container climbs steadily towards its memory limit.',
    description: 'leaks memory, so a higher limit only delays its OOM kill.',
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 2, unit: 'hours left' },
    precedence: { rank: 20 },
    description: 'climbs steadily, and reaches its memory limit in about {{ $value | humanizeDuration }}.',
    method:
      'Anonymous memory is past half the limit and rises in three steps of 20 minutes without slowing. A cache that fills evenly looks the same until it levels off.',
    condition: (query) => {
      const { cluster, select, threshold } = query;
      const by = `max by (${cluster}, namespace, pod, container)`;
      const level = floorOf(by, select('cadvisor', 'container_memory_rss', CONTAINERS), 2 * MINUTE);
      const limit = `${by} (${select('kubeStateMetrics', 'kube_pod_container_resource_limits', 'resource="memory"')})`;
      const rise = (ago: number): string => `(${level(ago)} - ${level(ago + STEP)})`;
      const rising = `${rise(0)} > ${limit} / 200`;
      const steady = [
        `round((${limit} - ${level(0)}) / (${rising}) * ${STEP}, 60) < ${threshold} * 3600`,
        `and ${level(0)} > ${limit} / 2`,
        ...[STEP, 2 * STEP].map((ago) => `and abs(${rise(ago)} / ${rise(0)} - 1) < 0.35`),
      ];
      return {
        when: byWorkload(query, 'min', steady.join('\n')),
        holdWhile: byWorkload(query, 'group', `${rising}\nor ${killedLately(query)}`),
      };
    },
    panels: [
      {
        title: 'Largest containers',
        description: 'Anonymous memory. A leak is a ramp in every life; a spike leaves no trace.',
        unit: 'bytes',
        legend: '{{namespace}}/{{pod}} {{container}}',
        query: ({ select }) =>
          topTen(
            'max by (namespace, pod, container)',
            select('cadvisor', 'container_memory_rss', CONTAINERS),
          ),
      },
    ],
  },
  panels: [
    {
      title: 'Growth of leaking containers in an hour',
      description: 'The fastest pod of each workload that has a finding.',
      unit: 'bytes',
      views: ['containers'],
      legend: '{{namespace}}/{{workload}} {{container}}',
      query: (query) =>
        `topk(10, max by (namespace, workload, container) (${own(query, METRICS.findingMemoryGrowth)})) * 3600`,
    },
  ],
  runbook: {
    meaning:
      "The container's memory, page cache aside, rises steadily and does not level off. This is a leak in the application.",
    impact:
      'It will be OOM-killed at its limit, and again in each life after that. Replicas that started together die together.',
    diagnosis: [
      DESCRIBE_CONTAINER,
      {
        text: 'See whether the climb began with a rollout. For a StatefulSet or DaemonSet, change the kind.',
        command: 'kubectl -n "$NAMESPACE" rollout history "deployment/$WORKLOAD"',
      },
      { text: "Take two heap profiles some time apart with the application's own tools, and compare them." },
    ],
    mitigation: [
      {
        text: 'If a rollout brought the leak, undo it.',
        command: 'kubectl -n "$NAMESPACE" rollout undo "deployment/$WORKLOAD"',
      },
      {
        text: 'Otherwise restart the pods at a time that you choose, until the leak is fixed. A higher limit only delays the kill.',
        command: 'kubectl -n "$NAMESPACE" rollout restart "deployment/$WORKLOAD"',
      },
    ],
  },
};
