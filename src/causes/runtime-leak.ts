import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { PATHS } from '../model/target.js';
import { HOUR, MiB } from '../model/units.js';
import { gaugePanel } from '../promql/panels.js';
import { waitsIfMemoryIsSlow } from '../promql/urgency.js';
import { formatBytes } from '../text/format.js';
import { runtimeTool } from './advice/process.js';
import { NODE_AT_RISK } from './advice/steps.js';
import { defineCause } from './cause.js';
import { judgeGrowth } from './evidence/growth.js';
import { outlook, perHour, timeLeft } from './evidence/outlook.js';
import { growthOptions } from './evidence/thresholds.js';
import { bytes, type Wording } from './wording.js';

interface Facts {
  runtimeBytes: number;
  kubeletBytesPerHour?: number;
}

const wording: Wording<Facts> = {
  evidence: { runtimeBytes: bytes('runtime memory'), kubeletBytesPerHour: bytes('kubelet memory per hour') },
  summary: ({ runtimeBytes, kubeletBytesPerHour }, { bytesPerSecond = 0 }) => [
    `The container runtime holds ${formatBytes(runtimeBytes)}, page cache aside, and grows by ${formatBytes(bytesPerSecond * HOUR)} an hour.`,
    kubeletBytesPerHour !== undefined &&
      (kubeletBytesPerHour < (bytesPerSecond * HOUR) / 4
        ? 'The kubelet does not.'
        : 'The kubelet grows too.'),
  ],
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakRuntimeLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'The container runtime of a node keeps growing.',
    about: 'runtime',
    description: 'keeps growing.',
    ...waitsIfMemoryIsSlow(),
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
      {
        text: 'See whether the daemon itself grows, or its shims pile up.',
        on: 'node',
        command: "ps -eo rss,etime,args --sort=-rss | grep -E 'containerd|crio|conmon|dockerd' | head",
      },
      {
        text: 'Compare the number of shims with the number of pods. containerd needs one for each.',
        on: 'node',
        command: (names) =>
          `pgrep -c containerd-shim; ${runtimeTool(names, 'crictl')} pods --quiet --state Ready | wc -l`,
      },
    ],
    mitigation: [
      {
        text: 'Restart the runtime (`crio` for CRI-O) to free the memory for now. Containers keep running.',
        on: 'node',
        needs: ['systemd'],
        restarts: true,
        command: ({ traits }) => `systemctl restart ${traits.k3s ?? 'containerd'}`,
      },
      {
        text: 'Look for a fix in newer releases of the runtime, and upgrade.',
        on: 'node',
        command: (names) => `${runtimeTool(names, 'crictl')} version`,
      },
    ],
  },
};

export const runtimeLeak = defineCause({
  id: 'runtime-leak',
  description: "The container runtime's own memory grows, page cache aside.",
  wording,
  guide,
  options: growthOptions('bytes', 'anonymous memory', {
    window: 8 * HOUR,
    minGrowth: 110 * MiB,
    fastWindow: 2 * HOUR,
    fastGrowth: 600 * MiB,
    minPerHour: MiB,
    // Each pod has a shim in the runtime's cgroup.
    perPod: 24 * MiB,
  }),
  yieldsTo: ['stats-hang'],
  components: ['kubelet'],
  judgeProcess(target, options, context) {
    const series = target.signals.runtimeBytes;
    const restarts = { starts: target.runtimeStarts.times, warmUp: options.warmUp };
    return judgeGrowth(target, options, context, {
      candidates: [
        {
          signal: 'runtime',
          series,
          cost: 'runtimeBytes',
          restarts,
          source: { target, path: PATHS.summary },
        },
      ],
      missing:
        "The summary has no `runtime` container of its own. The kubelet's --runtime-cgroups flag adds it.",
      diagnose({ perSecond, from }) {
        const kubelet = outlook(target, { from }, { ...context, others: () => [] });
        const kubeletRate =
          kubelet.memory?.residentBytes === undefined ? undefined : (kubelet.bytesPerSecond ?? 0);
        return {
          ...timeLeft(target.node, perSecond, context),
          facts: { runtimeBytes: series?.value ?? 0, kubeletBytesPerHour: perHour(kubeletRate) },
          culprit: 'container runtime',
          signal: 'runtimeBytes',
        };
      },
    });
  },
});
