import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { HOUR, MiB } from '../../model/units.js';
import { gaugePanel, kubeletPanel, scrapedClimb } from '../promql.js';
import { ENTER_NODE, NODE_AT_RISK, RESTART, UPGRADE } from '../steps.js';

const RESIDENT = 'process_resident_memory_bytes';
const PROCESS = '/proc/$(pidof -s "${COMPONENT:-kubelet}")';

export const guide: Guide = {
  alert: {
    name: 'KubeleakUnexplainedGrowth',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component grows outside its Go heap.',
    description: 'keeps growing, though its Go heap does not.',
    culprit: 'What grows is',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 7, unit: 'MiB an hour' },
    precedence: { rank: 60, quietFor: '4h' },
    description: 'grows by {{ $value | humanize }} MiB an hour, and no other rule explains it.',
    method: 'Resident memory rises in three steps of 4 hours. It does not look at threads.',
    condition: (query) =>
      scrapedClimb(query, {
        metric: RESIDENT,
        components: ['kubelet', 'controller-manager'],
        step: 4 * HOUR,
        scale: MiB,
        perPod: 3 * MiB,
      }),
    panels: [
      kubeletPanel(RESIDENT, {
        title: 'Kubelet memory',
        description: 'Resident memory of the ten largest kubelets.',
        unit: 'bytes',
      }),
    ],
  },
  panels: [
    gaugePanel(METRICS.threads, ['node', 'controller-manager'], {
      title: 'Threads',
      description: 'Go adds a thread for each system call that blocks, as on a dead network mount.',
      unit: 'short',
    }),
  ],
  runbook: {
    meaning:
      'Resident memory or threads keep growing, and the live Go heap does not. Mapped files, C libraries and thread stacks are outside the heap.',
    impact: `${NODE_AT_RISK} Go also aborts a process at 10,000 threads.`,
    diagnosis: [
      ENTER_NODE,
      {
        text: 'See which kind of memory it is. `RssFile` can be reclaimed; `RssAnon` cannot. `COMPONENT` is `kubelet` or `kube-controller-manager`.',
        command: `grep -E '^(Rss|Threads)' "${PROCESS}/status"`,
      },
      {
        text: 'If threads pile up, see where they wait.',
        command: `grep -h '' "${PROCESS}"/task/*/wchan | sort | uniq -c | sort -rn | head`,
      },
    ],
    mitigation: [
      { text: 'If threads wait on NFS or another network file system, repair or unmount it first.' },
      RESTART,
      UPGRADE,
    ],
  },
};
