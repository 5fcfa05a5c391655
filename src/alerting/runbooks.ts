import { ALERTS } from './alerts/catalogue.js';
import type { AlertingSettings } from '../model/alerting-settings.js';
import type { Alert, Step } from '../model/guide.js';

export interface RunbookPage {
  alert: string;
  summary: string;
  cause?: string;
  rulesOnly: boolean;
  sections: { title: 'Meaning' | 'Impact' | 'Diagnosis' | 'Mitigation'; steps: Step[] }[];
}

/** The shell variables that commands use, with an example and where the real value is found. */
const VARIABLES = {
  NODE: ['worker-1', "the alert's node label"],
  NAMESPACE: ['shop', "the alert's namespace label"],
  WORKLOAD: ['checkout', "the alert's workload label"],
  CONTAINER: ['app', "the alert's container label"],
  POD: ['checkout-0', 'one of the pods listed below'],
  LIMIT: ['512Mi', 'the new memory limit'],
  KUBELEAK_NAMESPACE: ['kubeleak', 'where kubeleak is installed'],
} as const;

const READ_FINDING: Step = {
  text: 'Read the finding, with its evidence and a chart, at `http://localhost:9847/`.',
  command: 'kubectl -n "$KUBELEAK_NAMESPACE" port-forward service/kubeleak 9847',
};

/** A page for each alert that is switched on. */
export function runbooks(settings: AlertingSettings): RunbookPage[] {
  return [
    ...ALERTS.exporter.map((alert) => page(alert, false)),
    ...ALERTS.rulesOnly.map((alert) => page(alert, true)),
  ].filter(({ alert }) => settings.alerts[alert]?.enabled !== false);
}

function page({ name, summary, cause, by, method, runbook }: Alert, rulesOnly: boolean): RunbookPage {
  const diagnosis = by?.includes('cause') ? [READ_FINDING, ...runbook.diagnosis] : runbook.diagnosis;
  return {
    alert: name,
    summary,
    cause,
    rulesOnly,
    sections: [
      {
        title: 'Meaning',
        steps: [
          { text: runbook.meaning },
          ...(method ? [{ text: `This alert suspects it from scraped series alone. ${method}` }] : []),
        ],
      },
      { title: 'Impact', steps: [{ text: runbook.impact }] },
      { title: 'Diagnosis', steps: [setVariables([...diagnosis, ...runbook.mitigation]), ...diagnosis] },
      { title: 'Mitigation', steps: runbook.mitigation },
    ],
  };
}

function setVariables(steps: Step[]): Step {
  const used = Object.entries(VARIABLES).filter(([name]) =>
    steps.some(({ command }) => command?.includes(`$${name}`)),
  );
  const fleet = used.some(([name]) => name === 'NODE')
    ? ' An alert for many nodes names some in its description; start with one.'
    : '';
  return {
    text: `Set these for the commands below.${fleet}`,
    command: used
      .map(([name, [example, source]]) => `${`${name}=${example}`.padEnd(30)}# ${source}`)
      .join('\n'),
  };
}

export function runbookMarkdown({ alert, summary, sections }: RunbookPage): string {
  const blocks = sections.flatMap(({ title, steps }) => [
    `## ${title}`,
    ...steps.flatMap(({ text, command }) => (command ? [text, `\`\`\`sh\n${command}\n\`\`\``] : [text])),
  ]);
  return `${[`# ${alert}`, summary, ...blocks].join('\n\n')}\n`;
}
