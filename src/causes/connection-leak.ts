import { HOUR } from '../model/units.js';
import { formatCount, formatDuration } from '../text/format.js';
import { defineCause } from './cause.js';
import { enterNode, groupGoroutines, processId } from './commands.js';
import { growthOptions, judgeGrowth } from './growth.js';
import { outlook, perHour, withOutlook } from './memory.js';

/** Three times what was measured. */
const MOST_FDS_PER_STREAM = 6;
const WORTH_SAYING = 30 * 24 * HOUR;

export const connectionLeak = defineCause({
  id: 'connection-leak',
  description: 'File descriptors pile up, and streams do not explain it.',
  options: growthOptions('count', 'file descriptors', {
    window: 4 * HOUR,
    minGrowth: 110,
    fastWindow: HOUR,
    fastGrowth: 500,
    minPerHour: 10,
    perPod: 10,
  }),
  yieldsTo: ['stats-hang', 'stream-leak'],
  components: ['kubelet', 'controller-manager'],
  judgeProcess(target, options, context) {
    const { openFds = 0, maxFds = Infinity } = target.vitals;
    const kubelet = target.component === 'kubelet';
    return judgeGrowth(target, options, context, {
      candidates: [
        {
          signal: 'openFds',
          series: target.signals.openFds,
          perPod: kubelet ? options.perPod : 0,
          allowances: [{ series: target.signals.streams, each: MOST_FDS_PER_STREAM }],
        },
      ],
      missing: 'The page has no process_open_fds.',
      describe({ perSecond, from }) {
        const untilMax = (maxFds - openFds) / perSecond;
        return withOutlook(outlook(target, from, context), {
          summary:
            `The ${target.component} has ${formatCount(openFds)} file descriptors open and gains ${formatCount(perSecond * HOUR)} an hour` +
            `${kubelet ? ', which neither streams nor pods explain' : ''}.` +
            (untilMax < WORTH_SAYING
              ? ` It reaches its limit of ${formatCount(maxFds)} in ${formatDuration(Math.max(0, untilMax))}.`
              : ''),
          evidence: {
            openFds,
            fdsPerHour: perHour(perSecond),
            maxFds: target.vitals.maxFds,
            streams: target.signals.streams?.value,
          },
          remedy:
            (kubelet
              ? 'The usual sources are connections to CSI and device plugins, above all ones that keep registering again. '
              : 'The usual sources are informers and cloud API clients that are never stopped. ') +
            `See where the sockets lead, then fix or upgrade what is at the other end. Restarting the ${target.component} frees them for now.`,
          commands: [
            ...groupGoroutines(target),
            enterNode(target.node),
            `ls -l /proc/${processId(target)}/fd | awk '{ print $NF }' | tr -d 0-9 | sort | uniq -c | sort -rn | head`,
            `ss -xp | awk '{ print $5 }' | sort | uniq -c | sort -rn | head`,
          ],
          signal: 'openFds',
          itemsPerSecond: perSecond,
        });
      },
    });
  },
});
