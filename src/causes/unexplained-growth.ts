import type { Growth } from '../history/growth.js';
import { paceOf } from '../history/window.js';
import { HOUR } from '../model/units.js';
import { formatBytes, formatCount } from '../text/format.js';
import { defineCause } from './cause.js';
import { enterNode, processId } from './commands.js';
import { judgeGrowth, livesOf } from './growth.js';
import {
  awaitsBetterCause,
  MEMORY_OPTIONS,
  memoryCandidates,
  outlook,
  perHour,
  withOutlook,
} from './memory.js';
import { option } from './option.js';

export const unexplainedGrowth = defineCause({
  id: 'unexplained-growth',
  description: 'Resident memory or threads grow, and the Go heap does not.',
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
