import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { HOUR } from '../../model/units.js';
import { gaugePanel, kubeletPanel, scrapedClimb } from '../promql.js';
import { ENTER_NODE, GROUP_GOROUTINES, RESTART, UPGRADE } from '../steps.js';

const caption = {
  title: 'Open file descriptors',
  description: 'Growth here while streams are flat means leaked connections.',
  unit: 'short',
} as const;

export const guide: Guide = {
  alert: {
    name: 'KubeleakConnectionLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component leaks file descriptors.',
    description: 'keeps opening file descriptors, and streams do not explain them.',
    items: 'descriptors',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 30, unit: 'descriptors an hour' },
    precedence: { rank: 30, quietFor: '4h' },
    description: 'gains {{ $value | humanize }} file descriptors an hour.',
    method: 'Open descriptors rise in three steps of 4 hours.',
    condition: (query) =>
      scrapedClimb(query, {
        metric: 'process_open_fds',
        components: ['kubelet', 'controller-manager'],
        step: 4 * HOUR,
        perPod: 2,
      }),
    panels: [kubeletPanel('process_open_fds', caption)],
  },
  panels: [gaugePanel(METRICS.openFds, ['node', 'controller-manager'], caption)],
  runbook: {
    meaning:
      'The process opens connections or files and does not close them. In a kubelet, the usual sources are CSI and device plugins that keep registering again.',
    impact:
      'Each connection holds buffers and goroutines. At the limit on descriptors, the process can no longer start pods or reach the API server.',
    diagnosis: [
      GROUP_GOROUTINES,
      ENTER_NODE,
      {
        text: 'Count the descriptors by what they lead to. `COMPONENT` is `kubelet` or `kube-controller-manager`.',
        command: `ls -l "/proc/$(pidof -s "\${COMPONENT:-kubelet}")/fd" | awk '{ print $NF }' | tr -d 0-9 | sort | uniq -c | sort -rn | head`,
      },
      {
        text: 'Count connections by plugin socket.',
        command: "ss -x | grep -o '[^ ]*\\.sock' | sort | uniq -c | sort -rn | head",
      },
    ],
    mitigation: [
      { text: 'Repair or upgrade the plugin whose socket has the most connections.' },
      RESTART,
      UPGRADE,
    ],
  },
};
