import type { Alert, Query } from '../model/guide.js';
import { DUE } from '../promql/series.js';
import { ALERTS } from './alerts/catalogue.js';
import type { RuleSet } from './rule-types.js';

// One fault, one alert: an alert does not start while one that outranks it is due, and ends once that one fires.

/** A matcher for the alerts that outrank this one, if any do. */
export function outranking({ scope, precedence }: Alert, set: RuleSet): string | undefined {
  const names = ALERTS[set]
    .filter(
      (other) => other.scope === scope && (other.precedence?.rank ?? Infinity) < (precedence?.rank ?? 0),
    )
    .map(({ name }) => name);
  return names.length > 0 ? `alertname=~"${names.join('|')}"` : undefined;
}

/** The subjects for which one of those fires, alone or for a fleet. */
export function superseded(alert: Alert, set: RuleSet, { cluster }: Query): string | undefined {
  const matcher = outranking(alert, set);
  if (!matcher) return undefined;
  const { quietFor } = alert.precedence ?? {};
  const lately = (series: string): string =>
    quietFor ? `present_over_time(${series}[${quietFor}])` : series;
  const fires = (more = ''): string => lately(`ALERTS{${matcher}, ${more}alertstate="firing"}`);
  if (alert.scope !== 'process') return fires();
  return `${fires()}\nor ${lately(`${DUE}{${matcher}}`)}\n  and on (${cluster}, alertname, cause, component) ${fires('scope="fleet", ')}`;
}
