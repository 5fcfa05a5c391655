import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { HOUR } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { scrapedClimb } from '../promql/scraped.js';
import { waitsIfSlower } from '../promql/urgency.js';
import { formatCount } from '../text/format.js';
import { GROUP_GOROUTINES, NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import { defineCause } from './cause.js';
import { growthOptions, judgeGrowth } from './shared/growth.js';
import { outlook, perHour } from './shared/outlook.js';
import { count, type Wording } from './wording.js';

/** Generous, so that a leak of streams or connections is never first called a leak of goroutines. */
const MOST_GOROUTINES = { perStream: 15, perDescriptor: 12, perClusterPod: 1 };

const caption = {
  title: 'Goroutines',
  description: 'A healthy count follows the number of pods.',
  unit: 'short',
} as const;

interface Facts {
  goroutines: number;
  goroutinesPerHour: number;
  openFds?: number;
  streams?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    goroutines: count('goroutines'),
    goroutinesPerHour: count('goroutines per hour'),
    openFds: count('open descriptors'),
    streams: count('streams'),
  },
  summary: ({ goroutines, goroutinesPerHour, streams }, { process }) => [
    `The ${process} runs ${formatCount(goroutines)} goroutines and gains ${formatCount(goroutinesPerHour)} an hour,`,
    `which ${streams === undefined ? '' : 'streams, '}connections and load do not explain.`,
  ],
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakGoroutineLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component leaks goroutines.',
    description: 'starts goroutines that never end.',
    items: 'goroutines',
    ...waitsIfSlower(35, 'goroutines'),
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
diagnosis: [GROUP_GOROUTINES],
    mitigation: [RESTART, UPGRADE],
  },
};

export const goroutineLeak = defineCause({
  id: 'goroutine-leak',
  description: 'Goroutines pile up, and neither streams nor connections explain it.',
  wording,
  guide,
  options: growthOptions('count', 'goroutines', {
    window: 4 * HOUR,
    minGrowth: 220,
    fastWindow: HOUR,
    fastGrowth: 1200,
    minPerHour: 20,
    perPod: 30,
  }),
  yieldsTo: ['stats-hang', 'stream-leak', 'connection-leak'],
  components: ['kubelet', 'controller-manager'],
  judgeProcess(target, options, context) {
    const { goroutines, streams, openFds } = target.signals;
    const kubelet = target.component === 'kubelet';
    return judgeGrowth(target, options, context, {
      candidates: [
        {
          signal: 'goroutines',
          series: goroutines,
          perPod: kubelet ? options.perPod : MOST_GOROUTINES.perClusterPod,
          allowances: [
            { series: streams, each: MOST_GOROUTINES.perStream },
            { series: openFds, each: MOST_GOROUTINES.perDescriptor },
          ],
        },
      ],
      missing: 'The page has no go_goroutines.',
      diagnose: ({ perSecond, from }) => ({
        ...outlook(target, from, context),
        facts: {
          goroutines: goroutines?.value ?? 0,
          goroutinesPerHour: perHour(perSecond),
          openFds: openFds?.value,
          streams: streams?.value,
        },
        signal: 'goroutines',
        itemsPerSecond: perSecond,
      }),
    });
  },
});
