import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { HOUR, MiB } from '../../model/units.js';
import { gaugePanel, kubeletPanel, scrapedClimb } from '../promql.js';
import { COMPARE_HEAPS, NODE_AT_RISK, PROFILE_CONTROLLER_MANAGER, RESTART, UPGRADE } from '../steps.js';

// Every version has it, and it does not saw up and down as the heap in use does.
const GOAL = 'go_memstats_next_gc_bytes';

export const guide: Guide = {
  alert: {
    name: 'KubeleakHeapLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'The live heap of a Kubernetes component keeps growing.',
    description: 'keeps more and more objects alive on its Go heap.',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 7, unit: 'MiB an hour' },
    precedence: { rank: 50, quietFor: '4h' },
    description: 'lets its Go heap grow by {{ $value | humanize }} MiB an hour.',
    method: "The collector's goal, about twice the live heap, rises in three steps of 4 hours.",
    condition: (query) =>
      scrapedClimb(query, {
        metric: GOAL,
        components: ['kubelet', 'controller-manager'],
        step: 4 * HOUR,
        scale: MiB,
        perPod: 3 * MiB,
      }),
    panels: [
      kubeletPanel(GOAL, {
        title: 'Go heap goal',
        description: 'The size at which the next collection starts: about twice the live heap.',
        unit: 'bytes',
      }),
    ],
  },
  panels: [
    gaugePanel(METRICS.heap, ['node', 'controller-manager'], {
      title: 'Live Go heap',
      description: 'What survives collection. Resident memory is about twice this.',
      unit: 'bytes',
    }),
  ],
  runbook: {
    meaning:
      'Memory that survives garbage collection keeps growing, while goroutines, descriptors and series do not. Some map or cache is never pruned.',
    impact: NODE_AT_RISK,
    diagnosis: [COMPARE_HEAPS, PROFILE_CONTROLLER_MANAGER],
    mitigation: [RESTART, UPGRADE],
  },
};
