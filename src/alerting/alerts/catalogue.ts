import type { Alert, CauseAlert, Evidence, Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { HELD, labelsOf } from '../../promql/promql.js';
import { memoryRunningOut, memoryRunningOutSuspected } from './exhaustion.js';
import { memoryGrowthDay, memoryGrowthWeek, seriesGrowthWeek } from './growth.js';
import { absent, blind, statsSlow, watchFailing } from './visibility.js';
import { causes } from '../../causes/index.js';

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
    precedence: { rank: alert.severity === 'critical' ? 0 : 20 },
    evidence: [...findingEvidence(alert), ...(alert.evidence ?? [])],
    condition: (query) => ({
      when: `count by (${labelsOf(query, alert.scope, 'cause')}) (${HELD[alert.scope]}{cause="${cause}"})`,
    }),
    runbook,
  };
}

function findingEvidence({ culprit, items }: CauseAlert): Evidence[] {
  const { findingInfo, findingItemGrowth, findingMemoryGrowth, findingExhaustion } = METRICS;
  const all: (Evidence | undefined | '')[] = [
    culprit && {
      query: (subject) => `${findingInfo.name}{${subject}, culprit!=""}`,
      say: `${culprit} {{ .Labels.culprit }}.`,
    },
    items && {
      query: (subject) => `round(${findingItemGrowth.name}{${subject}} * 3600) > 0`,
      say: `The rate is {{ .Value | humanize }} ${items} an hour.`,
    },
    {
      query: (subject) => `${findingMemoryGrowth.name}{${subject}} * 3600 > 0`,
      say: 'Memory grows by {{ .Value | humanize1024 }}B an hour.',
    },
    {
      query: (subject) => `round(min(${findingExhaustion.name}{${subject}}) - time(), 60) > 0`,
      say: 'Memory runs out in about {{ .Value | humanizeDuration }}.',
    },
  ];
  return all.filter((evidence) => typeof evidence === 'object');
}

function onSuspicion(cause: string, { alert, rulesOnly, runbook }: Guide): Alert[] {
  if ('cannotSee' in rulesOnly) return [];
  const { name, severity, scope, summary } = alert;
  return [{ ...rulesOnly, name: `${name}Suspected`, severity, scope, summary, cause, runbook }];
}
