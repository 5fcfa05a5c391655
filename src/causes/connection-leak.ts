import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS } from '../model/metrics.js';
import { HOUR, KiB } from '../model/units.js';
import { gaugePanel, kubeletPanel } from '../promql/panels.js';
import { scrapedGrowth } from '../promql/scraped.js';
import { waitsIfSlower } from '../promql/urgency.js';
import { formatCount, formatDuration } from '../text/format.js';
import { beside } from './advice/process.js';
import { COMMONEST } from './advice/shell.js';
import { GROUP_GOROUTINES, RESTART, UPGRADE } from './advice/steps.js';
import { defineCause } from './cause.js';
import { judgeGrowth, slowest } from './evidence/growth.js';
import { outlook, perHour } from './evidence/outlook.js';
import { growthOptions } from './evidence/thresholds.js';
import { count, type Wording } from './wording.js';

/** A connection's buffers, and the goroutines or the thread that serve it. */
const USUAL = { bytes: 250 * KiB, goroutines: 3, threads: 1 };
const WORTH_SAYING = 30 * 24 * HOUR;

const caption = {
  title: 'Open file descriptors',
  description: 'Growth here while streams are flat means leaked connections.',
  unit: 'short',
} as const;

interface Facts {
  openFds: number;
  fdsPerHour: number;
  maxFds?: number;
  streams?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    openFds: count('open descriptors'),
    fdsPerHour: count('descriptors per hour'),
    maxFds: count('most descriptors allowed'),
    streams: count('streams'),
  },
  summary({ openFds, fdsPerHour, maxFds = Infinity, streams }, { process }) {
    const untilMax = Math.max(0, ((maxFds - openFds) / fdsPerHour) * HOUR);
    return [
      `The ${process} has ${formatCount(openFds)} file descriptors open and gains ${formatCount(fdsPerHour)} an hour${streams === undefined ? '' : ', which neither streams nor pods explain'}.`,
      untilMax < WORTH_SAYING &&
        `It reaches its limit of ${formatCount(maxFds)} in ${formatDuration(untilMax)}.`,
    ];
  },
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakConnectionLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A process leaks file descriptors.',
    description: 'keeps opening file descriptors, and streams do not explain them.',
    items: 'descriptors',
    ...waitsIfSlower(20, 'descriptors'),
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 30, unit: 'descriptors an hour' },
    precedence: { rank: 30, quietFor: '4h' },
    description: 'gains {{ $value | humanize }} file descriptors an hour.',
    method: 'Open descriptors rise in three steps of 4 hours.',
    condition: (query) =>
      scrapedGrowth(query, {
        metric: 'process_open_fds',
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
      {
        text: 'Count the descriptors by what they lead to.',
        command: (names) =>
          beside(names, (pid) => `ls -l /proc/${pid}/fd | awk '{ print $NF }' | tr -d 0-9 | ${COMMONEST}`),
      },
      {
        text: 'Count connections by plugin socket. CSI and device plugins that keep registering again are the usual sources.',
        kinds: ['kubelet'],
        on: 'node',
        command: `ss -x | grep -o '[^ ]*\\.sock' | ${COMMONEST}`,
      },
    ],
    mitigation: [
      { text: 'Repair or upgrade the plugin or client that the most descriptors lead to.' },
      RESTART,
      UPGRADE,
    ],
  },
};

export const connectionLeak = defineCause({
  id: 'connection-leak',
  description: 'File descriptors pile up, and streams do not explain it.',
  wording,
  guide,
  options: growthOptions('count', 'file descriptors', {
    window: 4 * HOUR,
    minGrowth: 110,
    fastWindow: HOUR,
    fastGrowth: 500,
    minPerHour: 2,
    perPod: 10,
  }),
  yieldsTo: ['stats-hang'],
  counts: ({ signals }, options) => [
    { series: signals.openFds, usual: USUAL, minPerSecond: slowest(options) },
  ],
  components: COMPONENTS,
  judgeProcess(target, options, context) {
    const { openFds = 0, maxFds } = target.vitals;
    return judgeGrowth(target, options, context, {
      candidates: [{ signal: 'openFds', series: target.signals.openFds, cost: 'openFds' }],
      needs: ({ perSecond }) => USUAL.bytes * perSecond,
      missing: 'The page has no process_open_fds.',
      diagnose: ({ perSecond, ...growth }) => ({
        ...outlook(target, growth, context),
        facts: { openFds, fdsPerHour: perHour(perSecond), maxFds, streams: target.signals.streams?.value },
        signal: 'openFds',
        itemsPerSecond: perSecond,
      }),
    });
  },
});
