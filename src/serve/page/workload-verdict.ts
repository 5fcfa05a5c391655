// The first thing that a workload's page says of each of its containers.
import type { Finding } from '../../model/report.js';
import type { ReplicaView, WorkloadView } from '../../model/view.js';
import { coveredBy } from '../../report/coverage.js';
import { entriesOf } from '../../report/entries.js';
import { involvedIn, outlookOf } from '../../report/finding.js';
import { formatGrowth } from '../../report/growing.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { momentOf, prose, when } from '../../report/html/parts.js';
import type { Tone } from '../../report/state.js';
import { plural } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { stateNow } from './cards.js';
import {
  isNearLimit,
  obstacleOf,
  shareOfLimit,
  type Standing,
  STATES,
  warningsOf,
  workloadStanding,
} from './workload-state.js';

/** Coverage takes a look at a whole history, so it is worked out for the fullest replicas only. */
const MAX_COVERED = 50;

/** Where a badge's words would not do as a sentence. */
const HEADLINES: Partial<Record<Standing, string>> = {
  growing: 'No leak found so far, though it is growing',
  partly: 'No leak found in the pods that can be seen',
};

export function workloadVerdict(workload: WorkloadView, findings: Finding[], context: ServerContext): Html {
  const { replicas } = workload;
  const [first] = findings;
  const standing = workloadStanding(workload);
  const warned = warningsOf(replicas, context.clock.now()).length > 0;
  const tone: Tone = first ? stateNow(first, context).tone : warned ? 'warning' : STATES[standing].tone;
  const verdict = first
    ? entriesOf(findings).map(
        ([finding]) => html`<strong>${findingSentence(finding, workload, context)}</strong> `,
      )
    : [html`<strong>${HEADLINES[standing] ?? STATES[standing].text}.</strong> `, explain(standing, workload)];
  return html`<p class="notice ${tone} verdict">
    ${verdict} ${unseen(replicas)} ${lastKill(replicas, context)} ${nearLimit(replicas[0])}
  </p>`;
}

function findingSentence(finding: Finding, { replicas }: WorkloadView, { clock }: ServerContext): string {
  const { cause, subject } = finding;
  const { namespace, workload } = replicas[0].subject;
  const role = involvedIn(finding).find(
    (each) => each.subject.namespace === namespace && each.subject.workload === workload,
  )?.role;
  const node = subject.node ?? 'its node';
  if (role === 'culprit') return `It took much of the memory of ${node} (${cause}).`;
  if (role === 'victim') return `It lost a pod when ${node} ran out of memory (${cause}).`;
  const outlook = outlookOf(finding, clock.now());
  return `Found: ${cause}${outlook === undefined ? '' : `, ${outlook}`}.`;
}

function explain(standing: Standing, { replicas, bytesPerSecond = 0 }: WorkloadView): Content {
  const growth =
    bytesPerSecond > 0 &&
    `Its fastest replica is at ${formatGrowth(bytesPerSecond)}, which is not yet a finding. `;
  if (standing === 'ignored') return 'The config hides its findings.';
  if (standing === 'unjudged') return undefined;
  if (standing === 'early') return [growth, 'kubeleak has too little of its history to rule out a leak.'];
  const asked = replicas.filter((replica) => !obstacleOf(replica)).slice(0, MAX_COVERED);
  const judged = asked.flatMap((replica) => replica.coverage() ?? []);
  return [
    growth,
    judged.length > 0 && `${plural(judged.length, 'pod')}, ${coveredBy(judged)}`,
    judged.length < asked.length &&
      ` It is too soon to say for ${plural(asked.length - judged.length, 'newer pod')}.`,
  ];
}

function unseen(replicas: ReplicaView[]): Content {
  const unjudged = replicas.filter((replica) => obstacleOf(replica) === 'unjudged');
  const [first] = unjudged;
  if (!first) return undefined;
  const where = `on ${first.subject.node ?? 'its node'}`;
  const which =
    unjudged.length > 1
      ? `${unjudged.length} of its ${replicas.length} pods cannot be judged, such as the one ${where}.`
      : `Its pod ${where} cannot be judged.`;
  return [which, ' ', prose(first.unjudged?.detail ?? '')];
}

function lastKill(replicas: ReplicaView[], { clock }: ServerContext): Content {
  const time = replicas.reduce((latest, { lastKill = -Infinity }) => Math.max(latest, lastKill), -Infinity);
  return Number.isFinite(time) && html`It last ran out of memory ${when(time, momentOf(clock))}.`;
}

function nearLimit(fullest: ReplicaView): Content {
  return (
    isNearLimit(fullest) &&
    `${fullest.subject.pod ?? ''} uses ${Math.round(100 * (shareOfLimit(fullest) ?? 0))}% of its limit.`
  );
}
