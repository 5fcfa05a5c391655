import type { Kill } from '../history/container.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { HeapRuntime } from '../model/pod.js';
import type { Diagnosis } from '../model/report.js';
import { HOUR } from '../model/units.js';
import { byWorkload, NEAR_LIMIT } from '../promql/containers.js';
import { killedNearLimit } from '../promql/deaths.js';
import { recordedPanel } from '../promql/panels.js';
import { own } from '../promql/series.js';
import { formatBytes, formatCount, formatDuration, plural } from '../text/format.js';
import { RAISE_LIMIT, whichLimit } from './advice/limit.js';
import { sh } from './advice/shell.js';
import { LAST_WORDS, LIST_REPLICAS } from './advice/steps.js';
import { CLEAR, defineCause, detected, type Container } from './cause.js';
import { option } from './option.js';
import {
  HOLDER_FIELDS,
  holderFacts,
  type HolderFacts,
  holderSentences,
  mainHolder,
  mainKindOf,
} from './evidence/holders.js';
import {
  growthUpTo,
  KILL_FIELDS,
  killFacts,
  noKills,
  recentKills,
  roomAt,
  type KillFacts,
} from './evidence/kills.js';
import {
  FIT_HEAP,
  limitForHeap,
  SETUP_FIELDS,
  setupFacts,
  setupSentences,
  type SetupFacts,
} from './evidence/setup.js';
import { spikeEvidence, wasCalm } from './evidence/spike.js';
import { blindToPods } from './evidence/visibility.js';
import { bytes, count, text, type Wording } from './wording.js';
import { FREE_SLAB, FREE_TMPFS, READ_MEMORY_STAT } from './advice/kernel-memory.js';

/** From this share of what a process held, shared memory is a suspect. */
const MUCH_SHARED = 0.3;

interface Facts extends KillFacts, SetupFacts, HolderFacts {
  restarts?: number;
  killsInLog?: number;
  heapOf?: HeapRuntime;
  /** Only this exit code points to the heap. */
  suspectExitCode?: number;
  /** By the runtime's own log. */
  heapBytes?: number;
  /** By the kernel's log. */
  usedBytes?: number;
  sharedBytes?: number;
  othersBytes?: number;
  podUid?: string;
  /** Neither the kernel nor the node's own figures rule out that the node ran out. */
  mayBeNode: boolean;
  /** The container's memory did not grow before its heap filled. */
  wasLevel?: true;
  suggestedLimitBytes?: number;
}

function whatHappened(facts: Facts): string {
  const { heapOf, heapBytes, suspectExitCode, limitBytes, ageSeconds, killsInLog = 1, usedBytes } = facts;
  const age = ageSeconds === undefined ? '' : `, ${formatDuration(ageSeconds)} after it started`;
  if (heapOf && suspectExitCode)
    return `The process exited with ${suspectExitCode}${age}. A full ${heapOf} heap ends in that way, but so do some other crashes: its last log tells which.`;
  const size = heapBytes === undefined ? '' : ` at ${formatBytes(heapBytes)}`;
  if (heapOf) return `The process ran out of memory: its own ${heapOf} heap was full${size}${age}.`;
  const times = killsInLog > 1 ? ` ${formatCount(killsInLog)} times` : '';
  const limit = limitBytes === undefined ? undefined : `${formatBytes(limitBytes)} limit`;
  const where = facts.mayBeNode ? (limit ? ` under a ${limit}` : '') : ` at its ${limit ?? "cgroup's limit"}`;
  const held =
    usedBytes === undefined
      ? ''
      : `, ${killsInLog > 1 ? 'last ' : ''}with ${formatBytes(usedBytes)} of anonymous memory`;
  return `The container was OOM-killed${times}${where}${age}${held}.`;
}

function whyUndecided({ wasLevel, highestBytes }: Facts): string {
  if (wasLevel)
    return "The container's memory was level beforehand, which points to a short peak. A leak is not ruled out, since a heap can fill inside memory that it already holds.";
  const seen =
    highestBytes === undefined ? 'Its memory was never sampled' : 'Its memory history does not settle why';
  return `${seen}, so this may be a leak or a short peak, whose remedies are opposite.`;
}

const wording: Wording<Facts> = {
  evidence: {
    ...KILL_FIELDS,
    restarts: count('restarts'),
    killsInLog: count('kills in the log'),
    usedBytes: bytes('anonymous memory'),
    sharedBytes: bytes('shared memory'),
    heapBytes: bytes('heap'),
    ...HOLDER_FIELDS,
    othersBytes: bytes('held by the other containers'),
    podUid: text("the pod's UID"),
    ...SETUP_FIELDS,
    suggestedLimitBytes: bytes('limit that fits the heap'),
  },
  summary(facts) {
    const {
      restarts = 0,
      heapOf,
      heapTooLarge,
      usedBytes = 0,
      sharedBytes = 0,
      othersBytes,
      mayBeNode,
      mainKind,
      processes = [],
    } = facts;
    // A single process has been described already.
    const hasHolders = mainKind !== undefined || processes.length > 1 || (processes[0]?.count ?? 0) > 1;
    return [
      whatHappened(facts),
      restarts > 1 && `It has restarted ${plural(restarts, 'time')}.`,
      heapOf &&
        !heapTooLarge &&
        !facts.suspectExitCode &&
        "The container's limit was not reached, and is not the one to raise.",
      ...setupSentences(facts),
      !!othersBytes && `The others held ${formatBytes(othersBytes)} of it.`,
      ...(hasHolders ? holderSentences(facts) : []),
      !mainKind &&
        sharedBytes > MUCH_SHARED * (usedBytes + sharedBytes) &&
        `It had also mapped ${formatBytes(sharedBytes)} of tmpfs or shared memory.`,
      !mainKind && whyUndecided(facts),
      mayBeNode && 'A node that runs out of memory also kills under this name.',
    ];
  },
};

/** Its processes held the memory, for all that is known, and not the kernel on their behalf. */
const isInProcess = ({ mainKind }: Facts): boolean => mainKind === undefined;

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakOomKill',
    severity: 'warning',
    for: '1m',
    scope: 'workload',
    summary: 'A container ran out of memory, by a leak or by a peak.',
    description: 'ran out of memory, and what was seen does not say whether by a leak or by a short peak.',
    culprit: 'Look first at',
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 1, unit: 'pods killed in an hour' },
    precedence: { rank: 25, quietFor: '1h' },
    description:
      'was OOM-killed in {{ $value }} pod(s) within the hour, after standing near its limit: by a slow leak, or by a peak.',
    method:
      'An OOM kill in the last hour that no container leak explains, with anonymous memory above 90% of the limit before it. It cannot see a full heap or a heap flag.',
    condition: (query) => ({
      when: `${byWorkload(query, 'count', killedNearLimit(query))} >= ${query.threshold}`,
    }),
    panels: [
      recordedPanel(NEAR_LIMIT, {
        title: 'Containers near their limit',
        description: 'Anonymous memory as a share of the limit, from 90% up, on all nodes.',
        unit: 'short',
      }),
    ],
  },
  panels: [
    {
      title: 'Deaths for memory with no known cause',
      description: 'The pods of each workload that were killed by a leak or by a peak.',
      unit: 'short',
      views: ['containers'],
      legend: '{{namespace}}/{{workload}} {{container}}',
      query: (query) =>
        `topk(10, sum by (namespace, workload, container) (${own(query, METRICS.finding, 'cause="oom-kill"')}))`,
    },
  ],
  runbook: {
    meaning:
      "A container was OOM-killed, or its runtime gave up at its own heap limit. Too little of its memory's history was seen to tell a leak from a short peak.",
    impact: 'It will die again. A higher limit cures a peak, but only delays a leak.',
    diagnosis: [
      LIST_REPLICAS,
      {
        text: "A kernel's log names no pod. Find it by its UID, if it still exists.",
        only: 'finding',
        when: ({ podUid }) => podUid !== undefined,
        command: (_names, facts) =>
          sh`kubectl get pods -A -o ${'custom-columns=NAMESPACE:.metadata.namespace,POD:.metadata.name,UID:.metadata.uid'} | grep ${facts?.podUid ?? ''}`,
      },
      {
        text: 'Tell the two apart by its memory from a start to a kill: a leak grows until the kill, and a peak comes out of a level line. Export that graph as CSV and give it to `kubeleak check`, or use `kubeleak check --prometheus URL`. Kills at about even intervals also point to a leak.',
        when: isInProcess,
      },
      { ...LAST_WORDS, when: isInProcess },
      { ...READ_MEMORY_STAT, only: 'finding', when: (facts) => !isInProcess(facts) },
      {
        text: 'Rule out that the node ran out: its events then have `SystemOOM` or `EvictionThresholdMet`. They are kept for about an hour.',
        when: ({ mayBeNode }) => mayBeNode,
        command: ({ node }) =>
          sh`kubectl get events -A --field-selector ${['involvedObject.kind=Node,involvedObject.name=', node]}`,
      },
    ],
    mitigation: [
      { ...FREE_SLAB, only: 'finding', when: ({ mainKind }) => mainKind === 'slab' || mainKind === 'kernel' },
      // Older kernels count tmpfs as page cache, and real cache would have given way.
      {
        ...FREE_TMPFS,
        only: 'finding',
        when: ({ mainKind }) => mainKind === 'tmpfs' || mainKind === 'cache',
      },
      FIT_HEAP,
      {
        text: (facts) => `Or, if it needs that heap, raise ${whichLimit(facts ?? {})}.`,
        only: 'finding',
        when: ({ suggestedLimitBytes }) => suggestedLimitBytes !== undefined,
        ...RAISE_LIMIT,
      },
      {
        text: 'If it grows, find the leak by comparing two heap profiles. Until it is fixed, restart the pods at a time that you choose.',
        when: isInProcess,
      },
      {
        text: (facts) =>
          facts?.heapOf
            ? "If it is level, raise the heap's own limit, keeping it to three quarters of the container's, or make the peak smaller."
            : 'If it is level, double the limit that it hit, or make the peak smaller.',
        when: isInProcess,
      },
    ],
  },
};

function culpritOf(facts: Facts): string | undefined {
  const { mainKind, heapTooLarge, heapSetting = '', heapOf, suspectExitCode } = facts;
  if (mainKind) return mainHolder(facts);
  if (heapTooLarge) return `${heapSetting}, which does not fit the limit`;
  return heapOf && `${suspectExitCode ? 'perhaps ' : ''}the ${heapOf} heap's own limit`;
}

function diagnose({ pod }: Container, kill: Kill): Diagnosis<Facts> {
  const {
    restarts,
    heapOf,
    suspectExitCode,
    usedBytes,
    sharedBytes,
    othersBytes,
    ranOut,
    limitBytes,
    nodeAvailableBytes = 0,
  } = kill;
  const setup = setupFacts(kill.setup, limitBytes);
  const suggestedLimitBytes = limitForHeap(setup);
  const facts: Facts = {
    ...killFacts(kill),
    ...setup,
    restarts,
    ...holderFacts(kill.breakdown),
    killsInLog: kill.count,
    heapOf,
    suspectExitCode,
    ...(heapOf ? { heapBytes: usedBytes } : { usedBytes }),
    sharedBytes,
    othersBytes,
    podUid: pod.namespace === '' && /^[\da-f-]{32,36}$/.test(pod.name) ? pod.name : undefined,
    mayBeNode: !heapOf && !ranOut && nodeAvailableBytes < Math.max(1, roomAt(kill)),
    wasLevel: heapOf && wasCalm(kill) ? true : undefined,
    suggestedLimitBytes,
  };
  return { facts, culprit: culpritOf(facts), suggestedLimitBytes, signal: kill.life && 'containerBytes' };
}

export const oomKill = defineCause({
  id: 'oom-kill',
  description: 'A container ran out of memory, and the evidence does not say whether by a leak or a spike.',
  wording,
  guide,
  options: {
    clearAfter: option('duration', HOUR, 'The time without a kill after which the finding clears.'),
  },
  yieldsTo: ['container-leak', 'oom-spike'],
  components: [],
  judgeContainer(container, { clearAfter }, context) {
    const kill = recentKills(container, clearAfter, context).at(-1);
    // A leak or a spike is left to its own cause, even where that cause is off.
    const isKnown =
      kill &&
      (growthUpTo(kill) ??
        growthUpTo(kill, 'workingSet') ??
        (!mainKindOf(kill.breakdown) && spikeEvidence(kill)));
    return kill && !isKnown ? detected(diagnose(container, kill)) : noKills(context);
  },
  judgeCluster: (cluster) => blindToPods(cluster) ?? CLEAR,
});
