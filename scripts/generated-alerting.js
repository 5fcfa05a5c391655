// The repository's copies of the default rules, dashboards and runbooks, and the chart's data.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { ALERTS, UNSEEN } from '#src/alerting/alerts/catalogue.js';
import { toAlertingSettings } from '#src/config/alerting.js';
import { dashboards } from '#src/alerting/dashboards/index.js';
import { generateFiles, RULE_SETS } from '#src/alerting/files.js';
import { ruleGroups } from '#src/alerting/rules.js';

const CHART = 'deploy/kubeleak/generated';
const defaults = toAlertingSettings();
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const mapValues = (object, change) =>
  Object.fromEntries(Object.keys(object).map((key) => [key, change(key)]));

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
    selectors: mapValues(defaults.selectors, (job) => `@${job}@`),
    clusterLabel: '@clusterLabel@',
    interval: '@interval@',
    manyNodes: '@manyNodes@',
    alerts: mapValues(thresholds, (name) => ({ threshold: `@${name}@` })),
  };
  const { selectors, clusterLabel, interval, manyNodes, runbookUrl } = defaults;
  return [
    [
      `${CHART}/defaults.json`,
      json({ selectors, clusterLabel, interval, manyNodes, runbookUrl, thresholds }),
    ],
    ...RULE_SETS.flatMap((set) => [
      [`${CHART}/${set}/rules.json`, json({ groups: ruleGroups(set, blanks) })],
      ...dashboards(set, blanks).map(([name, text]) => [`${CHART}/${set}/dashboards/${name}`, text]),
    ]),
  ];
}

const row = (cells) => `| ${cells.join(' | ')} |`;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(row).join('\n');

function alertTable(set, last, explain) {
  const rows = ALERTS[set].map((alert) => [
    `[${alert.name}](runbooks/${alert.name}.md)`,
    alert.severity,
    alert.for,
    alert.threshold ? `${alert.threshold.default} ${alert.threshold.unit}` : '',
    explain(alert),
  ]);
  return table(['Alert', 'Severity', 'For', 'Threshold', last], rows);
}

/** docs/alerts.md, with what lies between `<!-- name -->` and `<!-- end -->` written anew. */
export async function alertsPage() {
  const parts = {
    exporter: alertTable('exporter', 'Summary', ({ summary }) => summary),
    rulesOnly: alertTable('rulesOnly', 'What it looks for', ({ method }) => method),
    unseen: UNSEEN.map(([cause, why]) => `- \`${cause}\`: ${why}`).join('\n'),
  };
  const path = resolve(import.meta.dirname, '../docs/alerts.md');
  const page = readFileSync(path, 'utf8').replace(
    /<!-- (\w+) -->.*?<!-- end -->/gs,
    (_, name) => `<!-- ${name} -->\n\n${parts[name]}\n\n<!-- end -->`,
  );
  return [['docs/alerts.md', await format(page, { ...(await resolveConfig(path)), filepath: path })]];
}
