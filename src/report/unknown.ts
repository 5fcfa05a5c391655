import type { Subject, Unknown, UnknownReason } from '../model/report.js';
import { subjectName } from './subject.js';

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
  ambiguous: 'Cannot tell',
  'few-samples': 'Too few samples',
  'no-signal': 'No signal',
  'warming-up': 'Warming up',
};

/** Causes that one thing leaves unjudged, however many subjects share it. */
export interface UnknownGroup {
  reason: UnknownReason;
  causes: Set<string>;
  /** By name. */
  subjects: Map<string, Subject>;
  /** The first, whose detail stands for the rest. */
  example: Unknown;
  detailsDiffer?: true;
}

/** Yields after each, so that a server can do a whole fleet's a few at a time. */
export function* groupUnknown(unknown: Unknown[]): Generator<undefined, UnknownGroup[], undefined> {
  const groups = new Map<string, UnknownGroup>();
  const ofCause = new Map<string, UnknownGroup>();
  for (const example of unknown) {
    const { cause, subject, reason, detail } = example;
    // Details differ by name and number from node to node, so a cause joins a group by its first one alone.
    const key = reason === 'warming-up' ? reason : `${reason} ${detail}`;
    let group = ofCause.get(`${reason} ${cause}`) ?? groups.get(key);
    if (!group) groups.set(key, (group = { reason, causes: new Set(), subjects: new Map(), example }));
    ofCause.set(`${reason} ${cause}`, group);
    group.causes.add(cause);
    group.subjects.set(subjectName(subject), subject);
    if (detail !== group.example.detail) group.detailsDiffer = true;
    yield;
  }
  const order = Object.keys(REASONS);
  return [...groups.values()].sort((a, b) => order.indexOf(a.reason) - order.indexOf(b.reason));
}

/** `timeless` is for saved files, which show one moment. */
export function explainUnknown(
  { reason, example, detailsDiffer, causes }: UnknownGroup,
  timeless = false,
): string {
  if (reason === 'warming-up' && timeless)
    return 'One moment cannot show growth. "kubeleak check --duration", "record" and "serve" watch over time.';
  if (!detailsDiffer) return example.detail;
  return `For ${reason === 'warming-up' && causes.size > 1 ? example.cause : 'example'}: ${example.detail}`;
}
