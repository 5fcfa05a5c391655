import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS } from '../model/metrics.js';
import { HOUR } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { memoryClimb } from '../promql/scraped.js';
import { own } from '../promql/series.js';
import { waitsIfMemoryIsSlow } from '../promql/urgency.js';
import { formatBytes, formatCount } from '../text/format.js';
import { paceOf } from '../trend/window.js';
import { procDir } from './advice/process.js';
import { COMMONEST } from './advice/shell.js';
import { NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import { defineCause, detected } from './cause.js';
import { option } from './option.js';
import { CLIMB_DEFAULTS, judgeClimb } from './shared/climb.js';
import { judgeGrowth, restartsOf } from './shared/growth.js';
import { MEMORY_OPTIONS, memoryCandidates } from './shared/memory.js';
import { outlook, perHour, timeLeft } from './shared/outlook.js';
import { bytes, count, type Wording } from './wording.js';

const RESIDENT = 'process_resident_memory_bytes';

interface Facts {
  heapBytes?: number;
  heapBytesPerHour?: number;
  threads?: number;
  threadsPerHour?: number;
  threadsGrow: boolean;
  /** It is a time series, of which nothing else is known. */
  isSeries?: boolean;
  limitBytes?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    heapBytes: bytes('heap'),
    heapBytesPerHour: bytes('heap per hour'),
    limitBytes: bytes('limit'),
    threads: count('threads'),
    threadsPerHour: count('threads per hour'),
  },
  summary: ({ heapBytes, threads, threadsPerHour = 0, threadsGrow, isSeries }, { process }) => [
    isSeries
      ? 'It climbs steadily, and neither levels off nor follows a cycle. Memory alone does not show what leaks.'
      : heapBytes === undefined
        ? `The ${process} grows, and without its heap metrics there is no telling whether the heap does.`
        : `The ${process} grows outside its heap, which holds ${formatBytes(heapBytes)} and does not explain it.`,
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
    summary: 'A Kubernetes component grows outside its Go heap.',
    description: 'keeps growing, though its Go heap does not.',
    culprit: 'What grows is',
    ...waitsIfMemoryIsSlow((query) => own(query, METRICS.findingInfo, 'culprit="threads"')),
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
      'Resident memory or threads keep growing, and the live Go heap does not. Mapped files, C libraries and thread stacks are outside the heap.',
    impact: `${NODE_AT_RISK} Go also aborts a process at 10,000 threads.`,
    diagnosis: [
      {
        text: 'See which kind of memory grows. Mapped files (`RssFile`) can be reclaimed; what C libraries and stacks hold (`RssAnon`) cannot.',
        when: ({ threadsGrow }) => !threadsGrow,
        on: 'node',
        command: (names) => `grep -E '^(Rss|Threads)' ${procDir(names)}/status`,
      },
      {
        text: 'Threads pile up in system calls that block, as on a dead network mount. See where they wait.',
        when: ({ threadsGrow }) => threadsGrow,
        on: 'node',
        command: (names) => `grep -h '' ${procDir(names)}/task/*/wchan | ${COMMONEST}`,
      },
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
  description: 'Resident memory or threads grow, and the Go heap does not.',
  wording,
  guide,
  options: {
    ...MEMORY_OPTIONS,
    minThreads: option('count', 50, 'The least growth in threads that is a finding.'),
  },
  yieldsTo: ['stats-hang'],
  components: COMPONENTS,
  judgesSeries: 'other',
  judgeContainer(series, _, context) {
    const climb = judgeClimb(series, CLIMB_DEFAULTS, context);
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
    return judgeGrowth(target, options, context, {
      candidates: [
        memoryCandidates(target, context).resident,
        {
          signal: 'threads',
          series: threads,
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
        const threadsGrow = signal === 'threads' || (threadPace ?? 0) * HOUR >= 2;
        return {
          ...outlook(target, { from }, context),
          facts: {
            heapBytes: heapBytes?.value,
            heapBytesPerHour: perHour(heapPace),
            threads: threads?.value,
            threadsPerHour: perHour(threadPace),
            threadsGrow,
          },
          culprit: threadsGrow ? 'threads' : 'resident memory',
          signal: signal === 'threads' ? 'threads' : 'residentBytes',
        };
      },
    });
  },
});
