import type { Growth } from '../history/growth.js';
import { paceOf } from '../history/window.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { HOUR } from '../model/units.js';
import { formatBytes, formatCount } from '../text/format.js';
import { defineCause } from './cause.js';
import { enterNode, processId } from './shared/commands.js';
import { judgeGrowth, livesOf } from './shared/growth.js';
import {
  awaitsBetterCause,
  MEMORY_OPTIONS,
  memoryCandidates,
  outlook,
  perHour,
  withOutlook,
} from './shared/memory.js';
import { option } from './option.js';
import { gaugePanel, kubeletPanel, memoryClimb } from '../promql/promql.js';
import { ENTER_NODE, NODE_AT_RISK, RESTART, UPGRADE } from './shared/steps.js';

const RESIDENT = 'process_resident_memory_bytes';
const PROCESS = '/proc/$(pidof -s "${COMPONENT:-kubelet}")';

const guide: Guide = {
  alert: {
    name: 'KubeleakUnexplainedGrowth',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component grows outside its Go heap.',
    description: 'keeps growing, though its Go heap does not.',
    culprit: 'What grows is',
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
      ENTER_NODE,
      {
        text: 'See which kind of memory it is. `RssFile` can be reclaimed; `RssAnon` cannot. `COMPONENT` is `kubelet` or `kube-controller-manager`.',
        command: `grep -E '^(Rss|Threads)' "${PROCESS}/status"`,
      },
      {
        text: 'If threads pile up, see where they wait.',
        command: `grep -h '' "${PROCESS}"/task/*/wchan | sort | uniq -c | sort -rn | head`,
      },
    ],
    mitigation: [
      { text: 'If threads wait on NFS or another network file system, repair or unmount it first.' },
      RESTART,
      UPGRADE,
    ],
  },
};

export const unexplainedGrowth = defineCause({
  id: 'unexplained-growth',
  description: 'Resident memory or threads grow, and the Go heap does not.',
  guide,
  options: {
    ...MEMORY_OPTIONS,
    minThreads: option('count', 50, 'The least growth in threads that is a finding.'),
  },
  yieldsTo: ['stats-hang', 'stream-leak', 'churn-leak', 'connection-leak', 'goroutine-leak', 'heap-leak'],
  components: ['kubelet', 'controller-manager'],
  judgeProcess(target, options, context) {
    const { threads, heapBytes } = target.signals;
    const accept = (growth: Growth): boolean => !awaitsBetterCause(target, growth, options);
    return judgeGrowth(target, options, context, {
      candidates: [
        memoryCandidates(target, options, context, { resident: accept }).resident,
        {
          signal: 'threads',
          series: threads,
          accept,
          scale: options.minThreads / options.minGrowth,
          perPod: target.component === 'kubelet' ? 2 : 0,
        },
      ],
      missing: 'Neither the page nor the summary gives its memory.',
      describe({ from }, signal) {
        const [threadPace, heapPace] = [threads, heapBytes].map((series) =>
          paceOf(series, from, livesOf(target, options)),
        );
        const threadsGrow = signal === 'threads' || (threadPace ?? 0) * HOUR >= 2;
        const what = heapBytes
          ? `The ${target.component} grows outside its Go heap, which holds ${formatBytes(heapBytes.value)} and does not explain it.`
          : `The ${target.component} grows, and without its Go metrics there is no telling whether the heap does.`;
        const aboutThreads = threadsGrow
          ? `grow by ${formatCount((threadPace ?? 0) * HOUR)} an hour`
          : 'are steady';
        return withOutlook(outlook(target, from, context), {
          summary: what + (threads ? ` Its ${formatCount(threads.value)} threads ${aboutThreads}.` : ''),
          evidence: {
            heapBytes: heapBytes?.value,
            heapBytesPerHour: perHour(heapPace),
            threads: threads?.value,
            threadsPerHour: perHour(threadPace),
          },
          remedy:
            (threadsGrow
              ? 'Threads pile up in system calls that block, as on a dead network mount; see where they wait. '
              : 'See which kind of memory grows: mapped files, C libraries and stacks are outside the heap. ') +
            `Restarting the ${target.component} frees it for now.`,
          commands: [
            enterNode(target.node),
            threadsGrow
              ? `grep -h '' /proc/${processId(target)}/task/*/wchan | sort | uniq -c | sort -rn | head`
              : `cat /proc/${processId(target)}/smaps_rollup`,
          ],
          culprit: threadsGrow ? 'threads' : 'resident memory',
          signal: signal === 'threads' ? 'threads' : 'residentBytes',
        });
      },
    });
  },
});
