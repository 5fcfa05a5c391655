// The repository's copies of the default rules, dashboards and runbooks, and the chart's data.
import { ALERTS, UNSEEN } from '#src/alerting/alerts/catalogue.js';
import { dashboards } from '#src/alerting/dashboards/index.js';
import { generateFiles, RULE_SETS } from '#src/alerting/files.js';
import { OWNER } from '#src/alerting/owners.js';
import { ruleGroups } from '#src/alerting/rules.js';
import { ruleSettings } from '#src/alerting/settings.js';
import { alertingSchema } from '#src/config/alerting.js';
import { defaultSettings } from '#src/config/defaults.js';
import { JOB_COMPONENTS } from '#src/model/alerting-settings.js';
import { MATCH_FIELDS } from '#src/model/settings.js';
import { keyRows, table, withSections } from './doc-sections.js';

const CHART = 'deploy/kubeleak/generated';
const defaults = ruleSettings(defaultSettings());
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const blanksFor = (keys) => Object.fromEntries(keys.map((key) => [key, `@${key}@`]));
/** Marks text that the chart repeats for each item of a list, with a blank for each field. */
const repeated = (list, fields) => (write) => `@each:${list}@${write(blanksFor(fields))}@end@`;

export function defaultOutput() {
  return [...generateFiles(defaults)].map(([path, text]) => [
    path.replace(/^runbooks/, 'docs/runbooks'),
    text,
  ]);
}

/** The same output with a blank, such as `@kubelet@`, for each setting that templates/_alerting.tpl fills in. */
export function chartData() {
  const tunable = Object.values(ALERTS)
    .flat()
    .filter(({ threshold }) => threshold);
  const thresholds = Object.fromEntries(tunable.map(({ name, threshold }) => [name, threshold.default]));
  const blanks = {
    ...defaults,
    ...blanksFor(['clusterLabel', 'interval', 'manyNodes', 'page', 'url']),
    selectors: blanksFor(Object.keys(defaults.selectors)),
    alerts: Object.fromEntries(tunable.map(({ name }) => [name, { threshold: `@${name}@` }])),
    eachJob: repeated('jobs', ['name', 'component', 'matchers']),
    eachJobSelector: repeated('jobSelectors', ['matchers']),
    eachOwner: repeated('owners', ['label', 'comma']),
    ifOwners: (text) => `@ifOwners@${text}@endIf@`,
    eachIgnore: (cause) => repeated(cause, ['matchers', 'conditions']),
  };
  const { selectors, jobs, clusterLabel, interval, manyNodes, page } = defaults;
  const names = { jobComponents: JOB_COMPONENTS, matchFields: MATCH_FIELDS, ownerSeries: OWNER.rulesOnly };
  return [
    [
      `${CHART}/defaults.json`,
      json({ selectors, jobs, clusterLabel, interval, manyNodes, page, thresholds, ...names }),
    ],
    ...RULE_SETS.flatMap((set) => [
      [`${CHART}/${set}/rules.json`, json({ groups: ruleGroups(set, blanks) })],
      ...dashboards(set, blanks).map(([name, text]) => [`${CHART}/${set}/dashboards/${name}`, text]),
    ]),
  ];
}

const ALERT_HEAD = ['Alert', 'Severity', 'For', 'Threshold'];

const alertRow = ({ name, severity, for: wait, threshold }) => [
  `[${name}](runbooks/${name}.md)`,
  severity,
  wait,
  threshold ? `${threshold.default} ${threshold.unit}` : '',
];

export async function alertsPage() {
  const { alerts, ...general } = alertingSchema.properties;
  const keys = [['`alerts.NAME`', '', alerts.description], ...keyRows(general)];
  return [
    await withSections('docs/alerts.md', {
      exporter: table(
        [...ALERT_HEAD, 'Summary'],
        ALERTS.exporter.map((alert) => [...alertRow(alert), alert.summary]),
      ),
      'rules-only': table(ALERT_HEAD, ALERTS.rulesOnly.map(alertRow)),
      unseen: UNSEEN.map(([cause, why]) => `- \`${cause}\`: ${why}`).join('\n'),
      alerting: table(['Key under `alerting`', 'Default', 'Meaning'], keys),
    }),
  ];
}
