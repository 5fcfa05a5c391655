import type { Subject, Unknown, UnknownReason } from '../../model/report.js';
import { plural } from '../../text/format.js';
import type { Steps } from '../slices.js';
import { type Content, html, type Html, joined } from './html.js';
import { badge, prose, some, subjectLink, subjectName } from './parts.js';

/** In the order shown: what needs a fix comes before what only needs time. */
export const REASONS: Record<UnknownReason, string> = {
  unauthorized: 'Credentials refused',
  forbidden: 'Access forbidden',
  tls: 'TLS failed',
  connection: 'Cannot connect',
  timeout: 'Timed out',
  'http-error': 'HTTP error',
  'bad-response': 'Unreadable answer',
  'too-large': 'Answer too large',
  stale: 'No recent data',
  'no-limit': 'No memory limit',
  'few-samples': 'Too few samples',
  'no-signal': 'No signal',
  'warming-up': 'Warming up',
};

/** These call for no action, so they start folded. */
const ROUTINE = new Set<UnknownReason>(['no-signal', 'warming-up']);
const EXAMPLES = 3;

interface CauseGroup {
  /** The first subject's, which stands for the rest. */
  detail: string;
  detailsDiffer?: true;
  examples: Subject[];
  count: number;
}

export interface UnknownGroup {
  reason: UnknownReason;
  nodes: Set<string>;
  causes: Map<string, CauseGroup>;
}

/** By reason and then cause, so that a whole fleet that is warming up takes one line. */
export function* groupUnknown(unknown: Unknown[]): Steps<UnknownGroup[]> {
  const groups = new Map<string, UnknownGroup>();
  for (const { cause, subject, reason, detail } of unknown) {
    const group = groups.get(reason) ?? { reason, nodes: new Set(), causes: new Map<string, CauseGroup>() };
    groups.set(reason, group);
    if (subject.node !== undefined) group.nodes.add(subject.node);
    const ofCause: CauseGroup = group.causes.get(cause) ?? { detail, examples: [], count: 0 };
    group.causes.set(cause, ofCause);
    if (detail !== ofCause.detail) ofCause.detailsDiffer = true;
    if (ofCause.count++ < EXAMPLES) ofCause.examples.push(subject);
    yield;
  }
  return Object.keys(REASONS).flatMap((reason) => groups.get(reason) ?? []);
}

export function unknownSection(groups: UnknownGroup[]): Content {
  return (
    groups.length > 0 &&
    html`<section id="unknown">
      <div class="heading">
        <h2>Unknown</h2>
        <p>What kubeleak cannot judge now, and why.</p>
      </div>
      <div class="card">${groups.map(reasonGroup)}</div>
    </section>`
  );
}

function reasonGroup({ reason, nodes, causes }: UnknownGroup): Html {
  const where = nodes.size > 1 ? plural(nodes.size, 'node') : ([...nodes][0] ?? 'The cluster');
  return html`<details class="reason" ${!ROUTINE.has(reason) && html`open`}>
    <summary>
      <span>${badge('unknown', REASONS[reason])}</span><strong>${where}</strong>
      <span class="muted">${some([...causes.keys()].slice(0, EXAMPLES), causes.size)}</span>
    </summary>
    <ul>
      ${mergeAlike(causes).map(
        ({ ids, detail, detailsDiffer, examples, count }) =>
          html`<li>
            <p>${detailsDiffer && 'For example: '}${prose(detail)}</p>
            <p class="muted">${joined(ids, ', ')} on ${some(examples.map(subjectLink), count)}</p>
          </li>`,
      )}
    </ul>
  </details>`;
}

/** One failure blinds many causes, and is said once. */
function mergeAlike(causes: Map<string, CauseGroup>): (CauseGroup & { ids: string[] })[] {
  const merged = new Map<string, CauseGroup & { ids: string[] }>();
  for (const [id, group] of causes) {
    const key = JSON.stringify([group.detail, group.count, group.examples.map(subjectName)]);
    merged.set(key, { ...group, ids: [...(merged.get(key)?.ids ?? []), id] });
  }
  return [...merged.values()];
}
