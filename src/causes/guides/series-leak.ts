import type { Guide } from '../../model/guide.js';
import { METRICS, OTHER_FAMILY } from '../../model/metrics.js';
import { HOUR } from '../../model/units.js';
import { kubeletPanel, own, scrapedClimb, topTen } from '../promql.js';
import { COUNT_SERIES, LIST_PODS, NODE_AT_RISK, RESTART, UPGRADE } from '../steps.js';

export const guide: Guide = {
  alert: {
    name: 'KubeleakSeriesLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component adds metric series and never removes them.',
    description: 'adds metric series and never removes them.',
    culprit: 'They belong to',
    items: 'series',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 70, unit: 'series an hour' },
    precedence: { rank: 20 },
    description: 'adds {{ $value | humanize }} metric series an hour.',
    method:
      'The size of the scrape, before relabelling, rises in three steps of 4 hours. It cannot name the family or the label.',
    condition: (query) =>
      scrapedClimb(query, {
        metric: 'scrape_samples_scraped',
        pick: 'max',
        components: ['kubelet', 'controller-manager'],
        step: 4 * HOUR,
        perPod: 20,
      }),
    panels: [
      kubeletPanel('scrape_samples_scraped', {
        title: 'Series on /metrics',
        description: 'The ten largest pages, counted before Prometheus drops anything.',
        unit: 'short',
      }),
    ],
  },
  panels: [
    {
      title: 'Largest metric families',
      description:
        'Series in each of the ten largest families. Healthy ones are flat, or follow the pod count.',
      unit: 'short',
      views: ['node', 'controller-manager'],
      legend: '{{family}}',
      query: (query) =>
        topTen('max by (family)', own(query, METRICS.familySeries, `family!="${OTHER_FAMILY}"`)),
    },
  ],
  runbook: {
    meaning:
      'The process registers series under a label whose values never repeat, and keeps them after their subject has gone.',
    impact: `Every series holds memory, and makes each scrape slower and larger. ${NODE_AT_RISK}`,
    diagnosis: [COUNT_SERIES, LIST_PODS],
    mitigation: [
      { text: 'Stop what feeds the label, often a crash-looping pod or a busy CronJob.' },
      RESTART,
      {
        text: "To shield Prometheus, drop the families in `metric_relabel_configs`; kubeleak's finding has the rule ready. That does not stop the leak.",
      },
      UPGRADE,
    ],
  },
};
