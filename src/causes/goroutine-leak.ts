import { HOUR } from '../model/units.js';
import { formatCount } from '../text/format.js';
import { defineCause } from './cause.js';
import { groupGoroutines } from './commands.js';
import { growthOptions, judgeGrowth } from './growth.js';
import { outlook, perHour, withOutlook } from './memory.js';

/** Generous, so that a leak of streams or connections is never first called a leak of goroutines. */
const MOST_GOROUTINES = { perStream: 15, perDescriptor: 12, perClusterPod: 1 };

export const goroutineLeak = defineCause({
  id: 'goroutine-leak',
  description: 'Goroutines pile up, and neither streams nor connections explain it.',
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
      describe: ({ perSecond, from }) =>
        withOutlook(outlook(target, from, context), {
          summary:
            `The ${target.component} runs ${formatCount(goroutines?.value ?? 0)} goroutines and gains ${formatCount(perSecond * HOUR)} an hour, ` +
            `which ${kubelet ? 'streams, connections' : 'connections'} and pods do not explain.`,
          evidence: {
            goroutines: goroutines?.value,
            goroutinesPerHour: perHour(perSecond),
            openFds: openFds?.value,
            streams: streams?.value,
          },
          remedy:
            `The commonest stack in a goroutine dump names the source. The usual ones are informers that are never stopped${kubelet ? ', and CSI and device plugins' : ''}. ` +
            `Save the dump first; restarting the ${target.component} then frees the memory for now.`,
          commands: groupGoroutines(target),
          signal: 'goroutines',
          itemsPerSecond: perSecond,
        }),
    });
  },
});
