import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { own, topTen, withLabel } from '../promql.js';
import { ENTER_NODE } from '../steps.js';

export const guide: Guide = {
  alert: {
    name: 'KubeleakStatsHang',
    severity: 'critical',
    for: '1m',
    scope: 'process',
    summary: 'Stats requests to a kubelet never return.',
    description: 'is alive, but its stats requests never return, and each one costs it memory.',
    culprit: 'No answer comes from',
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 10, unit: 'stuck requests' },
    precedence: { rank: 0 },
    description: 'is alive, but requests pile up in it or its /metrics times out.',
    method:
      'Stats requests stay in flight, or `/metrics` times out while `/metrics/cadvisor` answers. From Kubernetes 1.26, a hang of the summary alone leaves no trace.',
    condition: ({ cluster, select, threshold }) => {
      const labels = `${cluster}, node`;
      const stuck = select('kubelet', 'kubelet_http_inflight_requests', 'path=~"stats.*"');
      const silent = `${select('kubelet', 'up')} == 0`;
      const either = [
        `sum by (${labels}) (min_over_time(${stuck}[2m])) >= ${threshold}`,
        `or max by (${labels}) (${select('kubelet', 'scrape_duration_seconds')} > 5 and ${silent})`,
        `  and on (${labels}) ${select('cadvisor', 'up')} == 1`,
      ];
      return {
        when: withLabel(either.join('\n'), 'component', 'kubelet'),
        holdWhile: withLabel(silent, 'component', 'kubelet'),
      };
    },
    panels: [
      {
        title: 'Time to scrape /metrics',
        description: 'The ten slowest kubelets. A flat line at the scrape timeout is a hang or a dead node.',
        unit: 's',
        legend: '{{node}}',
        query: ({ select }) => topTen('max by (node)', select('kubelet', 'scrape_duration_seconds')),
      },
    ],
  },
  panels: [
    {
      title: 'Age of the outstanding request',
      description: 'kubeleak holds one request open for each path. A line that keeps rising is a hang.',
      unit: 's',
      views: ['node'],
      legend: '{{path}}',
      query: (query) => `max by (path) (${own(query, METRICS.requestPending)})`,
    },
  ],
  runbook: {
    meaning:
      'The kubelet accepts requests for stats and never answers them. Most often the container runtime is blocked on a container that it has lost track of.',
    impact:
      '`kubectl top` and autoscalers lose the node. Up to Kubernetes 1.28, requests that clients give up on stay in the kubelet, until the node runs out of memory.',
    diagnosis: [
      {
        text: 'Confirm it through metrics-server, which adds no request of your own.',
        command: 'kubectl top node "$NODE"',
      },
      ENTER_NODE,
      {
        text: 'Look for a containerd task with PID 0 and the status UNKNOWN.',
        command: 'ctr --namespace k8s.io task ls',
      },
      {
        text: 'With any runtime: if this times out, the fault is below the kubelet.',
        command: 'timeout 20 crictl stats',
      },
    ],
    mitigation: [
      {
        text: 'Check that systemd will start containerd again: this must print `Restart=always`.',
        command: 'systemctl show containerd --property=Restart',
      },
      {
        text: "Stop the main containerd process only. Containers keep running, and the kubelet's memory returns over about an hour. Restarting the kubelet would free the memory but leave the fault.",
        command: 'kill -TERM "$(systemctl show containerd --property=MainPID --value)"',
      },
    ],
  },
};
