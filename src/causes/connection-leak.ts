import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { HOUR } from '../model/units.js';
import { formatCount, formatDuration } from '../text/format.js';
import { defineCause } from './cause.js';
import { enterNode, groupGoroutines, processId } from './shared/commands.js';
import { growthOptions, judgeGrowth } from './shared/growth.js';
import { outlook, perHour, withOutlook } from './shared/memory.js';
import { gaugePanel, kubeletPanel, scrapedClimb } from '../promql/promql.js';
import { ENTER_NODE, GROUP_GOROUTINES, RESTART, UPGRADE } from './shared/steps.js';

/** Three times what was measured. */
const MOST_FDS_PER_STREAM = 6;
const WORTH_SAYING = 30 * 24 * HOUR;

const caption = {
  title: 'Open file descriptors',
  description: 'Growth here while streams are flat means leaked connections.',
  unit: 'short',
} as const;

const guide: Guide = {
  alert: {
    name: 'KubeleakConnectionLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component leaks file descriptors.',
    description: 'keeps opening file descriptors, and streams do not explain them.',
    items: 'descriptors',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 30, unit: 'descriptors an hour' },
    precedence: { rank: 30, quietFor: '4h' },
    description: 'gains {{ $value | humanize }} file descriptors an hour.',
    method: 'Open descriptors rise in three steps of 4 hours.',
    condition: (query) =>
      scrapedClimb(query, {
        metric: 'process_open_fds',
        components: ['kubelet', 'controller-manager'],
        step: 4 * HOUR,
        perPod: 2,
      }),
    panels: [kubeletPanel('process_open_fds', caption)],
  },
  panels: [gaugePanel(METRICS.openFds, ['node', 'controller-manager'], caption)],
  runbook: {
    meaning:
      'The process opens connections or files and does not close them. In a kubelet, the usual sources are CSI and device plugins that keep registering again.',
    impact:
      'Each connection holds buffers and goroutines. At the limit on descriptors, the process can no longer start pods or reach the API server.',
    diagnosis: [
      GROUP_GOROUTINES,
      ENTER_NODE,
      {
        text: 'Count the descriptors by what they lead to. `COMPONENT` is `kubelet` or `kube-controller-manager`.',
        command: `ls -l "/proc/$(pidof -s "\${COMPONENT:-kubelet}")/fd" | awk '{ print $NF }' | tr -d 0-9 | sort | uniq -c | sort -rn | head`,
      },
      {
        text: 'Count connections by plugin socket.',
        command: "ss -x | grep -o '[^ ]*\\.sock' | sort | uniq -c | sort -rn | head",
      },
    ],
    mitigation: [
      { text: 'Repair or upgrade the plugin whose socket has the most connections.' },
      RESTART,
      UPGRADE,
    ],
  },
};

export const connectionLeak = defineCause({
  id: 'connection-leak',
  description: 'File descriptors pile up, and streams do not explain it.',
  guide,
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
