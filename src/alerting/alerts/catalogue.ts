import type { Alert, CauseAlert, Evidence, Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { GROWTH_EVIDENCE, whileFound } from '../../promql/urgency.js';
import { memoryRunningOut, memoryRunningOutSuspected } from './exhaustion.js';
import { memoryGrowthDay, memoryGrowthWeek, seriesGrowthWeek } from './growth.js';
import { absent, blind, statsSlow, watchFailing } from './visibility.js';
import { causes } from '../../causes/index.js';

const CONTAINER_CAUSES = causes.filter(({ guide }) => guide.alert.scope === 'workload').map(({ id }) => id);

/** Every alert, by the rule set that it belongs to. */
export const ALERTS: Record<'exporter' | 'rulesOnly', Alert[]> = {
  exporter: [
    ...causes.map(({ id, guide }) => onFinding(id, guide)),
    ...[
      memoryRunningOut,
      seriesGrowthWeek,
      memoryGrowthDay,
      memoryGrowthWeek,
      statsSlow,
      blind,
      watchFailing,
      absent,
    ],
  ],
  rulesOnly: [...causes.flatMap(({ id, guide }) => onSuspicion(id, guide)), memoryRunningOutSuspected],
};

/** The causes that the rules-only set leaves out, and why. */
export const UNSEEN = causes.flatMap(({ id, guide: { rulesOnly } }) =>
  'cannotSee' in rulesOnly ? [[id, rulesOnly.cannotSee]] : [],
);

function onFinding(cause: string, { alert, runbook }: Guide): Alert {
  return {
    ...alert,
    cause,
    // The exporter has already chosen among causes, so these yield only to exhaustion from the same one.
    by: ['cause'],
    ...(alert.scope === 'process' && { precedence: { rank: alert.severity === 'critical' ? 0 : 20 } }),
    evidence: [...findingEvidence(alert), ...(alert.evidence ?? [])],
    condition: (query) =>
      whileFound(
        query,
        cause,
        alert,
        CONTAINER_CAUSES.filter((other) => other !== cause),
      ),
    runbook,
  };
}

function findingEvidence({ culprit, items, scope, about, urgency }: CauseAlert): Evidence[] {
  const { findingInfo, findingItemGrowth } = METRICS;
  const all: (Evidence | undefined | false | '')[] = [
    culprit && {
      query: (subject) => `${findingInfo.name}{${subject}, culprit!=""}`,
      say: `${culprit} {{ .Labels.culprit }}.`,
    },
    scope === 'process' &&
      !about && {
        query: (subject) => `${METRICS.findingFunction.name}{${subject}}`,
        say: 'Its profiles point to {{ .Labels.function }}.',
      },
    items && {
      query: (subject) => `round(${findingItemGrowth.name}{${subject}} * 3600) > 0`,
      say: `The rate is {{ .Value | humanize }} ${items} an hour.`,
    },
    ...(urgency ? GROWTH_EVIDENCE : []),
  ];
  return all.filter((evidence) => typeof evidence === 'object');
}

function onSuspicion(cause: string, { alert, rulesOnly, runbook }: Guide): Alert[] {
  if ('cannotSee' in rulesOnly) return [];
  const { name, severity, scope, summary, about } = alert;
  return [{ ...rulesOnly, name: `${name}Suspected`, severity, scope, summary, about, cause, runbook }];
}
