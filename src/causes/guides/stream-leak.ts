import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { MINUTE } from '../../model/units.js';
import { own, scrapedClimb, topTen } from '../promql.js';
import { GROUP_GOROUTINES, LIST_PODS, NODE_AT_RISK, RESTART } from '../steps.js';

// By path: the kubelet does not mark port-forwards as long-running.
const STREAMS = {
  metric: 'kubelet_http_inflight_requests',
  matchers: 'path=~"portForward|exec|attach|containerLogs"',
};

export const guide: Guide = {
  alert: {
    name: 'KubeleakStreamLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'Streams to a kubelet are opened and never closed.',
    description: 'holds ever more streams that are never closed.',
    culprit: 'Their kind is',
    items: 'streams',
  },
  rulesOnly: {
    for: '10m',
    threshold: { default: 40, unit: 'streams an hour' },
    precedence: { rank: 20 },
    description: 'gains {{ $value | humanize }} open streams an hour.',
    method:
      'Streams in flight rise in three steps of 20 minutes. Kubelets without the in-flight gauge show up as a connection leak.',
    condition: (query) =>
      scrapedClimb(query, {
        ...STREAMS,
        aggregate: 'sum',
        components: ['kubelet'],
        step: 20 * MINUTE,
        perPod: 2,
      }),
    panels: [
      {
        title: 'Open streams',
        description: 'Port-forward, exec, attach and log streams, on the ten kubelets with the most.',
        unit: 'short',
        legend: '{{node}} {{path}}',
        query: ({ select }) =>
          topTen('sum by (node, path)', select('kubelet', STREAMS.metric, STREAMS.matchers)),
      },
    ],
  },
  panels: [
    {
      title: 'Requests in flight',
      description: 'A steady few dozen streams are normal. A line that only rises is a leak.',
      unit: 'short',
      views: ['node'],
      legend: '{{kind}}',
      query: (query) => `max by (kind) (${own(query, METRICS.inflight)})`,
    },
  ],
  runbook: {
    meaning:
      'A client keeps opening port-forward, exec, attach or log streams to pods on the node, and does not close them.',
    impact: `Each stream holds memory, goroutines and file descriptors in the kubelet, and more in the runtime. ${NODE_AT_RISK}`,
    diagnosis: [
      { ...LIST_PODS, text: 'List the pods on the node: the streams lead to one of them.' },
      {
        text: "Count who opens streams, and to which pod, in the API server's audit log.",
        command: `jq -r 'select(.objectRef.subresource | IN("portforward", "exec", "attach", "log"))\n  | [.user.username, .objectRef.subresource, .objectRef.name] | @tsv' audit.log | sort | uniq -c | sort -rn | head`,
      },
      {
        ...GROUP_GOROUTINES,
        text: `${GROUP_GOROUTINES.text} Stacks in \`spdystream\` are streams; stacks in \`grpc\` are plugin connections.`,
      },
    ],
    mitigation: [
      {
        text: 'Restart the client, which closes its streams and frees the memory. Then fix it to close each stream when it is done. `streamingConnectionIdleTimeout` has no effect on current kubelets.',
      },
      RESTART,
    ],
  },
};
