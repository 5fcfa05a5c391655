import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { PATHS } from '../model/target.js';
import { HOUR, MiB } from '../model/units.js';
import { formatBytes } from '../text/format.js';
import { defineCause } from './cause.js';
import { enterNode } from './shared/commands.js';
import { growthOptions, judgeGrowth } from './shared/growth.js';
import { outlook, perHour, timeLeft, withOutlook } from './shared/memory.js';
import { gaugePanel } from '../promql/promql.js';
import { ENTER_NODE, NODE_AT_RISK } from './shared/steps.js';

const guide: Guide = {
  alert: {
    name: 'KubeleakRuntimeLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'The container runtime of a node keeps growing.',
    description: 'reports that the container runtime keeps growing.',
  },
  rulesOnly: {
    cannotSee: "kube-prometheus-stack drops the runtime's cgroup, and does not scrape the Summary API.",
  },
  panels: [
    gaugePanel(METRICS.runtimeMemory, ['node'], {
      title: 'Container runtime memory',
      description:
        "Anonymous memory of the runtime's cgroup. Empty unless the kubelet is told of it by --runtime-cgroups.",
      unit: 'bytes',
    }),
  ],
  runbook: {
    meaning:
      'The memory of containerd or CRI-O keeps growing, page cache aside. Exec probes and abandoned exec sessions are common triggers.',
    impact: NODE_AT_RISK,
    diagnosis: [
      ENTER_NODE,
      {
        text: 'See whether the daemon itself grows, or its shims pile up.',
        command: "ps -eo rss,etime,args --sort=-rss | grep -E 'containerd|crio|conmon' | head",
      },
      {
        text: 'Compare the number of shims with the number of pods. containerd needs one for each.',
        command: 'pgrep -c containerd-shim\ncrictl pods --quiet --state Ready | wc -l',
      },
    ],
    mitigation: [
      {
        text: 'Restart the runtime (`crio` for CRI-O) to free the memory for now. Containers keep running.',
        command: 'systemctl restart containerd',
      },
      { text: 'Look for a fix in newer releases of the runtime, and upgrade.', command: 'crictl version' },
    ],
  },
};

export const runtimeLeak = defineCause({
  id: 'runtime-leak',
  description: "The container runtime's own memory grows, page cache aside.",
  guide,
  options: growthOptions('bytes', 'anonymous memory', {
    window: 8 * HOUR,
    minGrowth: 110 * MiB,
    fastWindow: 2 * HOUR,
    fastGrowth: 600 * MiB,
    minPerHour: 8 * MiB,
    // Each pod has a shim in the runtime's cgroup.
    perPod: 24 * MiB,
  }),
  // Part of a leaked stream's state lives in the runtime.
  yieldsTo: ['stats-hang', 'stream-leak'],
  components: ['kubelet'],
  judgeProcess(target, options, context) {
    const series = target.signals.runtimeBytes;
    const lives = { starts: target.runtimeStarts.times, warmUp: options.warmUp };
    return judgeGrowth(target, options, context, {
      candidates: [{ signal: 'runtime', series, lives, source: { target, path: PATHS.summary } }],
      missing:
        "The summary has no `runtime` container of its own. The kubelet's --runtime-cgroups flag adds it.",
      describe({ perSecond, from }) {
        const kubelet = outlook(target, from, context);
        const kubeletPace =
          kubelet.evidence.residentBytes === undefined ? undefined : (kubelet.bytesPerSecond ?? 0);
        const contrast =
          kubeletPace === undefined
            ? ''
            : kubeletPace < perSecond / 4
              ? ', while the kubelet does not'
              : ', and the kubelet grows too';
        return withOutlook(timeLeft(target.node, perSecond, context), {
          summary: `The container runtime holds ${formatBytes(series?.value ?? 0)}, page cache aside, and grows by ${formatBytes(perSecond * HOUR)} an hour${contrast}.`,
          evidence: { runtimeBytes: series?.value, kubeletBytesPerHour: perHour(kubeletPace) },
          remedy:
            'See whether the daemon itself grows or its shims pile up. Exec probes and abandoned exec sessions are common triggers. ' +
            'Upgrade the runtime; restarting containerd or CRI-O frees the memory for now and leaves containers running.',
          commands: [
            enterNode(target.node),
            "ps -eo rss,etime,args --sort=-rss | grep -E 'containerd|crio|conmon|dockerd' | head",
            'crictl version',
          ],
          culprit: 'container runtime',
          signal: 'runtimeBytes',
        });
      },
    });
  },
});
