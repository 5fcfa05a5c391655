import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { HOUR } from '../../model/units.js';
import { gaugePanel, kubeletPanel, scrapedClimb } from '../promql.js';
import { GROUP_GOROUTINES, NODE_AT_RISK, PROFILE_CONTROLLER_MANAGER, RESTART, UPGRADE } from '../steps.js';

const caption = {
  title: 'Goroutines',
  description: 'A healthy count follows the number of pods.',
  unit: 'short',
} as const;

export const guide: Guide = {
  alert: {
    name: 'KubeleakGoroutineLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component leaks goroutines.',
    description: 'starts goroutines that never end.',
    items: 'goroutines',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 60, unit: 'goroutines an hour' },
    precedence: { rank: 40, quietFor: '4h' },
    description: 'gains {{ $value | humanize }} goroutines an hour.',
    method: 'Goroutines rise in three steps of 4 hours.',
    condition: (query) =>
      scrapedClimb(query, {
        metric: 'go_goroutines',
        components: ['kubelet', 'controller-manager'],
        step: 4 * HOUR,
        perPod: 12,
      }),
    panels: [kubeletPanel('go_goroutines', caption)],
  },
  panels: [gaugePanel(METRICS.goroutines, ['node', 'controller-manager'], caption)],
  runbook: {
    meaning:
      'Goroutines pile up, and neither streams, connections nor new pods explain them. The usual sources are informers that are never stopped, and calls to a plugin that never return.',
    impact: `Each goroutine holds its stack and all that it points to. ${NODE_AT_RISK}`,
    diagnosis: [
      { ...GROUP_GOROUTINES, text: `${GROUP_GOROUTINES.text} The commonest stack names the source.` },
      PROFILE_CONTROLLER_MANAGER,
    ],
    mitigation: [RESTART, UPGRADE],
  },
};
