import { kubeletOf } from '../history/cluster.js';
import { KILLS_KEPT, type Life } from '../history/container.js';
import { findGrowth, followGrowth, type Growth, type Thresholds } from '../history/growth.js';
import { isControllerManager } from '../history/pods.js';
import type { Series } from '../history/series.js';
import { at } from '../history/statistics.js';
import { ONE_LIFE } from '../history/window.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { PATHS } from '../model/target.js';
import { HOUR, MiB, MINUTE } from '../model/units.js';
import { CONTAINERS, nearingLimit } from '../promql/containers.js';
import { topTen } from '../promql/panels.js';
import { own } from '../promql/series.js';
import { waitsIfKillIsFar } from '../promql/urgency.js';
import { formatBytes, formatDuration } from '../text/format.js';
import { sh } from './advice/shell.js';
import { isRollable, LIST_REPLICAS } from './advice/steps.js';
import { CLEAR, defineCause, detected, type Container, type Context, type Verdict } from './cause.js';
import { option } from './option.js';
import { outlastsADay, willGoOn } from './shared/climb.js';
import { isFading } from './shared/growth.js';
import { ageAt, climbTo, KILL_FIELDS, killFacts, SHORTEST_CLIMB, type KillFacts } from './shared/kills.js';
import { timeLeft } from './shared/outlook.js';
import { blindTo, warmingUp } from './shared/visibility.js';
import { bytes, rows, type Wording } from './wording.js';

/** A first climb is followed this far ahead: a share of its length, and no more than `CLOSE`. */
const FIRST_CLIMB_SHARE = 0.66;
const CLOSE = 75 * MINUTE;

const options = {
  minClimb: option(
    'duration',
    80 * MINUTE,
    'How long memory must climb, without slowing, before a kill is foreseen.',
  ),
  minGrowth: option('bytes', 8 * MiB, 'The least growth that is a finding.'),
  minShareOfLimit: option('ratio', 0.05, 'The least growth that is a finding, as a share of the limit.'),
  lookAhead: option(
    'ratio',
    1,
    'How far ahead a kill is foreseen, as a multiple of the time that the climb has lasted (a first climb of under 14 hours counts as two thirds of its length, and at most 75 minutes).',
  ),
};
type Options = Record<keyof typeof options, number>;


interface Facts {
  memoryBytes?: number;
  /** The level from which the time left is reckoned. */
  peakBytes?: number;
  limitBytes?: number;
  earlierLives: KillFacts[];
}

const wording: Wording<Facts> = {
  evidence: {
    memoryBytes: bytes('memory'),
    peakBytes: bytes('recent peak'),
    limitBytes: bytes('limit'),
    earlierLives: rows('earlier kills', KILL_FIELDS),
  },
  summary({ memoryBytes, peakBytes = 0, limitBytes, earlierLives: kills }, { bytesPerSecond = 0 }) {
    const age = kills.at(-1)?.ageSeconds;
    const times = ['once', 'twice'][kills.length - 1] ?? `${kills.length < KILLS_KEPT ? '' : 'at least '}${kills.length} times`;
    const when = age === undefined ? '' : `, ${kills.length > 1 ? 'most recently ' : ''}${formatDuration(age)} after it started`;
    const limit = limitBytes === undefined ? ' and has no limit' : ` of its ${formatBytes(limitBytes)} limit`;
    const peaks = limitBytes !== undefined && peakBytes > 1.01 * (memoryBytes ?? 0);
    return [
      `The container's memory climbs steadily, by ${formatBytes(bytesPerSecond * HOUR)} an hour.`,
      kills.length > 0 && `It has been OOM-killed ${times}${when}.`,
      memoryBytes !== undefined &&
        `It holds ${formatBytes(memoryBytes)}${limit}${peaks ? `, and peaks at ${formatBytes(peakBytes)}` : ''}.`,
    ];
  },
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakContainerLeak',
    severity: 'warning',
    for: '5m',
    scope: 'workload',
    summary: 'A container climbs steadily towards its memory limit.',
    description: 'leaks memory, so a higher limit only delays its OOM kill.',
    ...waitsIfKillIsFar,
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 2, unit: 'hours left' },
    precedence: { rank: 20 },
    description: 'climbs steadily, and reaches its memory limit in about {{ $value | humanizeDuration }}.',
    method:
      'Anonymous memory is past half the limit and rises in three steps of 20 minutes without slowing. A cache that fills evenly looks the same until it levels off.',
    condition: nearingLimit,
    panels: [
      {
        title: 'Largest containers',
        description: 'Anonymous memory. A leak is a ramp in every life; a spike leaves no trace.',
        unit: 'bytes',
        legend: '{{namespace}}/{{pod}} {{container}}',
        query: ({ select }) =>
          topTen(
            'max by (namespace, pod, container)',
            select('cadvisor', 'container_memory_rss', CONTAINERS),
          ),
      },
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
      "The container's memory, page cache aside, rises steadily and does not level off. This is a leak in the application.",
    impact:
      'It will be OOM-killed at its limit, and again in each life after that. Replicas that started together die together.',
diagnosis: [
      LIST_REPLICAS,
      {
        text: 'See whether the climb began with a rollout.',
        when: (_facts, { workloadKind }) => isRollable(workloadKind),
        command: ({ namespace, kind, workload }) => sh`kubectl -n ${namespace} rollout history ${[kind, '/', workload]}`,
      },
      { text: "Take two heap profiles some time apart with the application's own tools, and compare them." },
    ],
    mitigation: [
      {
        text: 'This is a leak in the application, so a higher limit only delays the kill. Until it is fixed, restart the pods at a time that you choose.',
        command: ({ namespace, kind, workload }, _facts, finding) =>
          isRollable(finding?.workloadKind) ? sh`kubectl -n ${namespace} rollout restart ${[kind, '/', workload]}` : undefined,
      },
      {
        text: 'If a rollout brought the leak, go back to the last good revision with `kubectl rollout undo --to-revision`.',
        when: (_facts, { workloadKind }) => isRollable(workloadKind),
      },
    ],
  },
};

export const containerLeak = defineCause({
  id: 'container-leak',
  description: "A container's memory climbs steadily to its limit.",
  wording,
  guide,
  options,
  components: ['kubelet'],
  // Containers are too many to list as unknown one by one, so their node stands for them.
  judgeProcess(target, { minClimb }, { now }) {
    const seen = target.signals.statsSeconds;
    return (
      blindTo(target, PATHS.summary, now) ??
      (seen && seen.time - seen.since >= minClimb ? CLEAR : warmingUp(minClimb))
    );
  },
  judgeContainer(container, settings, context) {
    const { open, now, notBefore } = context;
    // Its growth is named more precisely by the controller-manager's own causes.
    if (isControllerManager(container.pod, container)) return CLEAR;
    const kill = container.kills?.at(-1);
    const isNews =
      kill &&
      kill.noticedAt > Math.max(notBefore, open?.confirmedAt ?? 0, now - HOUR) &&
      (ageAt(kill) ?? Infinity) > SHORTEST_CLIMB;
    const growth =
      (isNews ? climbTo(kill) : undefined) ??
      (open || !container.life ? undefined : findClimb(container, container.life, settings, context));
    if (growth) return detected(diagnose(container, growth, context), { growth, confirmedAt: now });
    return open?.growth ? follow(container, open.growth, open.confirmedAt ?? now, settings, context) : CLEAR;
  },
});

function thresholdsFor(
  { limitBytes = 0 }: Container,
  { minClimb, minGrowth, minShareOfLimit }: Options,
): Thresholds {
  const least = Math.max(minGrowth, minShareOfLimit * limitBytes);
  return { window: minClimb, fastWindow: minClimb, minGrowth: least, fastGrowth: least, minPerHour: 0 };
}

/** Caches and daily traffic climb too, so a kill is foreseen only as far ahead as the climb reaches back. */
function findClimb(
  container: Container,
  life: Life,
  settings: Options,
  { cluster, notBefore, newsAt }: Context,
): Growth | undefined {
  const { memory } = life;
  const room =
    container.limitBytes === undefined
      ? kubeletOf(cluster, container.pod.node)?.signals.availableBytes?.value
      : container.limitBytes - life.peak;
  if (
    memory.time !== newsAt ||
    room === undefined ||
    room > 1.1 * settings.lookAhead * (memory.value - life.lowest)
  )
    return undefined;
  return findGrowth(
    { series: memory, lives: ONE_LIFE },
    thresholdsFor(container, settings),
    notBefore,
    (growth, window, { onset }) => {
      // The slice of the onset may be mostly flat, so the climb is sure only from the next.
      const climbed = memory.time - at(window.times, onset + 1);
      return (
        climbed >= 0.9 * settings.minClimb &&
        room / growth.perSecond <= settings.lookAhead * horizon(container, memory, growth) &&
        willGoOn(memory, growth, window, onset)
      );
    },
  );
}

/** Daily traffic climbs for half a day, so a shorter first climb counts only when the limit is close. */
function horizon({ kills }: Container, memory: Series, growth: Growth): number {
  const climbed = memory.time - growth.from;
  return kills !== undefined || outlastsADay(memory, growth)
    ? climbed
    : Math.min(FIRST_CLIMB_SHARE * climbed, CLOSE);
}

/** The finding lasts through a kill, until the next life has shown that it does not climb. */
function follow(
  container: Container,
  growth: Growth,
  confirmedAt: number,
  settings: Options,
  context: Context,
): Verdict<Facts> {
  const { life } = container;
  const blind = blindTo(kubeletOf(context.cluster, container.pod.node), PATHS.summary, context.now);
  if (blind) return blind;
  const thresholds = thresholdsFor(container, settings);
  const next =
    life && life.memory.time > confirmedAt
      ? followGrowth({ series: life.memory, lives: ONE_LIFE }, growth, thresholds)
      : 'too-little-data';
  if (typeof next === 'object')
    return detected(diagnose(container, next, context), {
      growth: next,
      confirmedAt: life?.memory.time,
      fading: isFading(next),
    });
  const patience = life ? Math.max(settings.minClimb, growth.seconds / 2) : HOUR;
  // A young life that is flat may be between two steps of the same leak.
  const proven = next === 'stopped' && context.now - (life?.memory.since ?? 0) > patience;
  if (proven || context.now - confirmedAt > patience) return CLEAR;
  return detected(diagnose(container, growth, context), { growth, confirmedAt, fading: true });
}

function diagnose(container: Container, { perSecond }: Growth, context: Context): Diagnosis<Facts> {
  const { life, limitBytes, kills = [], pod } = container;
  return {
    ...(life && timeLeft(pod.node, perSecond, context, (limitBytes ?? Infinity) - life.peak)),
    facts: { memoryBytes: life?.memory.value, peakBytes: life?.peak, limitBytes, earlierLives: kills.map(killFacts) },
    signal: 'containerBytes',
    bytesPerSecond: perSecond,
  };
}
