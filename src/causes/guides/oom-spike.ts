import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { byWorkload, killedLately, own } from '../promql.js';
import { DESCRIBE_CONTAINER } from '../steps.js';

export const guide: Guide = {
  alert: {
    name: 'KubeleakOomSpike',
    severity: 'warning',
    for: '1m',
    scope: 'workload',
    summary: 'A container was OOM-killed by a short peak, not a leak.',
    description: 'was OOM-killed by a short peak, not by a leak.',
    evidence: [
      {
        query: (subject) => `${METRICS.findingSuggestedLimit.name}{${subject}}`,
        say: 'Try a limit of {{ .Value | humanize1024 }}.',
      },
    ],
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 1, unit: 'pods killed in an hour' },
    precedence: { rank: 30, quietFor: '1h' },
    description: 'was OOM-killed in {{ $value }} pod(s) within the hour, and no long climb came before.',
    method:
      'An OOM kill in the last hour that no container leak explains. A leak that fills the limit in under 2 hours may land here. It suggests no limit.',
    condition: (query) => ({
      when: `${byWorkload(query, 'count', killedLately(query))} >= ${query.threshold}`,
    }),
    panels: [
      {
        title: 'Restarts of OOM-killed containers',
        description:
          'The ten containers with the most restarts, among those whose last exit was an OOM kill.',
        unit: 'short',
        legend: '{{namespace}}/{{pod}} {{container}}',
        query: ({ select }) => {
          const killed = select(
            'kubeStateMetrics',
            'kube_pod_container_status_last_terminated_reason',
            'reason="OOMKilled"',
          );
          const restarts = select('kubeStateMetrics', 'kube_pod_container_status_restarts_total');
          return `topk(10, max by (namespace, pod, container) (${restarts} and on (namespace, pod, container) ${killed} == 1))`;
        },
      },
    ],
  },
  panels: [
    {
      title: 'Suggested limits after a spike',
      description: 'A limit with room for the peak that killed the container.',
      unit: 'bytes',
      views: ['containers'],
      legend: '{{namespace}}/{{workload}} {{container}}',
      query: (query) =>
        `topk(10, max by (namespace, workload, container) (${own(query, METRICS.findingSuggestedLimit)}))`,
    },
  ],
  runbook: {
    meaning:
      'The container hit its memory limit, though its use was calm before or its life too short to leak. The peak fell between two samples.',
    impact: 'The work in hand was lost, and the same input will kill it again.',
    diagnosis: [
      DESCRIBE_CONTAINER,
      {
        text: 'See what one of those pods was doing when it was killed.',
        command: 'kubectl -n "$NAMESPACE" logs "$POD" -c "$CONTAINER" --previous --tail=50',
      },
    ],
    mitigation: [
      {
        text: 'Raise the limit to at least twice the one that failed. Do not size it from graphs, which miss the peak. For a StatefulSet or DaemonSet, change the kind.',
        command:
          'kubectl -n "$NAMESPACE" set resources "deployment/$WORKLOAD" -c "$CONTAINER" --limits "memory=$LIMIT"',
      },
      { text: 'Or make the peak smaller: stream large inputs, and bound how many are handled at once.' },
    ],
  },
};
