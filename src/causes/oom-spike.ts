import type { Kill } from '../history/container.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { HOUR, MiB, MINUTE } from '../model/units.js';
import { byWorkload, KILLED_LATELY, restartsOfKilled } from '../promql/containers.js';
import { own } from '../promql/series.js';
import { formatBytes, formatDuration, formatQuantity } from '../text/format.js';
import { NO_RESTARTS } from '../trend/runs.js';
import { paceOf } from '../trend/window.js';
import { sh } from './advice/shell.js';
import { isRollable, LIST_REPLICAS } from './advice/steps.js';
import { CLEAR, defineCause, detected, unknown } from './cause.js';
import { option } from './option.js';
import { ageAt, climbTo, KILL_FIELDS, killFacts, SHORTEST_CLIMB, type KillFacts } from './shared/kills.js';
import { blindToPods } from './shared/visibility.js';
import { bytes, type Wording } from './wording.js';

const LIMIT_STEP = 32 * MiB;
/** This near the limit, a leak too slow to see in a short while would do. */
const NEAR_LIMIT = 0.9;

interface Facts extends KillFacts {
  limitBytes: number;
  suggestedLimitBytes: number;
  tooSoonForLeak: boolean;
}

const wording: Wording<Facts> = {
  evidence: { ...KILL_FIELDS, suggestedLimitBytes: bytes('suggested limit') },
  summary: ({ limitBytes, ageSeconds, highestBytes, tooSoonForLeak }) => [
    `The container was OOM-killed at its ${formatBytes(limitBytes)} limit${ageSeconds === undefined ? '' : `, ${formatDuration(ageSeconds)} after it started`}.`,
    tooSoonForLeak
      ? 'That is too soon for a leak.'
      : 'Its memory did not climb beforehand, so this is a spike, not a leak.',
    highestBytes === undefined
      ? 'Its memory was never sampled.'
      : `The highest use seen was ${formatBytes(highestBytes)}.`,
  ],
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakOomSpike',
    severity: 'warning',
    for: '1m',
    scope: 'workload',
    summary: 'A container was OOM-killed by a short peak, not a leak.',
    description: 'was OOM-killed by a short peak, not by a leak.',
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
    description: 'was OOM-killed in {{ $value }} pod(s) within the hour, and no long climb came before.',
    method:
      'An OOM kill in the last hour that no container leak explains. A leak that fills the limit in under 2 hours may land here. It suggests no limit.',
    condition: (query) => ({
      when: `${byWorkload(query, 'count', KILLED_LATELY)} >= ${query.threshold}`,
    }),
    panels: [
      {
        title: 'Restarts of OOM-killed containers',
        description:
          'The ten containers with the most restarts, among those whose last exit was an OOM kill.',
        unit: 'short',
        legend: '{{namespace}}/{{pod}} {{container}}',
        query: (query) => `topk(10, ${restartsOfKilled(query)})`,
      },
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
      'The container hit its memory limit, though its use was calm before or its life too short to leak. The peak fell between two samples.',
    impact: 'The work in hand was lost, and the same input will kill it again.',
    diagnosis: [
      LIST_REPLICAS,
      {
        text: 'See what the container was doing when it was killed.',
        command: ({ namespace, pod, container }) =>
          sh`kubectl -n ${namespace} logs ${pod} -c ${container} --previous --tail=50`,
      },
    ],
    mitigation: [
      {
        text: (facts) =>
          `Raise the limit to ${facts ? formatQuantity(facts.suggestedLimitBytes) : 'at least twice the one that failed'}. ` +
          'Do not size it from sampled use, which misses the peak: the kill proves that the need was above the limit, by an unknown amount.',
        command: ({ namespace, kind, workload, container, limit }, _facts, finding) =>
          isRollable(finding?.workloadKind)
            ? sh`kubectl -n ${namespace} set resources ${[kind, '/', workload]} -c ${container} --limits=memory=${limit}`
            : undefined,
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
    shortLife: option('duration', SHORTEST_CLIMB, 'A life up to this long is too short for a leak.'),
    minSamples: option('count', 5, 'The fewest samples that can show a longer life to be calm.'),
    clearAfter: option('duration', HOUR, 'The time without a kill after which the finding clears.'),
    limitFactor: option('ratio', 2, 'The suggested limit, as a multiple of the one that failed.'),
  },
  yieldsTo: ['container-leak'],
  components: [],
  judgeContainer(container, options, { now, notBefore }) {
    const kills = container.kills?.filter(({ time }) => time > notBefore) ?? [];

    const recent = kills.filter((kill) => now - kill.noticedAt < options.clearAfter);
    const last = recent.at(-1);
    if (!last) return CLEAR;
    const spike = recent.findLast(
      (kill) =>
        kill.limitBytes &&
        ((ageAt(kill) ?? Infinity) <= options.shortLife || wasCalm(kill, options.minSamples)),
    );
    if (spike?.limitBytes) return detected(diagnose(spike, spike.limitBytes, options));
    if (!last.limitBytes) {
      return unknown(
        'no-limit',
        "It was OOM-killed but has no memory limit, so the node's memory ran out, perhaps through another pod.",
      );
    }
    return unknown(
      'few-samples',
      'It was OOM-killed, but too little of its life was seen to tell a spike from a leak.',
    );
  },
  judgeCluster: (cluster) => blindToPods(cluster) ?? CLEAR,
});

function wasCalm(kill: Kill, minSamples: number): boolean {
  const { life, limitBytes = 0, time } = kill;
  if (!life || life.samples < minSamples || climbTo(kill)) return false;
  const { memory } = life;
  const observed = memory.time - memory.since;
  const unseen = time - memory.time;
  if (
    observed < Math.min(SHORTEST_CLIMB, (ageAt(kill) ?? Infinity) / 2) ||
    unseen > Math.max(5 * MINUTE, (3 * observed) / life.samples)
  )
    return false;
  if (memory.value < NEAR_LIMIT * limitBytes) return true;
  const lately = Math.min(observed, 6 * HOUR);
  const usual = (paceOf(memory, memory.time - lately, NO_RESTARTS) ?? Infinity) * lately;
  // Either the last samples caught the spike itself, or it has long sat just under its limit.
  return usual < 0.02 * limitBytes && (life.lowest < 0.75 * limitBytes || observed >= HOUR);
}

function diagnose(
  kill: Kill,
  limitBytes: number,
  { limitFactor, shortLife }: Record<'limitFactor' | 'shortLife', number>,
): Diagnosis<Facts> {
  const needed = limitFactor * Math.max(limitBytes, kill.life?.highest ?? 0);
  const suggestedLimitBytes = Math.ceil(needed / LIMIT_STEP) * LIMIT_STEP;
  const tooSoonForLeak = (ageAt(kill) ?? Infinity) <= shortLife;
  return {
    facts: { ...killFacts(kill), limitBytes, suggestedLimitBytes, tooSoonForLeak },
    signal: 'containerBytes',
    suggestedLimitBytes,
  };
}
