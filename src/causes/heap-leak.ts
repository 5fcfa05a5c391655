import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS } from '../model/metrics.js';
import { HOUR, MiB } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { memoryClimb } from '../promql/scraped.js';
import { waitsIfMemoryIsSlow } from '../promql/urgency.js';
import { formatBytes } from '../text/format.js';
import { policyFor } from '../trend/policies.js';
import type { Growth } from '../trend/trend.js';
import { paceOf } from '../trend/window.js';
import { COMPARE_HEAPS, NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import { INSPECT_HEAP } from './advice/runtimes.js';
import { defineCause, unknown } from './cause.js';
import { judgeGrowth, restartsOf, slowest } from './evidence/growth.js';
import { HEAP_SCALE, MEMORY_OPTIONS, memoryCandidates } from './evidence/memory.js';
import { outlook, perHour } from './evidence/outlook.js';
import { awaitsCollections, lineThroughCollections, survivesCollection } from './evidence/collections.js';
import { residentFollowsHeap } from './evidence/runtimes.js';
import { bytes, count, type Wording } from './wording.js';

/** The heap is to blame for up to this many times what it usually keeps resident. */
const MARGIN = 2.5;

// Every version has it, and it does not saw up and down as the heap in use does.
const GOAL = 'go_memstats_next_gc_bytes';

const UNCOLLECTED = unknown(
  'few-samples',
  'Its heap climbs, but too few full collections have run to show whether that is garbage. Run it for longer, or under more load.',
);

interface Facts {
  heapBytes: number;
  heapBytesPerHour: number;
  goroutines?: number;
  openFds?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    heapBytes: bytes('heap'),
    heapBytesPerHour: bytes('heap per hour'),
    goroutines: count('goroutines'),
    openFds: count('open descriptors'),
  },
  summary: ({ heapBytes, heapBytesPerHour }, { process }) => [
    `The ${process}'s live heap is ${formatBytes(heapBytes)} and grows by ${formatBytes(heapBytesPerHour)} an hour.`,
    'Nothing else that kubeleak counts explains it, so the code keeps objects that it no longer needs.',
  ],
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakHeapLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'The live heap of a process keeps growing.',
    description: 'keeps more and more objects alive on its heap.',
    ...waitsIfMemoryIsSlow(),
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 7, unit: 'MiB an hour' },
    precedence: { rank: 50, quietFor: '4h' },
    description: 'lets its Go heap grow by {{ $value | humanize }} MiB an hour.',
    method: "The collector's goal, about twice the live heap, rises in three steps of 4 hours.",
    condition: (query) => memoryClimb(query, GOAL, 4 * HOUR),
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
      title: 'Live heap',
      description: 'What survives collection. Resident memory is about twice this.',
      unit: 'bytes',
    }),
  ],
  runbook: {
    meaning:
      'Memory that survives garbage collection keeps growing, while goroutines, descriptors and series do not. Some map or cache is never pruned.',
    impact: NODE_AT_RISK,
    diagnosis: [...INSPECT_HEAP, COMPARE_HEAPS],
    mitigation: [RESTART, UPGRADE],
  },
};

export const heapLeak = defineCause({
  id: 'heap-leak',
  description: 'The live heap grows, and nothing that kubeleak counts explains it.',
  wording,
  guide,
  options: MEMORY_OPTIONS,
  yieldsTo: ['stats-hang'],
  counts: ({ signals, vitals: { gcPercent = 100 } }, options) => [
    {
      series: signals.heapBytes,
      usual: { bytes: Math.max(1 / HEAP_SCALE, 1 + gcPercent / 100) },
      margin: MARGIN,
      leastPerSecond: slowest(options) * HEAP_SCALE,
    },
  ],
  inProfiles: { kind: 'heap', rest: { growth: 16 * MiB } },
  components: COMPONENTS,
  judgeProcess(target, options, context) {
    const heapBytes = target.signals.heapAfterGcBytes ?? target.signals.heapBytes;

    const heapPace = ({ from }: Growth): number =>
      Math.max(0, paceOf(heapBytes, from, restartsOf(target, options, context)) ?? 0);
    const { heap, resident } = memoryCandidates(target, context, {
      heap: (growth) => survivesCollection(target.signals, growth),
      resident: (growth) => (MARGIN * heapPace(growth)) / HEAP_SCALE >= growth.perSecond,
    });
    const { steadyLoad } = policyFor(context);
    const line = steadyLoad ? lineThroughCollections(target.signals) : undefined;
    const verdict = judgeGrowth(target, options, context, {
      candidates: [
        heap,
        { ...heap, series: line, accept: undefined },
        ...(residentFollowsHeap(target) ? [resident] : []),
      ],
      missing: 'The page does not say what is live on its heap.',
      needs: (growth) => heapPace(growth) / HEAP_SCALE,
      diagnose: (growth) => ({
        ...outlook(target, growth, context),
        facts: {
          heapBytes: heapBytes?.value ?? 0,
          heapBytesPerHour: perHour(heapPace(growth)),
          goroutines: target.vitals.goroutines,
          openFds: target.vitals.openFds,
        },
        signal: 'heapBytes',
      }),
    });
    return steadyLoad && verdict.state === 'clear' && awaitsCollections(target.signals)
      ? UNCOLLECTED
      : verdict;
  },
});
