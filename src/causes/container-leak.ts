import { kubeletOf } from '../history/cluster.js';
import { KILLS_KEPT } from '../history/container.js';
import { isControllerManager } from '../history/pods.js';
import { staticPodComponent } from '../model/kinds.js';
import type { Guide, Step } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis, Finding } from '../model/report.js';
import { HOUR } from '../model/units.js';
import { nearingLimit, RISE } from '../promql/containers.js';
import { recordedPanel } from '../promql/panels.js';
import { own } from '../promql/series.js';
import { waitsIfKillIsFar } from '../promql/urgency.js';
import { formatBytes, formatDuration } from '../text/format.js';
import { policyFor } from '../trend/policies.js';
import type { Growth } from '../trend/trend.js';
import { sh } from './advice/shell.js';
import { COMPARE_HEAPS, RESTART, UPGRADE, isRollable, LIST_REPLICAS } from './advice/steps.js';
import { CLEAR, defineCause, detected, type Container, type Context } from './cause.js';
import { CLIMB_OPTIONS, climbing, judgeClimb } from './evidence/climb.js';
import { ageAt, climbTo, KILL_FIELDS, killFacts, SHORTEST_CLIMB, type KillFacts } from './evidence/kills.js';
import { timeLeft } from './evidence/outlook.js';
import { replicaFacts } from './evidence/replicas.js';
import { FIT_HEAP, SETUP_FIELDS, setupFacts, setupSentences, type SetupFacts } from './evidence/setup.js';
import { blindToContainers, warmingUp } from './evidence/visibility.js';
import { bytes, rows, type Wording } from './wording.js';

interface Facts extends SetupFacts {
  memoryBytes?: number;
  /** The level from which the time left is reckoned. */
  peakBytes?: number;
  /** Given when it was the working set that climbed, and this did not. */
  rssBytes?: number;
  limitBytes?: number;
  earlierLives: KillFacts[];
}

const wording: Wording<Facts> = {
  evidence: {
    memoryBytes: bytes('memory'),
    peakBytes: bytes('recent peak'),
    rssBytes: bytes('anonymous memory (RSS)'),
    limitBytes: bytes('limit'),
    ...SETUP_FIELDS,
    earlierLives: rows('earlier kills', KILL_FIELDS),
  },
  summary(facts, { process, bytesPerSecond = 0 }) {
    const { memoryBytes, peakBytes = 0, rssBytes, limitBytes, earlierLives: kills } = facts;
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
      `The ${process}'s ${rssBytes === undefined ? 'memory' : 'working set'} climbs steadily, by ${formatBytes(bytesPerSecond * HOUR)} an hour.`,
      rssBytes !== undefined &&
        `Its RSS does not, and stays at ${formatBytes(rssBytes)}: look for files that pile up in tmpfs or shared memory, such as /dev/shm or an emptyDir in memory.`,
      kills.length > 0 &&
        (endedBy
          ? `It has died for want of memory ${times}${when}, by ${endedBy}.`
          : `It has been OOM-killed ${times}${when}.`),
      endedBy?.endsWith('heap') && "The container's limit is not the one that it hit.",
      memoryBytes !== undefined &&
        `It holds ${formatBytes(memoryBytes)}${limit}${peaks ? `, and peaks at ${formatBytes(peakBytes)}` : ''}.`,
      ...setupSentences(facts),
    ];
  },
};

/** The control plane's static pods have no rollouts, and their code is not the reader's. */
function isApplication(_facts: Facts, { subject }: Finding): boolean {
  return staticPodComponent(subject.namespace, subject.container) === undefined;
}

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
      recordedPanel(RISE, {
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
      "The container's memory, page cache aside, rises steadily and does not level off. This is a leak in the application.",
    impact:
      'It will be OOM-killed at its limit, and again after each restart. Replicas that started together die together.',
    diagnosis: [
      LIST_REPLICAS,
      {
        text: 'See whether the climb began with a rollout.',
        when: (facts, finding) => isApplication(facts, finding) && isRollable(finding.workloadKind),
        command: ({ namespace, kind, workload }) =>
          sh`kubectl -n ${namespace} rollout history ${[kind, '/', workload]}`,
      },
      {
        text: "Take two heap profiles some time apart with the application's own tools, and compare them.",
        when: isApplication,
      },
      { ...COMPARE_HEAPS, kinds: ['apiserver', 'scheduler'], only: 'finding' },
    ],
    mitigation: [
      FIT_HEAP,
      ...[RESTART, UPGRADE].map((step): Step => ({
        ...step,
        kinds: ['apiserver', 'scheduler', 'etcd'],
        only: 'finding',
      })),
      {
        text: 'This is a leak in the application, so a higher limit only delays the kill. Until it is fixed, restart the pods at a time that you choose.',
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
  description: "A container's memory climbs steadily, and does not level off.",
  wording,
  guide,
  options: CLIMB_OPTIONS,
  outlivesPod: true,
  judgesSeries: 'container',
  components: ['kubelet'],
  // Containers are too many to list as unknown one by one, so their node stands for them.
  judgeProcess(target, { minClimb }, context) {
    const { now } = context;
    const seen = target.signals.availableBytes ?? target.signals.statsSeconds ?? target.signals.pods;
    return (
      blindToContainers(target, now) ??
      (policyFor(context).steadyLoad || (seen && seen.time - seen.since >= minClimb)
        ? CLEAR
        : warmingUp(minClimb))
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
    const inRss = isNews ? climbTo(kill) : undefined;
    const outside = isNews && !inRss ? climbTo(kill, 'workingSet') : undefined;
    const fatal = inRss ?? outside;
    if (!fatal && open && container.pod.node !== undefined) {
      const { node, containers } = container.pod;
      const own = containers.find(({ name }) => name === container.name);
      const blind = blindToContainers(kubeletOf(context.cluster, node), now, own);
      if (blind) return blind;
    }
    const signal = (fatal ? outside : open?.signal) === undefined ? undefined : 'workingSet';
    const watched = signal ? inWorkingSet(container) : container;
    const climb = fatal ? climbing(fatal, now) : judgeClimb(watched, settings, context);
    if (climb.state !== 'climbing') return climb;
    return detected(diagnose(container, climb.growth, signal !== undefined, context), {
      ...climb.followUp,
      signal,
    });
  },
});

/** The container with its working set in place of its anonymous memory. */
function inWorkingSet(container: Container): Container {
  const { life } = container;
  return {
    ...container,
    life: life?.workingSet ? { ...life, memory: life.workingSet, peak: life.workingSet.value } : life,
  };
}

function diagnose(
  container: Container,
  growth: Growth,
  outsideRss: boolean,
  context: Context,
): Diagnosis<Facts> {
  const { limitBytes, kills = [], pod, setup } = container;
  const { life } = outsideRss ? inWorkingSet(container) : container;
  const { perSecond } = growth;
  return {
    ...(life && timeLeft(pod.node, perSecond, context, (limitBytes ?? Infinity) - life.peak)),
    facts: {
      memoryBytes: life?.memory.value,
      peakBytes: life?.peak,
      rssBytes: outsideRss ? (container.life ?? kills.at(-1)?.life)?.memory.value : undefined,
      ...setupFacts(setup, setup?.sharesLimit ? setup.podLimitBytes : limitBytes),
      earlierLives: kills.map(killFacts),
    },
    replicas: replicaFacts(container),
    culprit: outsideRss ? 'tmpfs or shared memory' : undefined,
    lastKill: kills.findLast((kill) => climbTo(kill) ?? climbTo(kill, 'workingSet'))?.time,
    signal: 'containerBytes',
    bytesPerSecond: perSecond,
  };
}
