import { sh } from '../causes/advice/shell.js';
import { causeNamed } from '../causes/index.js';
import type { AlertingSettings } from '../model/alerting-settings.js';
import type { Alert, Step } from '../model/guide.js';
import { runbookAdvice, type About, type Advice } from '../report/advice.js';
import { ALERTS } from './alerts/catalogue.js';

export interface RunbookPage {
  alert: string;
  summary: string;
  cause?: string;
  rulesOnly: boolean;
  sections: { title: 'Meaning' | 'Impact' | 'Diagnosis' | 'Mitigation'; steps: Omit<Advice, 'stage'>[] }[];
}

const READ_FINDING: Step = {
  text: 'Read the finding, with its evidence and a chart, at `http://localhost:9847/`.',
  command: sh`kubectl -n ${{ variable: 'KUBELEAK_NAMESPACE' }} port-forward service/kubeleak 9847`,
};

/** A page for each alert that is switched on. */
export function runbooks(settings: AlertingSettings, about?: About): RunbookPage[] {
  return [
    ...ALERTS.exporter.map((alert) => page(alert, false, about)),
    ...ALERTS.rulesOnly.map((alert) => page(alert, true, about)),
  ].filter(({ alert }) => settings.alerts[alert]?.enabled !== false);
}

function page({ name, summary, cause, by, method, runbook }: Alert, rulesOnly: boolean, about?: About): RunbookPage {
  const diagnosis = by?.includes('cause') ? [READ_FINDING, ...runbook.diagnosis] : runbook.diagnosis;
  const components = causeNamed(cause ?? '')?.components ?? ['kubelet', 'controller-manager'];
  const advice = runbookAdvice({ ...runbook, diagnosis }, components, about);
  const prose = (...texts: string[]): Omit<Advice, 'stage'>[] => texts.map((text) => ({ text, commands: [] }));
  const suspicion = method ? [`This alert suspects it from scraped series alone. ${method}`] : [];
  return {
    alert: name,
    summary,
    cause,
    rulesOnly,
    sections: [
      { title: 'Meaning', steps: prose(runbook.meaning, ...suspicion) },
      { title: 'Impact', steps: prose(runbook.impact) },
      { title: 'Diagnosis', steps: advice.filter(({ stage }) => stage === 'diagnosis') },
      { title: 'Mitigation', steps: advice.filter(({ stage }) => stage === 'mitigation') },
    ],
  };
}

export function runbookMarkdown({ alert, summary, sections }: RunbookPage): string {
  const blocks = sections.flatMap(({ title, steps }) => [
    `## ${title}`,
    ...steps.flatMap(({ text, commands }) => [
      text,
      ...commands.flatMap(({ caption, run }) => [`_${caption}:_`, `\`\`\`sh\n${run}\n\`\`\``]),
    ]),
  ]);
  return `${[`# ${alert}`, summary, ...blocks].join('\n\n')}\n`;
}
