import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { gaugePanel } from '../promql.js';
import { ENTER_NODE, NODE_AT_RISK } from '../steps.js';

export const guide: Guide = {
  alert: {
    name: 'KubeleakRuntimeLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'The container runtime of a node keeps growing.',
    description: 'reports that the container runtime keeps growing.',
  },
  rulesOnly: {
    cannotSee: "kube-prometheus-stack drops the runtime's cgroup, and does not scrape the Summary API.",
  },
  panels: [
    gaugePanel(METRICS.runtimeMemory, ['node'], {
      title: 'Container runtime memory',
      description:
        "Anonymous memory of the runtime's cgroup. Empty unless the kubelet is told of it by --runtime-cgroups.",
      unit: 'bytes',
    }),
  ],
  runbook: {
    meaning:
      'The memory of containerd or CRI-O keeps growing, page cache aside. Exec probes and abandoned exec sessions are common triggers.',
    impact: NODE_AT_RISK,
    diagnosis: [
      ENTER_NODE,
      {
        text: 'See whether the daemon itself grows, or its shims pile up.',
        command: "ps -eo rss,etime,args --sort=-rss | grep -E 'containerd|crio|conmon' | head",
      },
      {
        text: 'Compare the number of shims with the number of pods. containerd needs one for each.',
        command: 'pgrep -c containerd-shim\ncrictl pods --quiet --state Ready | wc -l',
      },
    ],
    mitigation: [
      {
        text: 'Restart the runtime (`crio` for CRI-O) to free the memory for now. Containers keep running.',
        command: 'systemctl restart containerd',
      },
      { text: 'Look for a fix in newer releases of the runtime, and upgrade.', command: 'crictl version' },
    ],
  },
};
