import type { TargetHistory } from '../history/target.js';
import type { BreakdownKind } from '../model/breakdown.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { PATHS } from '../model/target.js';
import { GiB, HOUR, MiB } from '../model/units.js';
import { gaugePanel } from '../promql/panels.js';
import { waitsIfSlower } from '../promql/urgency.js';
import { formatBytes } from '../text/format.js';
import type { Growth } from '../trend/trend.js';
import { perSecondOf } from '../trend/window.js';
import { FULLEST_TMPFS, LARGEST_PROCESSES, LARGEST_SLAB_CACHES, REBOOT } from './advice/node.js';
import { CLEAR, defineCause, detected } from './cause.js';
import { CONTAINER_DEFAULTS, CONTAINER_OPTIONS, judgeContainerGrowth } from './evidence/container-growth.js';
import {
  COUNTER_FIELDS,
  counterFacts,
  type CounterFacts,
  counterSentences,
  type KindRule,
} from './evidence/counters.js';
import { type Candidate, judgeGrowth } from './evidence/growth.js';
import { perHour, timeLeft } from './evidence/outlook.js';
import { growthOptions } from './evidence/thresholds.js';
import { option } from './option.js';
import { bytes, type Wording } from './wording.js';

/** Growth is put down to the host's processes from this share of it, and to the rest from the remaining share. */
const MAIN_SHARE = 0.6;
/** Page cache that fills leaves at least this much idle cache behind, as a share of what stays in use. */
const IDLE_CACHE_SHARE = 0.25;

const GROWTH = { minBytes: GiB / 2, minShare: 0.5 };
/** A healthy node has a few percent in each of the first three. Anonymous memory is mostly its pods'. */
const MEMINFO_RULES: KindRule[] = [
  { kind: 'slab', growth: GROWTH, size: { minBytes: GiB, minShare: 0.2 } },
  { kind: 'kernel', growth: GROWTH, size: { minBytes: GiB, minShare: 0.2 } },
  { kind: 'unlisted', growth: GROWTH, size: { minBytes: GiB, minShare: 0.25 } },
  { kind: 'tmpfs', growth: GROWTH },
];

interface Facts extends Partial<CounterFacts> {
  /** Where it goes, if the node's anonymous memory is known. */
  holder?: 'processes' | 'kernel';
  /** The container runtime has no cgroup of its own, so it is among the host's processes. */
  includesRuntime?: true;
  /** Only the node's free memory is known, and nothing of its pods. */
  isSeries?: true;
  processBytesPerHour?: number;
}

function whereItGoes({ holder, includesRuntime }: Facts): string {
  const processes = `a process of the host${includesRuntime ? ' (the container runtime among them, as it was not measured)' : ''}`;
  if (holder === 'processes') return `It is anonymous memory, so ${processes} holds it.`;
  return holder === 'kernel'
    ? 'It is not anonymous memory, so it is kernel memory (slab), tmpfs, or page cache in constant use. `/proc/meminfo` tells which.'
    : `It may be ${processes}, kernel memory (slab) or tmpfs. \`/proc/meminfo\` tells which.`;
}

const wording: Wording<Facts> = {
  evidence: {
    processBytesPerHour: bytes("the host's processes per hour"),
    ...COUNTER_FIELDS,
  },
  summary(facts, { bytesPerSecond = 0 }) {
    const rate = `${formatBytes(bytesPerSecond * HOUR)} an hour`;
    if (facts.suspectKind)
      return [
        ...counterSentences(facts, 'node'),
        facts.suspectKind === 'unlisted' &&
          "A driver, a hypervisor's balloon or the cache of ZFS takes memory in that way, and the last two give it back.",
        facts.suspectKind === 'tmpfs' && "That includes its pods' volumes in memory.",
      ];
    if (facts.isSeries)
      return [
        `The node's free memory falls by ${rate}.`,
        'The series does not show its pods, so more pods, or a leak in one, would look the same. `kubeleak check` on the cluster or its Prometheus tells them apart.',
      ];
    return [
      `The node loses ${rate} outside its pods${facts.includesRuntime ? ' and its kubelet' : ', its kubelet and its container runtime'}.`,
      whereItGoes(facts),
    ];
  },
};

/** Whether the evidence leaves open that the memory is of one of these kinds. */
const mayBe =
  (...kinds: BreakdownKind[]) =>
  ({ suspectKind, holder }: Facts): boolean =>
    kinds.some((each) =>
      suspectKind ? each === suspectKind : !holder || (holder === 'processes') === (each === 'anonymous'),
    );

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakNodeLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A node keeps losing memory outside its pods.',
    about: 'node',
    description: 'keeps losing memory outside its pods, the kubelet and the runtime.',
    culprit: 'Look first at',
    ...waitsIfSlower(20, 'MiB'),
  },
  rulesOnly: {
    cannotSee:
      "kube-prometheus-stack drops cAdvisor's series for the node as a whole, and does not scrape the Summary API.",
  },
  panels: [
    gaugePanel(METRICS.outsideMemory, ['node'], {
      title: 'Memory outside the pods',
      description:
        "The node's working set, less that of its pods, kubelet and container runtime: the host's processes, tmpfs, the kernel, and page cache in use.",
      unit: 'bytes',
    }),
  ],
  runbook: {
    meaning:
      "The node's memory drains, and its pods, kubelet and container runtime do not explain it. A service of the host, the kernel or a tmpfs holds it.",
    impact:
      'The scheduler does not count this memory, and goes on placing pods. The kubelet will evict them, which frees none of it, and in the end the node goes NotReady.',
    diagnosis: [
      {
        text: 'Save `/proc/meminfo` twice, an hour or more apart, and give both files to `kubeleak check`. It names the kind of memory that grew.',
        when: ({ holder, earlierKindBytes }) => holder !== 'processes' && earlierKindBytes === undefined,
        on: 'node',
        command: 'cat /proc/meminfo > before.txt && sleep 3600 && cat /proc/meminfo > after.txt',
      },
      { ...LARGEST_PROCESSES, when: mayBe('anonymous') },
      { ...LARGEST_SLAB_CACHES, when: mayBe('slab', 'kernel') },
      { ...FULLEST_TMPFS, when: mayBe('tmpfs') },
      {
        text: 'If the kernel does not list it, see which modules are loaded, and whether a balloon or ZFS is among them.',
        when: ({ suspectKind }) => suspectKind === 'unlisted',
        on: 'node',
        command: 'lsmod',
      },
    ],
    mitigation: [
      {
        text: 'If a service of the host holds it, restart that service, and bound it with `MemoryMax=` in its unit.',
        when: mayBe('anonymous'),
      },
      {
        text: 'If a tmpfs holds it, delete the files that pile up there, and stop what writes them.',
        when: mayBe('tmpfs'),
      },
      { ...REBOOT, when: mayBe('slab', 'kernel', 'unlisted') },
    ],
  },
};

const CULPRITS = { processes: "the host's processes", kernel: 'kernel memory or tmpfs' };

/** The growth, a second, of one of the node's signals over the same time. */
function rateOf(
  { signals, nodeStarts }: TargetHistory,
  signal: 'outsideBytes' | 'outsideAnonymousBytes' | 'idleCacheBytes',
  { from }: Growth,
): number | undefined {
  return perSecondOf(signals[signal], from, { starts: nodeStarts?.times ?? [], warmUp: 0 });
}

/** The kubelet counts page cache in use as taken, and a summary does not tell it from the kernel's own memory. */
function mayBeCache(target: TargetHistory, growth: Growth, cacheShare: number, now: number): boolean {
  const fillsIdleCache =
    (rateOf(target, 'idleCacheBytes', growth) ?? 0) > IDLE_CACHE_SHARE * growth.perSecond;
  // A node that is nearly full would run out before that share is reached.
  const allowedBytes = Math.min(
    cacheShare * (target.nodeBytes ?? 0),
    target.signals.availableBytes?.value ?? Infinity,
  );
  return fillsIdleCache || growth.perSecond * (now - growth.from) < allowedBytes;
}

export const nodeLeak = defineCause({
  id: 'node-leak',
  description: "A node's memory drains, and its pods, kubelet and container runtime do not explain it.",
  wording,
  guide,
  options: {
    ...growthOptions('bytes', 'memory outside the pods', {
      window: 8 * HOUR,
      minGrowth: 256 * MiB,
      fastWindow: 2 * HOUR,
      fastGrowth: GiB,
      minPerHour: 4 * MiB,
      // A shim, where the runtime is not measured, and what the kernel keeps for a pod's network and mounts.
      perPod: 48 * MiB,
      warmUp: HOUR,
    }),
    cacheShare: option(
      'ratio',
      0.1,
      "The share of the node's memory up to which growth that is not anonymous is taken for page cache.",
    ),
  },
  yieldsTo: ['stats-hang'],
  components: ['kubelet'],
  judgeProcess(target, options, context) {
    const { signals, nodeStarts } = target;
    const candidate = (signal: 'outsideAnonymousBytes' | 'outsideBytes'): Candidate => ({
      signal,
      series: signals[signal],
      // Leaked streams cost a runtime that is not measured as much as one that is.
      cost: 'runtimeBytes',
      restarts: { starts: nodeStarts?.times ?? [], warmUp: options.warmUp },
      source: { target, path: PATHS.summary },
    });
    return judgeGrowth<Facts>(target, options, context, {
      candidates: [
        {
          ...candidate('outsideBytes'),
          accept: (growth) => !mayBeCache(target, growth, options.cacheShare, context.now),
        },
        candidate('outsideAnonymousBytes'),
      ],
      missing: 'The summary does not give the memory of the node and of all its pods.',
      diagnose(growth, signal) {
        const anonymous =
          signal === 'outsideBytes' ? rateOf(target, 'outsideAnonymousBytes', growth) : growth.perSecond;
        const share = (anonymous ?? NaN) / growth.perSecond;
        const holder = share >= MAIN_SHARE ? 'processes' : share <= 1 - MAIN_SHARE ? 'kernel' : undefined;
        return {
          ...timeLeft(target.node, growth.perSecond, context),
          facts: {
            holder,
            processBytesPerHour: perHour(anonymous),
            ...(!signals.runtimeBytes && { includesRuntime: true }),
          },
          culprit: holder ? CULPRITS[holder] : 'memory outside the pods',
          signal: 'outsideBytes',
        };
      },
    });
  },
  judgesSeries: 'node',
  seriesOptions: CONTAINER_OPTIONS,
  judgeContainer(series, options, context) {
    const trend = judgeContainerGrowth(series, { ...CONTAINER_DEFAULTS, ...options }, context);
    if (trend.state !== 'growing') return trend;
    const { life, limitBytes = Infinity } = series;
    const nodeAvailableBytes = limitBytes - (life?.memory.value ?? 0);
    const outlook = timeLeft(undefined, trend.growth.perSecond, context, nodeAvailableBytes);
    const room = { ...outlook.room, endsAt: 'node', nodeAvailableBytes } as const;
    return detected(
      { ...outlook, room, facts: { isSeries: true }, signal: 'availableBytes' },
      trend.followUp,
    );
  },
  judgeBreakdowns(saved) {
    const facts = saved.of === 'node' ? counterFacts(saved, MEMINFO_RULES) : undefined;
    return facts ? detected({ facts, culprit: facts.kindName }) : CLEAR;
  },
});
