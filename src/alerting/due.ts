import type { Alert, Query, RecordedStep } from '../model/guide.js';
import { labelsOf } from '../promql/series.js';
import { indent } from '../promql/text.js';
import { ALERTS } from './alerts/catalogue.js';
import { SETTLED } from './holding.js';
import { RECORDS, type RuleSet } from './rule-types.js';
import type { RuleSettings } from './settings.js';

/** `KubeleakHeapLeakSuspected` is `heap-leak`. */
function shortName({ name }: Alert): string {
  return name
    .replace(/^Kubeleak|Suspected$/g, '')
    .replace(/\B[A-Z]/g, '-$&')
    .toLowerCase();
}

/** An alert's steps. The last records the subjects for which it is due. */
export function dueSteps(alert: Alert, set: RuleSet, query: Query, settings: RuleSettings): RecordedStep[] {
  const { name, cause, scope, precedence, by = [] } = alert;
  const { due } = RECORDS[set];
  const same = `on (${labelsOf(query, scope, ...by)})`;
  const threshold = String(settings.alerts[name]?.threshold ?? alert.threshold?.default);
  const { when, holdWhile, steps = [] } = alert.condition({ ...query, threshold, check: shortName(alert) });

  const last = `\nor ${same} ${due}{alertname="${name}"}`;
  let expr = when;
  if (holdWhile) expr += `${last}\n  and ${same} (${indent(holdWhile)})`;
  // Findings have a memory of their own. The rest stay as they are while kubeleak is away or just back.
  if (set === 'exporter' && scope === 'process' && !by.includes('cause'))
    expr += `${last}\n  unless on (${query.cluster}) ${SETTLED}`;
  const outranked = outrankedStep(alert, set, labelsOf(query, scope, ...by));
  if (outranked) expr = `(${expr})\nunless ${same} ${outranked.record}{rank="${precedence?.rank ?? ''}"}`;

  const labels = {
    alertname: name,
    ...(cause && { cause }),
    ...(precedence && { rank: String(precedence.rank) }),
  };
  return [...steps, ...(outranked ? [outranked] : []), { record: due, expr, labels }];
}

/** One fault, one alert: an alert does not start while one that outranks it is due, and ends once that one fires. */
function outrankedStep({ scope, precedence }: Alert, set: RuleSet, labels: string): RecordedStep | undefined {
  if (!precedence) return undefined;
  const { due, firing, outranked } = RECORDS[set];
  const { rank, quietFor } = precedence;
  const ranks = ALERTS[set]
    .flatMap((other) => (other.scope === scope ? (other.precedence?.rank ?? []) : []))
    .filter((other) => other < rank);
  if (ranks.length === 0) return undefined;
  const higher = `{rank=~"${[...new Set(ranks)].sort((a, b) => a - b).join('|')}"}`;
  const fires = quietFor ? `present_over_time(${firing}${higher}[${quietFor}])` : firing + higher;
  return {
    record: `${scope}:${outranked}`,
    expr: `${fires}\nor ${due}${higher} unless on (${labels}) ${firing}{rank="${rank}"}`,
    labels: { rank: String(rank) },
  };
}
