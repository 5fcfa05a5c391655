import type { CauseAlert, Query, Scope } from '../model/guide.js';
import { METRICS, type MetricDefinition } from '../model/metrics.js';
import { DAY, HOUR, MiB } from '../model/units.js';
import { labelsOf, own } from './series.js';

// Which findings can wait. Each test needs evidence, so a finding with no figures alerts.

type Patience = Required<Pick<CauseAlert, 'threshold' | 'canWait'>>;

export const DAYS_OF_WARNING = 7;
/** Slower than this, memory takes over a week to gain a gibibyte. */
export const SLOW_MIB_AN_HOUR = 5;

/** The labels that tell one finding from another. */
export function findingLabels(query: Query, scope: Scope): string {
  return labelsOf(query, scope, 'cause', ...(scope === 'workload' ? ['node', 'pod'] : []));
}

/** A figure of each finding, or its last one while a restart leaves it without. */
function figures(query: Query, scope: Scope, matchers: string): (metric: MetricDefinition) => string {
  const by = `max by (${findingLabels(query, scope)})`;
  return (metric) => {
    const series = own(query, metric, matchers);
    return `(${by} (${series}) or ${by} (last_over_time(${series}[1d])))`;
  };
}

/**
 * A leak in a process can wait if it is slower than `perHour` and its node has a week left.
 * `except` gives the processes in which it cannot, however slow it is.
 */
export function waitsIfSlower(perHour: number, unit: string, except?: (query: Query) => string): Patience {
  return {
    threshold: { default: perHour, unit: `${unit} an hour` },
    canWait: (query, matchers, margin) => {
      const figure = figures(query, 'process', matchers);
      const pace =
        unit === 'MiB'
          ? `${figure(METRICS.findingMemoryGrowth)} / ${MiB}`
          : figure(METRICS.findingItemGrowth);
      return [
        `${pace} * ${HOUR} < ${query.threshold} / ${margin}`,
        `unless ${figure(METRICS.findingExhaustion)} - time() < ${DAYS_OF_WARNING * margin} * ${DAY}`,
        ...(except ? [`unless on (${labelsOf(query, 'process')}) ${except(query)}`] : []),
      ].join('\n');
    },
  };
}

export const waitsIfMemoryIsSlow = (except?: (query: Query) => string): Patience =>
  waitsIfSlower(SLOW_MIB_AN_HOUR, 'MiB', except);

/** A leak in a container can wait if no kill is near, ahead or behind. With no forecast, its pace decides. */
export const waitsIfKillIsFar: Patience = {
  threshold: { default: DAYS_OF_WARNING, unit: 'days left' },
  canWait: (query, matchers, margin) => {
    const figure = figures(query, 'workload', matchers);
    const near = `${query.threshold} * ${DAY}`;
    const forecast = figure(METRICS.findingExhaustion);
    return [
      '(',
      `  ${forecast} - time() >= ${near} * ${margin}`,
      `  or ${figure(METRICS.findingMemoryGrowth)} / ${MiB} * ${HOUR} < ${SLOW_MIB_AN_HOUR} / ${margin} unless ${forecast}`,
      ')',
      `unless time() - ${figure(METRICS.findingLastKill)} < ${near}`,
    ].join('\n');
  },
};
