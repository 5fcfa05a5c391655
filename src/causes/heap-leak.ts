import type { TargetHistory } from '../history/target.js';
import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { HOUR, MiB } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { scrapedMemoryGrowth } from '../promql/scraped.js';
import { waitsIfMemoryIsSlow } from '../promql/urgency.js';
import { formatBytes } from '../text/format.js';
import type { Growth } from '../trend/trend.js';
import { COMPARE_HEAPS, NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import { INSPECT_HEAP } from './advice/runtimes.js';
import { defineCause, type Context } from './cause.js';
import { slowest } from './evidence/growth.js';
import { judgeHeap, MAX_RESIDENT_MARGIN, type LiveHeap } from './evidence/live-heap.js';
import { HEAP_SCALE, MEMORY_OPTIONS } from './evidence/memory.js';
import { outlook, perHour, timeLeft } from './evidence/outlook.js';
import { PARTS_FIELD, partsOfProcess, type PartFacts } from './evidence/parts.js';
import { residentFollowsHeap } from './evidence/runtimes.js';
import {
  explainKnownCase,
  findKnownCase,
  KNOWN_CASE_STEPS,
  unlessKnownCase,
  type KnownCaseFacts,
} from './known-cases.js';
import { bytes, count, type Wording } from './wording.js';

/** For each byte of heap that a runtime adds, its collector's tables grow by about this. */
const COLLECTOR_TABLES = 0.25;

// Every version has it, and it does not saw up and down as the heap in use does.
const GOAL = 'go_memstats_next_gc_bytes';

interface Facts extends KnownCaseFacts {
  heapBytes: number;
  heapBytesPerHour: number;
  /** Given where the time left is the time until the heap is full. */
  heapLimitBytes?: number;
  parts?: PartFacts[];
  goroutines?: number;
  openFds?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    heapBytes: bytes('live heap'),
    heapBytesPerHour: bytes('live heap per hour'),
    heapLimitBytes: bytes('heap limit'),
    parts: PARTS_FIELD,
    goroutines: count('goroutines'),
    openFds: count('open descriptors'),
  },
  summary: (facts, { process, subject }) => [
    `The ${process}'s live heap is ${formatBytes(facts.heapBytes)}${facts.heapLimitBytes ? `, of at most ${formatBytes(facts.heapLimitBytes)},` : ''} and grows by ${formatBytes(facts.heapBytesPerHour)} an hour.`,
    explainKnownCase(facts) ??
      'Nothing else that kubeleak counts explains it, so the code keeps more and more objects. A cache that is still filling looks the same, until it levels off.',
    subject.component === 'controller-manager' && 'So does a cluster that gains objects other than pods.',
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
    condition: (query) => scrapedMemoryGrowth(query, GOAL, 4 * HOUR),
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
    diagnosis: unlessKnownCase<Facts>([...INSPECT_HEAP, COMPARE_HEAPS]),
    mitigation: [...KNOWN_CASE_STEPS, ...unlessKnownCase<Facts>([RESTART, UPGRADE])],
  },
};

export const heapLeak = defineCause({
  id: 'heap-leak',
  description: 'The live heap grows, and nothing that kubeleak counts explains it.',
  wording,
  guide,
  options: MEMORY_OPTIONS,
  yieldsTo: ['stats-hang'],
  counts(target, options) {
    const { heapAfterGcBytes, heapBytes, nativeBytes } = target.signals;
    const resident = Math.max(1 / HEAP_SCALE, 1 + (target.vitals.gcPercent ?? 100) / 100);
    // Native memory is what is left once the heap is taken out.
    const usual = nativeBytes && !residentFollowsHeap(target) ? COLLECTOR_TABLES : resident;
    const series = heapAfterGcBytes ?? heapBytes;
    const minPerSecond = slowest(options) * HEAP_SCALE;
    return [{ series, usual: { bytes: usual }, margin: MAX_RESIDENT_MARGIN, minPerSecond }];
  },
  inProfiles: { kind: 'heap', rest: { growth: 16 * MiB } },
  components: COMPONENTS,
  judgeProcess: (target, options, context) =>
    judgeHeap(target, options, context, (heap, growth) => diagnose(target, heap, growth, context)),
});

function diagnose(
  target: TargetHistory,
  { restarts, ...liveHeap }: LiveHeap,
  growth: Growth,
  context: Context,
): Diagnosis<Facts> {
  const { goroutines, openFds, runtime, heapLimitBytes } = target.vitals;
  const ofProcess = outlook(target, growth, context);
  // A JVM's resident memory says little of its heap, which fills to `-Xmx` and ends in an OutOfMemoryError.
  const ofHeap =
    runtime === 'jvm'
      ? timeLeft(target.node, liveHeap.perSecond, context, (heapLimitBytes ?? Infinity) - liveHeap.bytes)
      : undefined;
  const heapEndsIt = ofHeap && (ofHeap.exhaustion ?? Infinity) <= (ofProcess.exhaustion ?? Infinity);
  const knownCase = findKnownCase(target, liveHeap.perSecond, growth.from, restarts);
  return {
    ...(heapEndsIt ? ofHeap : ofProcess),
    facts: {
      heapBytes: Math.round(liveHeap.bytes),
      heapBytesPerHour: perHour(liveHeap.perSecond),
      heapLimitBytes: heapEndsIt ? heapLimitBytes : undefined,
      parts: partsOfProcess(target, growth.from, restarts, { liveHeap }),
      knownCase,
      goroutines,
      openFds,
    },
    culprit: knownCase?.name,
    signal: target.signals.heapBytes ? 'heapBytes' : 'heapAfterGcBytes',
  };
}
