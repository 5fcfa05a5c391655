import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS } from '../model/metrics.js';
import { HOUR, KiB } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { scrapedGrowth } from '../promql/scraped.js';
import { waitsIfSlower } from '../promql/urgency.js';
import { formatCount } from '../text/format.js';
import { NO_RESTARTS } from '../trend/runs.js';
import { perSecondOf } from '../trend/window.js';
import { GROUP_GOROUTINES, NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import { INSPECT_THREADS } from './advice/runtimes.js';
import { CLEAR, defineCause } from './cause.js';
import { judgeGrowth, slowest } from './evidence/growth.js';
import { outlook, perHour } from './evidence/outlook.js';
import { growthOptions } from './evidence/thresholds.js';
import { runsThreads } from './evidence/runtimes.js';
import { count, type Wording } from './wording.js';

/** A goroutine's stack, and what it points to. One that blocks in a system call takes a thread. */
const USUAL = { bytes: 100 * KiB, threads: 1 };
/** A pod's cgroups and volumes each have a goroutine or a few. */
const PER_POD_LEFT = { min: 0.5, max: 12 };

/** A thread costs more than a goroutine, so fewer of them are a leak. */
const THREADS = { scale: 0.25, usual: { bytes: 256 * KiB } };

const caption = {
  title: 'Goroutines',
  description: 'A healthy count follows the number of pods.',
  unit: 'short',
} as const;

interface Facts {
  goroutines?: number;
  goroutinesPerHour?: number;
  /** In place of those, for a runtime whose tasks are threads. */
  threads?: number;
  threadsPerHour?: number;
  /** Pods that leave the node, if the goroutines keep up with them. */
  deletedPodsPerHour?: number;
  openFds?: number;
  streams?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    goroutines: count('goroutines'),
    goroutinesPerHour: count('goroutines per hour'),
    threads: count('threads'),
    threadsPerHour: count('threads per hour'),
    deletedPodsPerHour: count('pods leaving per hour'),
    openFds: count('open descriptors'),
    streams: count('streams'),
  },
  summary: (
    { goroutines = 0, goroutinesPerHour = 0, threads, threadsPerHour = 0, deletedPodsPerHour, streams },
    { process, subject },
  ) => [
    threads !== undefined
      ? `The ${process} runs ${formatCount(threads)} threads and gains ${formatCount(threadsPerHour)} an hour,`
      : `The ${process} runs ${formatCount(goroutines)} goroutines and gains ${formatCount(goroutinesPerHour)} an hour,`,
    `which ${streams === undefined ? '' : 'streams, '}connections and load do not explain.`,
    deletedPodsPerHour !== undefined &&
      `That follows pod churn: about ${formatCount(goroutinesPerHour / deletedPodsPerHour)} for each pod that leaves the node, as when the cgroups of dead pods are never removed.`,
    subject.component === 'controller-manager' &&
      'A cluster that keeps gaining types of custom resource looks the same, since each is watched.',
  ],
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakGoroutineLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A process leaks goroutines or threads.',
    description: 'starts goroutines or threads that never end.',
    items: 'goroutines or threads',
    ...waitsIfSlower(35, 'goroutines'),
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 60, unit: 'goroutines an hour' },
    precedence: { rank: 40, quietFor: '4h' },
    description: 'gains {{ $value | humanize }} goroutines an hour.',
    method: 'Goroutines rise in three steps of 4 hours.',
    condition: (query) =>
      scrapedGrowth(query, {
        metric: 'go_goroutines',
        step: 4 * HOUR,
        perPod: 12,
      }),
    panels: [kubeletPanel('go_goroutines', caption)],
  },
  panels: [gaugePanel(METRICS.goroutines, ['node', 'controller-manager'], caption)],
  runbook: {
    meaning:
      "Goroutines pile up, or a JVM's or .NET's threads, and neither streams, connections nor new pods explain them. The usual sources are informers or thread pools that are never stopped, and calls that never return.",
    impact: `Each holds its stack and all that it points to. ${NODE_AT_RISK}`,
    diagnosis: [...INSPECT_THREADS, GROUP_GOROUTINES],
    mitigation: [RESTART, UPGRADE],
  },
};

export const goroutineLeak = defineCause({
  id: 'goroutine-leak',
  description:
    "Goroutines pile up, or a JVM's or .NET's threads, and neither streams nor connections explain it.",
  wording,
  guide,
  options: growthOptions('count', 'goroutines', {
    window: 4 * HOUR,
    minGrowth: 220,
    fastWindow: HOUR,
    fastGrowth: 1200,
    minPerHour: 6,
    perPod: 30,
  }),
  yieldsTo: ['stats-hang'],
  counts: ({ signals, vitals }, options) => [
    runsThreads(vitals)
      ? { series: signals.threads, usual: THREADS.usual, minPerSecond: slowest(options) * THREADS.scale }
      : { series: signals.goroutines, usual: USUAL, minPerSecond: slowest(options) },
  ],
  inProfiles: { kind: 'goroutine', rest: { growth: 500, singleProfileThreshold: 10_000 } },
  components: COMPONENTS,
  judgeProcess(target, options, context) {
    const { goroutines, threads, streams, openFds } = target.signals;
    if (runsThreads(target.vitals)) {
      return judgeGrowth(target, options, context, {
        candidates: [{ signal: 'threads', series: threads, cost: 'threads', scale: THREADS.scale }],
        needs: ({ perSecond }) => THREADS.usual.bytes * perSecond,
        missing: 'The page does not count its threads.',
        diagnose: ({ perSecond, ...growth }) => ({
          ...outlook(target, growth, context),
          facts: { threads: threads?.value, threadsPerHour: perHour(perSecond), openFds: openFds?.value },
          culprit: 'threads',
          signal: 'threads',
          itemsPerSecond: perSecond,
        }),
      });
    }
    // Node and Python have neither.
    if ((target.vitals.runtime ?? 'go') !== 'go') return CLEAR;
    return judgeGrowth(target, options, context, {
      candidates: [{ signal: 'goroutines', series: goroutines, cost: 'goroutines' }],
      needs: ({ perSecond }) => USUAL.bytes * perSecond,
      missing: 'The page has no go_goroutines.',
      diagnose({ perSecond, ...growth }) {
        const podsLeft = perSecondOf(target.signals.podsLeft, growth.from, NO_RESTARTS) ?? 0;
        const follows = perSecond >= PER_POD_LEFT.min * podsLeft && perSecond <= PER_POD_LEFT.max * podsLeft;
        return {
          ...outlook(target, growth, context),
          facts: {
            goroutines: goroutines?.value ?? 0,
            goroutinesPerHour: perHour(perSecond),
            deletedPodsPerHour: follows ? perHour(podsLeft) : undefined,
            openFds: openFds?.value,
            streams: streams?.value,
          },
          culprit: follows ? 'pod churn' : undefined,
          signal: 'goroutines',
          itemsPerSecond: perSecond,
        };
      },
    });
  },
});
