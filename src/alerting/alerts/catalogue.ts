import type { Alert, CauseAlert, Condition, Evidence, Guide, RuleQuery } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { HELD, labelsOf, own } from '../../promql/series.js';
import { indent } from '../../promql/text.js';
import { findingLabels } from '../../promql/urgency.js';
import { memoryRunningOut, memoryRunningOutSuspected } from './exhaustion.js';
import { memoryGrowthDay, memoryGrowthWeek, seriesGrowthWeek } from './growth.js';
import { absent, blind, statsSlow, watchFailing } from './visibility.js';
import { causes } from '../../causes/index.js';

const PROCESS_CAUSES = causes.filter(({ guide }) => guide.alert.scope === 'process').map(({ id }) => id);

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
    condition: (query) => whileFound(cause, alert, query),
    runbook,
  };
}

/** A finding that cannot wait starts the alert. Only one that can wait by a wide margin ends it, so it does not flap. */
function whileFound(cause: string, { scope, canWait }: CauseAlert, query: RuleQuery): Condition {
  const held = `${HELD[scope]}{cause="${cause}"}`;
  const count = `count by (${labelsOf(query, scope, 'cause')})`;
  if (!canWait) return { when: `${count} (${held})` };
  const matchers =
    scope === 'process'
      ? `cause="${cause}", container=""`
      : // A closer look may have given it a process's cause.
        `cause=~"${[cause, ...PROCESS_CAUSES].join('|')}", container!=""`;
  const found = own(query, METRICS.finding, matchers);
  const urgent = (margin: number): string =>
    indent(
      `${found} unless on (${findingLabels(query, scope)}) (${indent(canWait(query, matchers, margin))})`,
    );
  const same = `on (${labelsOf(query, scope, ...(scope === 'workload' ? ['node'] : []))})`;
  return {
    when: `${count} (${held} and ${same} (${urgent(1)}))`,
    holdWhile: `${held} unless ${same} (${found} unless ${same} (${urgent(2)}))`,
  };
}

function findingEvidence({ culprit, items, scope }: CauseAlert): Evidence[] {
  const { findingInfo, findingItemGrowth, findingMemoryGrowth, findingExhaustion } = METRICS;
  const all: (Evidence | undefined | false | '')[] = [
    culprit && {
      query: (subject) => `${findingInfo.name}{${subject}, culprit!=""}`,
      say: `${culprit} {{ .Labels.culprit }}.`,
    },
    scope === 'process' && {
      query: (subject) => `${METRICS.findingFunction.name}{${subject}}`,
      say: 'Its profiles point to {{ .Labels.function }}.',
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
