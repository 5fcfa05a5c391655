import { kubeletOf } from '../history/cluster.js';
import { KILLS_KEPT, type Kill } from '../history/container.js';
import { isControllerManager } from '../history/pods.js';
import { staticPodComponent } from '../model/kinds.js';
import type { Guide, Step } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis, Finding } from '../model/report.js';
import { HOUR, MiB } from '../model/units.js';
import { nearingLimit, LIMIT_GAIN } from '../promql/containers.js';
import { recordedPanel } from '../promql/panels.js';
import { own } from '../promql/series.js';
import { waitsIfKillIsFar } from '../promql/urgency.js';
import { formatBytes, formatDuration } from '../text/format.js';
import type { Growth } from '../trend/trend.js';
import { FREE_SLAB, FREE_TMPFS, READ_MEMORY_STAT } from './advice/kernel-memory.js';
import { TEST_ALLOCATOR } from './advice/runtimes.js';
import { sh } from './advice/shell.js';
import { COMPARE_HEAPS, RESTART, UPGRADE, isRollable, LIST_REPLICAS } from './advice/steps.js';
import { CLEAR, defineCause, detected, type Container, type Context } from './cause.js';
import { CONTAINER_OPTIONS, growing, judgeContainerGrowth } from './evidence/container-growth.js';
import {
  growsBesideRss,
  inWorkingSet,
  KERNEL_PARTS,
  kindOf,
  withSwap,
  type MemoryKind,
} from './evidence/container-memory.js';
import {
  COUNTER_FIELDS,
  counterFacts,
  type CounterFacts,
  counterSentences,
  type KindRule,
} from './evidence/counters.js';
import {
  ageAt,
  growthUpTo,
  KILL_FIELDS,
  killFacts,
  MIN_AGE_FOR_LEAK,
  type KillFacts,
} from './evidence/kills.js';
import { timeLeft } from './evidence/outlook.js';
import { PARTS_FIELD, partsOfContainer, type PartFacts } from './evidence/parts.js';
import { replicaFacts } from './evidence/replicas.js';
import { FIT_HEAP, SETUP_FIELDS, setupFacts, setupSentences, type SetupFacts } from './evidence/setup.js';
import { blindToContainers, warmingUp } from './evidence/visibility.js';
import { bytes, rows, type Wording } from './wording.js';

const DOUBLED = { minBytes: 64 * MiB, minShare: 1 };
const HALF_OF_IT = { minBytes: 128 * MiB, minShare: 0.5 };
/** A database may keep much in shared memory, and the earlier reading may be from before the warm-up. */
const MEMORY_STAT_RULES: KindRule[] = [
  { kind: 'slab', growth: DOUBLED, size: HALF_OF_IT },
  { kind: 'kernel', growth: DOUBLED, size: HALF_OF_IT },
  { kind: 'tmpfs', growth: DOUBLED },
  { kind: 'anonymous', growth: { minBytes: 256 * MiB, minShare: 2 } },
];

interface Facts extends SetupFacts, Partial<CounterFacts> {
  memoryBytes?: number;
  /** The level from which the time left is reckoned. */
  peakBytes?: number;
  /** Missing in a checkpoint of 0.2. */
  kind?: MemoryKind;
  parts?: PartFacts[];
  swapBytes?: number;
  /** Given when it was the working set that grew, and this did not. */
  rssBytes?: number;
  limitBytes?: number;
  earlierLives: KillFacts[];
}

function whatGrows({
  kind,
  rssBytes,
  heapSetting = '-Xmx',
  heapLimitBytes = 0,
  earlierLives,
}: Facts): string | false {
  const heap = `\`${heapSetting}\` lets its heap grow to ${formatBytes(heapLimitBytes)}`;
  if (rssBytes !== undefined)
    return `Its RSS does not, and stays at ${formatBytes(rssBytes)}, so the application's own memory does not leak. Page cache causes no kill, which leaves kernel memory (slab) or tmpfs.`;
  if (kind === 'working-set')
    return `Its RSS is not known, so this may be the application's own memory, or else ${KERNEL_PARTS}. \`container_memory_rss\` tells them apart.`;
  if (kind === 'heap-or-garbage')
    return `${heap}, and a runtime need not collect before its heap is full, so this may be uncollected garbage and no leak.`;
  if (kind === 'native')
    return `${heap} only, so what grows is outside the heap: native code, or the C allocator.`;
  return (
    earlierLives.length === 0 &&
    'A cache that is still filling, or traffic that rises, looks the same, until it levels off.'
  );
}

const wording: Wording<Facts> = {
  evidence: {
    memoryBytes: bytes('memory'),
    peakBytes: bytes('recent peak'),
    rssBytes: bytes('anonymous memory (RSS)'),
    parts: PARTS_FIELD,
    ...COUNTER_FIELDS,
    limitBytes: bytes('limit'),
    ...SETUP_FIELDS,
    earlierLives: rows('earlier kills', KILL_FIELDS),
  },
  summary(facts, { process, bytesPerSecond = 0 }) {
    if (facts.suspectKind) return counterSentences(facts, 'container');
    const { memoryBytes, peakBytes = 0, swapBytes, rssBytes, limitBytes, earlierLives: kills } = facts;
    const { ageSeconds: age, endedBy } = kills.at(-1) ?? {};
    const times =
      ['once', 'twice'][kills.length - 1] ??
      `${kills.length < KILLS_KEPT ? '' : 'at least '}${kills.length} times`;
    const when =
      age === undefined
        ? ''
        : `, ${kills.length > 1 ? 'most recently ' : ''}${formatDuration(age)} after it started`;
    const limit = limitBytes === undefined ? ' and has no limit' : ` of its ${formatBytes(limitBytes)} limit`;
    const peaks = limitBytes !== undefined && peakBytes > 1.01 * (memoryBytes ?? 0);
    return [
      `The ${process}'s ${rssBytes === undefined && facts.kind !== 'working-set' ? 'memory' : 'working set'} grows by ${formatBytes(bytesPerSecond * HOUR)} an hour.`,
      whatGrows(facts),
      kills.length > 0 &&
        (endedBy
          ? `It has run out of memory ${times}${when}, by ${endedBy}.`
          : `It has been OOM-killed ${times}${when}.`),
      endedBy?.endsWith('heap') && "The container's limit is not the one that it hit.",
      memoryBytes !== undefined &&
        `It holds ${formatBytes(memoryBytes - (swapBytes ?? 0))}${limit}${swapBytes ? `, and ${formatBytes(swapBytes)} more in swap` : peaks ? `, and peaks at ${formatBytes(peakBytes)}` : ''}.`,
      ...setupSentences(facts),
    ];
  },
};

/** The control plane's static pods have no rollouts, and their code is not the reader's. */
function isApplication(_facts: Facts, { subject }: Finding): boolean {
  return staticPodComponent(subject.namespace, subject.container) === undefined;
}

const isKernels = ({ rssBytes, suspectKind = 'anonymous' }: Facts): boolean =>
  rssBytes !== undefined || suspectKind !== 'anonymous';
const isOwnMemory = (facts: Facts, finding: Finding): boolean =>
  isApplication(facts, finding) && !isKernels(facts);

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakContainerLeak',
    severity: 'warning',
    for: '5m',
    scope: 'workload',
    summary: 'A container grows towards its memory limit.',
    description: 'leaks memory, so a higher limit only delays its OOM kill.',
    ...waitsIfKillIsFar,
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 2, unit: 'hours left' },
    precedence: { rank: 20 },
    description: 'grows steadily, and reaches its memory limit in about {{ $value | humanizeDuration }}.',
    method:
      'Anonymous memory is past half the limit and rises in three steps of 20 minutes without slowing. A cache that fills evenly looks the same until it levels off.',
    condition: nearingLimit,
    panels: [
      recordedPanel(LIMIT_GAIN, {
        title: 'Rising containers',
        description:
          'The share of its limit that each gained in 20 minutes, on all nodes. A leak is a level line.',
        unit: 'short',
      }),
    ],
  },
  panels: [
    {
      title: 'Growth of leaking containers in an hour',
      description: 'The fastest pod of each workload that has a finding.',
      unit: 'bytes',
      views: ['containers'],
      legend: '{{namespace}}/{{workload}} {{container}}',
      query: (query) =>
        `topk(10, max by (namespace, workload, container) (${own(query, METRICS.findingMemoryGrowth)})) * 3600`,
    },
  ],
  runbook: {
    meaning:
      "The container's memory, page cache aside, grows and does not level off. As a rule the application leaks. The finding says if it may be garbage under a heap flag, or is the kernel's memory.",
    impact:
      'It will be OOM-killed at its limit, and again after each restart. Replicas that started together die together.',
    diagnosis: [
      LIST_REPLICAS,
      {
        text: 'See whether the growth began with a rollout.',
        when: (facts, finding) => isApplication(facts, finding) && isRollable(finding.workloadKind),
        command: ({ namespace, kind, workload }) =>
          sh`kubectl -n ${namespace} rollout history ${[kind, '/', workload]}`,
      },
      {
        ...READ_MEMORY_STAT,
        when: (facts) =>
          (isKernels(facts) && facts.earlierKindBytes === undefined) || facts.kind === 'working-set',
      },
      {
        text: 'Under a heap flag, see whether the heap that survives a collection grows: give its metrics page to `kubeleak check --target`, or run `serve --look-closer`. Or lower the flag by a fifth. Garbage then levels off, and a leak ends in a heap error.',
        when: ({ kind }) => kind === 'heap-or-garbage',
      },
      {
        text: "Take two heap profiles or dumps some time apart with the application's own tools, and give both to `kubeleak profile`.",
        when: (facts, finding) => isOwnMemory(facts, finding) && facts.kind !== 'native',
      },
      { ...TEST_ALLOCATOR, when: isOwnMemory },
      { ...COMPARE_HEAPS, kinds: ['apiserver', 'scheduler'], only: 'finding' },
    ],
    mitigation: [
      FIT_HEAP,
      { ...FREE_SLAB, when: (facts) => isKernels(facts) && facts.suspectKind !== 'tmpfs' },
      { ...FREE_TMPFS, when: (facts) => isKernels(facts) && (facts.suspectKind ?? 'tmpfs') === 'tmpfs' },
      ...[RESTART, UPGRADE].map((step): Step => ({
        ...step,
        kinds: ['apiserver', 'scheduler', 'etcd'],
        only: 'finding',
      })),
      {
        text: 'Against a leak, a higher limit only delays the kill. Until it is fixed, restart the pods at a time that you choose.',
        when: isApplication,
        command: ({ namespace, kind, workload }, _facts, finding) =>
          isRollable(finding?.workloadKind)
            ? sh`kubectl -n ${namespace} rollout restart ${[kind, '/', workload]}`
            : undefined,
      },
      {
        text: 'If a rollout brought the leak, go back to the last good revision with `kubectl rollout undo --to-revision`.',
        when: (facts, finding) => isApplication(facts, finding) && isRollable(finding.workloadKind),
      },
    ],
  },
};

export const containerLeak = defineCause({
  id: 'container-leak',
  description: "A container's memory grows, and does not level off.",
  wording,
  guide,
  options: CONTAINER_OPTIONS,
  outlivesPod: true,
  judgesSeries: 'container',
  components: ['kubelet'],
  // Containers are too many to list as unknown one by one, so their node stands for them.
  judgeProcess(target, { minClimb }, context) {
    const { now } = context;
    const seen = target.signals.availableBytes ?? target.signals.statsSeconds ?? target.signals.pods;
    return (
      blindToContainers(target, now) ??
      (context.policy.steadyLoad || (seen && seen.time - seen.since >= minClimb)
        ? CLEAR
        : warmingUp(minClimb))
    );
  },
  judgeBreakdowns(saved) {
    const facts = saved.of === 'cgroup' ? counterFacts(saved, MEMORY_STAT_RULES) : undefined;
    return facts ? detected({ facts: { ...facts, earlierLives: [] }, culprit: facts.kindName }) : CLEAR;
  },
  judgeContainer(container, settings, context) {
    const { open, now, notBefore } = context;
    // Its growth is named more precisely by the controller-manager's own causes.
    if (isControllerManager(container.pod, container)) return CLEAR;
    const kill = container.kills?.at(-1);
    const isNews =
      kill &&
      kill.noticedAt > Math.max(notBefore, open?.confirmedAt ?? 0, now - HOUR) &&
      (ageAt(kill) ?? Infinity) > MIN_AGE_FOR_LEAK;
    const inRss = isNews ? growthUpTo(kill) : undefined;
    const outside = isNews && !inRss ? growthUpTo(kill, 'workingSet') : undefined;
    const fatal = inRss ?? outside;
    if (!fatal && open && container.pod.node !== undefined) {
      const { node, containers } = container.pod;
      const own = containers.find(({ name }) => name === container.name);
      const blind = blindToContainers(kubeletOf(context.cluster, node), now, own);
      if (blind) return blind;
    }
    const signal = (fatal ? outside : open?.signal) === undefined ? undefined : 'workingSet';
    const watched = signal ? inWorkingSet(container) : withSwap(container);
    const trend = fatal ? growing(fatal, now) : judgeContainerGrowth(watched, settings, context);
    if (trend.state === 'clear' && !open) return growsBesideRss(container, settings, context) ?? trend;
    if (trend.state !== 'growing') return trend;
    return detected(diagnose(container, trend.growth, signal !== undefined, context), {
      ...trend.followUp,
      signal,
    });
  },
});

function diagnose(
  container: Container,
  growth: Growth,
  outsideRss: boolean,
  context: Context,
): Diagnosis<Facts> {
  const { limitBytes, kills = [], pod, setup } = container;
  const { life, limitBytes: ceiling = Infinity } = outsideRss ? inWorkingSet(container) : withSwap(container);
  // The run that shows it best may be the one that was killed.
  const shown =
    [container.life, kills.at(-1)?.life].find((run) => run && run.memory.since <= growth.from) ??
    container.life;
  const setupOf = setupFacts(setup, setup?.sharesLimit ? setup.podLimitBytes : limitBytes);
  const killFactsOf = (kill: Kill): KillFacts => ({
    ...killFacts(kill),
    ...(outsideRss && { highestBytes: kill.life?.workingSet?.value }),
  });
  const { perSecond } = growth;
  return {
    ...(life && timeLeft(pod.node, perSecond, context, ceiling - life.peak)),
    facts: {
      memoryBytes: life?.memory.value,
      peakBytes: life?.peak,
      rssBytes: outsideRss ? (container.life ?? kills.at(-1)?.life)?.memory.value : undefined,
      kind: outsideRss ? 'kernel' : kindOf(container, shown, setupOf),
      parts: shown && partsOfContainer(shown, growth.from),
      swapBytes: outsideRss ? undefined : life?.swap?.value,
      ...setupOf,
      earlierLives: kills.map(killFactsOf),
    },
    replicas: outsideRss ? undefined : replicaFacts(container),
    culprit: outsideRss ? 'kernel memory or tmpfs' : undefined,
    lastKill: kills.findLast((kill) => growthUpTo(kill) ?? growthUpTo(kill, 'workingSet'))?.time,
    signal: outsideRss ? 'workingSetBytes' : 'containerBytes',
    bytesPerSecond: perSecond,
  };
}
