import type { TargetHistory } from '../history/target.js';
import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS } from '../model/metrics.js';
import { GiB, HOUR, KiB } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { memoryClimb } from '../promql/scraped.js';
import { waitsIfMemoryIsSlow } from '../promql/urgency.js';
import { formatBytes, formatCount } from '../text/format.js';
import { policyFor } from '../trend/policies.js';
import { paceOf } from '../trend/window.js';
import { beside } from './advice/process.js';
import { INSPECT_NATIVE } from './advice/runtimes.js';
import { COMMONEST } from './advice/shell.js';
import { NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import { defineCause, detected } from './cause.js';
import { option } from './option.js';
import { CLIMB_DEFAULTS, CLIMB_OPTIONS, judgeClimb } from './evidence/climb.js';
import { judgeGrowth, restartsOf } from './evidence/growth.js';
import { MEMORY_OPTIONS, memoryCandidates } from './evidence/memory.js';
import { outlook, perHour, timeLeft } from './evidence/outlook.js';
import { isWithinHeap, runsThreads } from './evidence/runtimes.js';
import { bytes, count, type Wording } from './wording.js';

const RESIDENT = 'process_resident_memory_bytes';

const PARTS = { bufferBytes: 'buffers', classBytes: 'loaded classes' };
/** Far more than garbage, mapped files and the runtime's own needs come to in a healthy process. */
const MOST_PER_HEAP_BYTE = 20;
const MOST_PER_GOROUTINE = 64 * KiB;

interface Facts {
  heapBytes?: number;
  heapBytesPerHour?: number;
  threads?: number;
  threadsPerHour?: number;
  threadsGrow: boolean;
  /** The part outside the heap that grows, where the page counts it. */
  part?: keyof typeof PARTS;
  partBytes?: number;
  /** Set where its size alone is the finding. */
  residentBytes?: number;
  /** It is a time series, of which nothing else is known. */
  isSeries?: boolean;
  limitBytes?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    heapBytes: bytes('heap'),
    heapBytesPerHour: bytes('heap per hour'),
    residentBytes: bytes('resident memory'),
    partBytes: bytes('in the part that grows'),
    limitBytes: bytes('limit'),
    threads: count('threads'),
    threadsPerHour: count('threads per hour'),
  },
  summary: (
    { heapBytes, threads, threadsPerHour = 0, threadsGrow, isSeries, part, partBytes = 0, residentBytes },
    { process },
  ) => [
    isSeries
      ? 'It climbs steadily, and neither levels off nor follows a cycle. Memory alone does not show what leaks.'
      : residentBytes !== undefined
        ? `The ${process} holds ${formatBytes(residentBytes)}, of which its live heap is only ${formatBytes(heapBytes ?? 0)}.`
        : heapBytes === undefined
          ? `The ${process} grows, and without its heap metrics there is no telling whether the heap does.`
          : `The ${process} grows outside its heap, which holds ${formatBytes(heapBytes)} and does not explain it.`,
    part && `What grows is its ${PARTS[part]}, now ${formatBytes(partBytes)}.`,
    threads !== undefined &&
      `Its ${formatCount(threads)} threads ${threadsGrow ? `grow by ${formatCount(threadsPerHour)} an hour` : 'are steady'}.`,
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
    condition: (query) => memoryClimb(query, RESIDENT, 4 * HOUR),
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
      'Resident memory or threads keep growing, and the live heap does not. Mapped files, C libraries and thread stacks are outside the heap.',
    impact: `${NODE_AT_RISK} Go also aborts a process at 10,000 threads.`,
    diagnosis: [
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
    ],
    mitigation: [
      {
        text: 'If threads wait on NFS or another network file system, repair or unmount it first.',
        when: ({ threadsGrow }) => threadsGrow,
      },
      RESTART,
      UPGRADE,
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
  seriesOptions: CLIMB_OPTIONS,
  judgeContainer(series, options, context) {
    const climb = judgeClimb(series, { ...CLIMB_DEFAULTS, ...options }, context);
    if (climb.state !== 'climbing') return climb;
    const { life, limitBytes = Infinity } = series;
    const { perSecond } = climb.growth;
    const diagnosis = {
      ...timeLeft(undefined, perSecond, context, limitBytes - (life?.peak ?? 0)),
      facts: { threadsGrow: false, isSeries: true, limitBytes: series.limitBytes },
      memory: { residentBytes: life?.memory.value },
    };
    return detected(diagnosis, climb.followUp);
  },
  judgeProcess(target, options, context) {
    const { threads, heapBytes } = target.signals;
    const parts = (['bufferBytes', 'classBytes'] as const).filter((part) => target.signals[part]);
    const verdict = judgeGrowth<Facts>(target, options, context, {
      candidates: [
        ...parts.map((signal) => ({ signal, series: target.signals[signal], cost: 'bytes' as const })),
        memoryCandidates(target, context, { resident: () => !isWithinHeap(target) }).resident,
        {
          signal: 'threads',
          series: runsThreads(target.vitals) ? undefined : threads,
          cost: 'threads',
          scale: options.minThreads / options.minGrowth,
          perPod: 2,
        },
      ],
      missing: 'Neither the page nor the summary gives its memory.',
      diagnose({ from }, signal) {
        const [threadPace, heapPace] = [threads, heapBytes].map((series) =>
          paceOf(series, from, restartsOf(target, options)),
        );
        const part = parts.find((each) => each === signal);
        // In a soak test, one more thread is dozens an hour.
        const threadsGrow =
          signal === 'threads' || (!part && !policyFor(context).steadyLoad && (threadPace ?? 0) * HOUR >= 2);
        return {
          ...outlook(target, { from }, context),
          facts: {
            heapBytes: heapBytes?.value,
            heapBytesPerHour: perHour(heapPace),
            threads: threads?.value,
            threadsPerHour: perHour(threadPace),
            threadsGrow,
            part,
            partBytes: part && target.signals[part]?.value,
          },
          culprit: threadsGrow ? 'threads' : part ? PARTS[part] : 'resident memory',
          cannotWait: threadsGrow,
          signal: signal === 'threads' ? 'threads' : (part ?? 'residentBytes'),
        };
      },
    });
    // Size alone opens a finding only while there is no history to go by.
    const bySize = context.open
      ? !context.open.growth
      : verdict.state === 'unknown' && verdict.reason === 'warming-up';
    if (verdict.state === 'detected' || !bySize || beyondHeap(target) < options.maxBeyondHeap) return verdict;
    const { residentBytes, heapBytes: live } = target.vitals;
    return detected({
      facts: { residentBytes, heapBytes: live, threadsGrow: false },
      culprit: 'resident memory',
      signal: 'residentBytes',
    });
  },
});

/** The resident memory that nothing on the latest page could account for. */
function beyondHeap(target: TargetHistory): number {
  const { residentBytes = 0, heapBytes, goroutines = 0, databaseBytes = 0, bufferBytes = 0 } = target.vitals;
  if (heapBytes === undefined || isWithinHeap(target)) return 0;
  return (
    residentBytes -
    MOST_PER_HEAP_BYTE * heapBytes -
    MOST_PER_GOROUTINE * goroutines -
    2 * databaseBytes -
    bufferBytes
  );
}
