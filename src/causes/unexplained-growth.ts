import type { TargetHistory } from '../history/target.js';
import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { GiB, HOUR } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { scrapedMemoryGrowth } from '../promql/scraped.js';
import { waitsIfMemoryIsSlow } from '../promql/urgency.js';
import { formatBytes, formatCount } from '../text/format.js';
import { rateSince } from '../trend/rate.js';
import type { Restarts } from '../trend/runs.js';
import type { Growth } from '../trend/trend.js';
import { beside } from './advice/process.js';
import { INSPECT_NATIVE, TEST_ALLOCATOR } from './advice/runtimes.js';
import { COMMONEST } from './advice/shell.js';
import { NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import type { ContainerThresholds } from '../trend/searches.js';
import { defineCause, detected, unknown, type Context } from './cause.js';
import { option } from './option.js';
import { CONTAINER_OPTIONS, judgeContainerGrowth } from './evidence/container-growth.js';
import { growsBesideRss, KERNEL_PARTS } from './evidence/container-memory.js';
import { hasGrown, judgeGrowth, restartsOf } from './evidence/growth.js';
import { MEMORY_OPTIONS, residentSeries } from './evidence/memory.js';
import { outlook, perHour, timeLeft } from './evidence/outlook.js';
import {
  beyondHeap,
  MAY_BE_HEAP,
  mayBeHeap,
  outsideHeapCandidate,
  outsideHeapCandidates,
} from './evidence/outside-heap.js';
import { amountOf, PARTS, PARTS_FIELD, partsOfProcess, type PartFacts } from './evidence/parts.js';
import { isWithinHeap, residentFollowsHeap, runsThreads } from './evidence/runtimes.js';
import {
  explainKnownCase,
  findKnownCase,
  KNOWN_CASE_STEPS,
  unlessKnownCase,
  type KnownCaseFacts,
} from './known-cases.js';
import { bytes, count, type Sentences, type Wording } from './wording.js';

const RESIDENT = 'process_resident_memory_bytes';

/** By the signal that shows it. */
const GROWING_PARTS = { bufferBytes: 'buffers', classBytes: 'classes', nativeBytes: 'native' } as const;
/** Fewer new threads than this in an hour are a pool that settles. */
const MIN_THREADS_PER_HOUR = 2;

const NO_RESIDENT = unknown(
  'no-signal',
  'Its page does not give its resident memory, so native memory is not seen.',
);

interface Facts extends KnownCaseFacts {
  heapBytes?: number;
  heapBytesPerHour?: number;
  threads?: number;
  threadsPerHour?: number;
  threadsGrow: boolean;
  /** The part outside the heap that grows, where the page tells. */
  part?: keyof typeof GROWING_PARTS;
  partBytes?: number;
  partBytesPerHour?: number;
  parts?: PartFacts[];
  /** Its page does not say how much of the heap is in use, and resident memory is within what that may take. */
  mayBeHeap?: boolean;
  /** Set where its size alone is the finding. */
  residentBytes?: number;
  /** It is a time series, of which nothing else is known. */
  isSeries?: boolean;
  hasCache?: true;
  limitBytes?: number;
}

const LOOKS_ALIKE =
  'Memory alone does not show what grows: garbage that has not been collected, a cache that is still filling and the C allocator all look like a leak, until they level off.';

function whatGrows(facts: Facts, process: string): Sentences {
  const { heapBytes, part, partBytes, partBytesPerHour, residentBytes } = facts;
  if (facts.isSeries)
    return [
      'It grows, and neither levels off nor follows a cycle.',
      LOOKS_ALIKE,
      facts.hasCache && `This is a working set, so it may also be ${KERNEL_PARTS}.`,
    ];
  if (residentBytes !== undefined)
    return [
      `The ${process} holds ${formatBytes(residentBytes)}, of which its heap is only ${formatBytes(heapBytes ?? 0)}.`,
    ];
  if (heapBytes === undefined && !facts.threadsGrow) {
    return [
      `The ${process} grows, and there are no figures for its heap.`,
      LOOKS_ALIKE,
      "A metrics page with its runtime's figures, given to `--target`, tells the heap from the rest.",
    ];
  }
  const size = partBytes === undefined ? '' : `: now ${formatBytes(partBytes)}`;
  const rate = partBytesPerHour === undefined ? '' : `, and ${formatBytes(partBytesPerHour)} more each hour`;
  return [
    `The ${process} grows outside its heap${heapBytes === undefined ? '' : `, which holds ${formatBytes(heapBytes)} and does not explain it`}.`,
    part && `What grows is its ${PARTS[GROWING_PARTS[part]]}${size}${rate}.`,
    explainKnownCase(facts) ??
      (part === 'nativeBytes' && 'Either native code leaks, or the C allocator keeps what has been freed.'),
    facts.mayBeHeap &&
      'Its page does not say how much of the heap is in use, so a heap that is being written to for the first time would look the same. `-XX:+AlwaysPreTouch` rules that out.',
  ];
}

const wording: Wording<Facts> = {
  evidence: {
    heapBytes: bytes('heap'),
    heapBytesPerHour: bytes('heap per hour'),
    residentBytes: bytes('resident memory'),
    parts: PARTS_FIELD,
    limitBytes: bytes('limit'),
    threads: count('threads'),
    threadsPerHour: count('threads per hour'),
  },
  summary: (facts, { process }) => [
    ...whatGrows(facts, process),
    facts.threadsGrow &&
      `Its ${formatCount(facts.threads ?? 0)} threads grow by ${formatCount(facts.threadsPerHour ?? 0)} an hour.`,
  ],
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakUnexplainedGrowth',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A process grows outside its heap.',
    description: 'keeps growing, though its heap does not.',
    culprit: 'What grows is',
    ...waitsIfMemoryIsSlow(),
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 7, unit: 'MiB an hour' },
    precedence: { rank: 60, quietFor: '4h' },
    description: 'grows by {{ $value | humanize }} MiB an hour, and no other rule explains it.',
    method: 'Resident memory rises in three steps of 4 hours. It does not look at threads.',
    condition: (query) => scrapedMemoryGrowth(query, RESIDENT, 4 * HOUR),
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
      'Resident memory or threads keep growing, and the live heap does not. Buffers, loaded classes, thread stacks, mapped files, native code and what the C allocator keeps are all outside the heap.',
    impact: `${NODE_AT_RISK} Go also aborts a process at 10,000 threads.`,
    diagnosis: unlessKnownCase<Facts>([
      {
        text: 'See which kind of memory grows. Mapped files (`RssFile`) can be reclaimed; what C libraries and stacks hold (`RssAnon`) cannot.',
        when: ({ threadsGrow }) => !threadsGrow,
        command: (names) => beside(names, (pid) => `grep -E '^(Rss|Threads)' /proc/${pid}/status`),
      },
      {
        text: 'Threads pile up in system calls that block, as on a dead network mount. See where they wait.',
        when: ({ threadsGrow }) => threadsGrow,
        command: (names) => beside(names, (pid) => `grep -h '' /proc/${pid}/task/*/wchan | ${COMMONEST}`),
      },
      ...INSPECT_NATIVE,
      {
        ...TEST_ALLOCATOR,
        when: ({ part = 'nativeBytes', threadsGrow }) => part === 'nativeBytes' && !threadsGrow,
      },
    ]),
    mitigation: [
      {
        text: 'If threads wait on NFS or another network file system, repair or unmount it first.',
        when: ({ threadsGrow }) => threadsGrow,
      },
      ...KNOWN_CASE_STEPS,
      ...unlessKnownCase<Facts>([RESTART, UPGRADE]),
    ],
  },
};

export const unexplainedGrowth = defineCause({
  id: 'unexplained-growth',
  description: 'Resident memory or threads grow, and the live heap does not.',
  wording,
  guide,
  options: {
    ...MEMORY_OPTIONS,
    minThreads: option('count', 50, 'The least growth in threads that is a finding.'),
    maxBeyondHeap: option(
      'bytes',
      4 * GiB,
      'Resident memory, beyond 20 times the live heap, that is a finding without any history.',
    ),
  },
  yieldsTo: ['stats-hang'],
  components: COMPONENTS,
  judgesSeries: 'other',
  seriesOptions: CONTAINER_OPTIONS,
  judgeContainer(series, options, context) {
    const thresholds = options as typeof options & ContainerThresholds;
    const trend = judgeContainerGrowth(series, thresholds, context);
    if (trend.state === 'clear' && !context.open) return growsBesideRss(series, thresholds, context) ?? trend;
    if (trend.state !== 'growing') return trend;
    const { life, limitBytes = Infinity } = series;
    const { perSecond } = trend.growth;
    const diagnosis = {
      ...timeLeft(undefined, perSecond, context, limitBytes - (life?.peak ?? 0)),
      facts: { threadsGrow: false, isSeries: true, hasCache: life?.hasCache, limitBytes: series.limitBytes },
      memory: { residentBytes: life?.memory.value },
    };
    return detected(diagnosis, trend.followUp);
  },
  judgeProcess(target, options, context) {
    const restarts = restartsOf(target, options, context);
    const memory = outsideHeapCandidates(target, context);
    const verdict = judgeGrowth<Facts>(target, options, context, {
      candidates: [
        ...memory,
        {
          signal: 'threads',
          series: runsThreads(target.vitals) ? undefined : target.signals.threads,
          cost: 'threads',
          scale: options.minThreads / options.minGrowth,
          perPod: 2,
        },
      ],
      missing: 'Neither the page nor the summary gives its memory.',
      diagnose: (growth, signal) => diagnose(target, growth, signal, restarts, context),
    });
    if (verdict.state === 'detected') {
      const { signal, growth } = verdict.followUp;
      // One fault, one finding: a known case takes both the heap and what is outside it.
      if (verdict.diagnosis.facts?.knownCase && context.others().some(({ cause }) => cause === 'heap-leak'))
        return { state: 'clear', mistaken: true };
      return context.policy.steadyLoad && mayBeHeap(target, signal, growth) ? MAY_BE_HEAP : verdict;
    }
    if (
      verdict.state === 'unknown' &&
      verdict.reason === 'ambiguous' &&
      mayBeHeap(target, memory.at(-1)?.signal)
    )
      return MAY_BE_HEAP;
    if (verdict.state === 'clear' && !context.policy.steadyLoad && isWithinHeap(target)) {
      if (hasGrown(target, outsideHeapCandidate(target, context), options, context)) return MAY_BE_HEAP;
    }
    if (!residentSeries(target) && verdict.state === 'clear') return NO_RESIDENT;
    // Size alone opens a finding only while there is no history to go by.
    const bySize = context.open
      ? !context.open.growth
      : verdict.state === 'unknown' && verdict.reason === 'warming-up';
    if (!bySize || beyondHeap(target) < options.maxBeyondHeap) return verdict;
    const { residentBytes, heapBytes, heapAfterGcBytes } = target.vitals;
    return detected({
      facts: { residentBytes, heapBytes: heapBytes ?? heapAfterGcBytes, threadsGrow: false },
      culprit: 'resident memory',
      signal: 'residentBytes',
    });
  },
});

function diagnose(
  target: TargetHistory,
  growth: Growth,
  signal: string,
  restarts: Restarts,
  context: Context,
): Diagnosis<Facts> {
  const { from } = growth;
  const { threads, heapBytes, heapAfterGcBytes } = target.signals;
  const threadsPerHour = perHour(rateSince(threads, from, restarts)?.perSecond);
  const heap = amountOf(heapBytes ?? heapAfterGcBytes, from, restarts);
  const part = partThatGrows(target, growth, signal, restarts);
  const amount = part && amountOf(target.signals[part], from, restarts);
  const measured = amount && signal === part ? { ...amount, perSecond: growth.perSecond } : amount;
  // In a soak test, one more thread is dozens an hour.
  const threadsGrow =
    signal === 'threads' ||
    (signal === 'resident' && !context.policy.steadyLoad && (threadsPerHour ?? 0) >= MIN_THREADS_PER_HOUR);
  const knownCase = threadsGrow ? undefined : findKnownCase(target, growth.perSecond, from, restarts);
  const liveHeap = residentFollowsHeap(target) ? heap : undefined;
  return {
    ...outlook(target, { from }, context),
    facts: {
      heapBytes: heap?.bytes,
      // Where the parts have a row for the heap, its rate stands there.
      heapBytesPerHour: target.signals.nativeBytes && !liveHeap ? undefined : perHour(heap?.perSecond),
      threads: threads?.value,
      threadsPerHour,
      threadsGrow,
      part,
      partBytes: measured?.bytes,
      partBytesPerHour: perHour(measured?.perSecond),
      parts: partsOfProcess(target, from, restarts, {
        liveHeap,
        ...(part && { [GROWING_PARTS[part]]: measured }),
      }),
      mayBeHeap: signal === 'resident' && isWithinHeap(target),
      knownCase,
    },
    culprit: threadsGrow
      ? 'threads'
      : (knownCase?.name ?? (part ? PARTS[GROWING_PARTS[part]] : 'resident memory')),
    cannotWait: threadsGrow,
    signal: signal === 'threads' ? 'threads' : measured ? part : 'residentBytes',
  };
}

/** Resident memory that the heap does not explain is native, unless Go's own figures show that it is Go's. */
function partThatGrows(
  target: TargetHistory,
  growth: Growth,
  signal: string,
  restarts: Restarts,
): Facts['part'] {
  if (signal in GROWING_PARTS) return signal as keyof typeof GROWING_PARTS;
  const { nativeBytes, heapBytes, heapAfterGcBytes } = target.signals;
  if (signal !== 'resident' || !(heapBytes ?? heapAfterGcBytes)) return undefined;
  const nativeRate = rateSince(nativeBytes, growth.from, restarts)?.perSecond ?? 0;
  return !residentFollowsHeap(target) || nativeRate >= growth.perSecond / 2 ? 'nativeBytes' : undefined;
}
