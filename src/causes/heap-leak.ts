import type { Growth } from '../history/growth.js';
import { paceOf } from '../history/window.js';
import { HOUR } from '../model/units.js';
import { formatBytes } from '../text/format.js';
import { defineCause } from './cause.js';
import { saveProfile } from './commands.js';
import { judgeGrowth, livesOf } from './growth.js';
import {
  awaitsBetterCause,
  MEMORY_OPTIONS,
  memoryCandidates,
  outlook,
  perHour,
  withOutlook,
} from './memory.js';

/** The heap is to blame when it makes up this share of the growth. All of it would be a half, as Go doubles it. */
const LEAST_HEAP_SHARE = 0.2;

export const heapLeak = defineCause({
  id: 'heap-leak',
  description: 'The live Go heap grows, and nothing that kubeleak counts explains it.',
  options: MEMORY_OPTIONS,
  yieldsTo: ['stats-hang', 'stream-leak', 'churn-leak', 'connection-leak', 'goroutine-leak'],
  components: ['kubelet', 'controller-manager'],
  judgeProcess(target, options, context) {
    const { heapBytes } = target.signals;

    const heapPace = ({ from }: Growth): number =>
      Math.max(0, paceOf(heapBytes, from, livesOf(target, options)) ?? 0);
    const isLeft = (growth: Growth): boolean => !awaitsBetterCause(target, growth, options);
    const { heap, resident } = memoryCandidates(target, options, context, {
      heap: isLeft,
      resident: (growth) => isLeft(growth) && heapPace(growth) >= LEAST_HEAP_SHARE * growth.perSecond,
    });
    return judgeGrowth(target, options, context, {
      candidates: heapBytes ? [heap, resident] : [heap],
      missing: "The page has none of Go's heap metrics.",
      describe: (growth) =>
        withOutlook(outlook(target, growth.from, context), {
          summary:
            `The ${target.component}'s live heap is ${formatBytes(heapBytes?.value ?? 0)} and grows by ${formatBytes(heapPace(growth) * HOUR)} an hour. ` +
            'Pods, series, goroutines and file descriptors do not explain it, so the code keeps objects that it no longer needs.',
          evidence: {
            heapBytes: heapBytes?.value,
            heapBytesPerHour: perHour(heapPace(growth)),
            goroutines: target.vitals.goroutines,
            openFds: target.vitals.openFds,
          },
          remedy:
            'Save two heap profiles an hour apart and compare them: the top entry names what is kept. Look for it in the release notes of ' +
            `newer patch releases. Restarting the ${target.component} frees the memory for now.`,
          commands: [
            ...saveProfile(target, 'heap', 'before.pb.gz'),
            'sleep 3600',
            ...saveProfile(target, 'heap', 'after.pb.gz').slice(-1),
            'go tool pprof -top -diff_base before.pb.gz after.pb.gz',
          ],
          signal: 'heapBytes',
        }),
    });
  },
});
