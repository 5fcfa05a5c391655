import type { Kill } from '../history/container.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { HOUR } from '../model/units.js';
import { byWorkload, RECENT_KILLS } from '../promql/containers.js';
import { ownKills } from '../promql/deaths.js';
import { recordedPanel } from '../promql/panels.js';
import { own } from '../promql/series.js';
import { formatBytes, formatDuration } from '../text/format.js';
import { RAISE_LIMIT, roundLimit, whichLimit } from './advice/limit.js';
import { LAST_WORDS, LIST_REPLICAS } from './advice/steps.js';
import { CLEAR, defineCause, detected, unknown } from './cause.js';
import { option } from './option.js';
import { mainKindOf } from './evidence/holders.js';
import { KILL_FIELDS, killFacts, noKills, recentKills, type KillFacts } from './evidence/kills.js';
import {
  FIT_HEAP,
  limitForHeap,
  SETUP_FIELDS,
  setupFacts,
  setupSentences,
  type SetupFacts,
} from './evidence/setup.js';
import { NEAR_LIMIT, SPIKE_DEFAULTS, spikeEvidence } from './evidence/spike.js';
import { blindToPods } from './evidence/visibility.js';
import { bytes, quantity, type Wording } from './wording.js';

interface Facts extends KillFacts, SetupFacts {
  limitBytes: number;
  suggestedLimitBytes: number;
  /** No calm history was seen, and only the shortness of its life speaks against a leak. */
  tooSoonForLeak: boolean;
  /** Given where it stood at the limit, far above anonymous memory. */
  workingSetBytes?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    ...KILL_FIELDS,
    workingSetBytes: bytes('working set'),
    ...SETUP_FIELDS,
    suggestedLimitBytes: quantity('suggested limit'),
  },
  summary(facts) {
    const { limitBytes, ageSeconds, highestBytes, tooSoonForLeak, workingSetBytes } = facts;
    return [
      `The container was OOM-killed at its ${formatBytes(limitBytes)} limit${ageSeconds === undefined ? '' : `, ${formatDuration(ageSeconds)} after it started`}.`,
      ...setupSentences(facts),
      tooSoonForLeak
        ? 'A spike is inferred from that short run alone, which leaves little time to leak.'
        : `Its ${workingSetBytes ? 'anonymous ' : ''}memory did not grow beforehand, so this is a spike, not a leak.`,
      highestBytes === undefined
        ? 'Its memory was never sampled.'
        : `The highest use seen was ${formatBytes(highestBytes)}.`,
      workingSetBytes !== undefined &&
        `Its working set stood at ${formatBytes(workingSetBytes)}: page cache gives way, but if that is tmpfs or shared memory, it left little room.`,
    ];
  },
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakOomSpike',
    severity: 'warning',
    for: '1m',
    scope: 'workload',
    summary: 'A container was OOM-killed by a short peak.',
    description: 'was OOM-killed by a short peak.',
    culprit: 'That is inferred from',
    evidence: [
      {
        query: (subject) => `${METRICS.findingSuggestedLimit.name}{${subject}}`,
        say: 'Try a limit of {{ .Value | humanize1024 }}.',
      },
    ],
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 1, unit: 'pods killed in an hour' },
    precedence: { rank: 30, quietFor: '1h' },
    description: 'was OOM-killed in {{ $value }} pod(s) within the hour, and no long growth came before.',
    method:
      'An OOM kill in the last hour that no container leak explains. A leak that fills the limit in under 2 hours may land here. It suggests no limit.',
    condition: (query) => ({
      when: `${byWorkload(query, 'count', ownKills(query))} >= ${query.threshold}`,
    }),
    panels: [
      recordedPanel(RECENT_KILLS, {
        title: 'Restarts of OOM-killed containers',
        description: 'Each is shown for an hour after a kill, on all nodes.',
        unit: 'short',
      }),
    ],
  },
  panels: [
    {
      title: 'Suggested limits after a spike',
      description: 'A limit with room for the peak that killed the container.',
      unit: 'bytes',
      views: ['containers'],
      legend: '{{namespace}}/{{workload}} {{container}}',
      query: (query) =>
        `topk(10, max by (namespace, workload, container) (${own(query, METRICS.findingSuggestedLimit)}))`,
    },
  ],
  runbook: {
    meaning:
      'The container hit its memory limit, though its use was calm before or it died too soon to have leaked. The peak fell between two samples.',
    impact: 'The work in hand was lost, and the same input will kill it again.',
    diagnosis: [LIST_REPLICAS, LAST_WORDS],
    mitigation: [
      FIT_HEAP,
      {
        text: (facts) =>
          facts?.heapTooLarge
            ? `If it needs more heap than that, raise ${whichLimit(facts)}.`
            : `Raise ${facts ? whichLimit(facts) : 'the limit to at least twice the one that failed'}. ` +
              'Do not size it from sampled use, which misses the peak: the kill proves that the need was above the limit, by an unknown amount.',
        ...RAISE_LIMIT,
      },
      { text: 'Or make the peak smaller: stream large inputs, and bound how many are handled at once.' },
    ],
  },
};

export const oomSpike = defineCause({
  id: 'oom-spike',
  description: 'A container was OOM-killed by a short peak, not by a leak.',
  wording,
  guide,
  options: {
    shortLife: option(
      'duration',
      SPIKE_DEFAULTS.shortLife,
      'A kill this soon after a start is too early for a leak.',
    ),
    minSamples: option(
      'count',
      SPIKE_DEFAULTS.minSamples,
      'The fewest samples that can show calm before a later kill.',
    ),
    clearAfter: option('duration', HOUR, 'The time without a kill after which the finding clears.'),
    limitFactor: option('ratio', 2, 'The suggested limit, as a multiple of the one that failed.'),
  },
  yieldsTo: ['container-leak'],
  components: [],
  judgeContainer(container, options, context) {
    // Where the kernel's report shows slab or tmpfs, the process had no peak, however soon it was killed.
    const kills = recentKills(container, options.clearAfter, context).filter(
      ({ breakdown }) => !mainKindOf(breakdown),
    );
    const spike = kills.findLast((kill) => spikeEvidence(kill, options));
    if (spike)
      return detected(diagnose(spike, spikeEvidence(spike, options) === 'short life', options.limitFactor));
    // `oom-kill` leaves to this cause a spike by the default options, and any kill while its finding is open.
    return kills.some((kill) => context.open ?? spikeEvidence(kill))
      ? unknown(
          'few-samples',
          'It was OOM-killed, but its memory was sampled too little to tell a spike from a leak.',
        )
      : noKills(context);
  },
  judgeCluster: (cluster) => blindToPods(cluster) ?? CLEAR,
});

function diagnose(kill: Kill, tooSoonForLeak: boolean, limitFactor: number): Diagnosis<Facts> {
  const { limitBytes = 0, life } = kill;
  const setup = setupFacts(kill.setup, limitBytes);
  const suggestedLimitBytes =
    limitForHeap(setup) ?? roundLimit(limitFactor * Math.max(limitBytes, life?.highest ?? 0));
  const workingSet = life?.workingSet?.value ?? 0;
  const workingSetBytes =
    workingSet >= NEAR_LIMIT * limitBytes && (life?.memory.value ?? 0) < NEAR_LIMIT * workingSet
      ? workingSet
      : undefined;
  return {
    facts: { ...killFacts(kill), ...setup, limitBytes, suggestedLimitBytes, tooSoonForLeak, workingSetBytes },
    culprit: tooSoonForLeak ? 'how soon it was killed' : 'its calm memory before the kill',
    signal: 'containerBytes',
    suggestedLimitBytes,
  };
}
