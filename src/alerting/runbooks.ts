import { sh } from '../causes/advice/shell.js';
import { causeNamed } from '../causes/index.js';
import type { AlertingSettings } from '../model/alerting-settings.js';
import type { Alert, Step } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import type { Finding } from '../model/report.js';
import { type About, type Advice, runbookAdvice } from '../report/advice.js';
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

/** Without the exporter, only a kubelet's alert names its node. */
const FIND_REPLICA: Step = {
  text: "A controller-manager's `node` label is its address, and a `target` label is a whole job, whose replicas are on the rules-only dashboard. Look the address up here to get the node's name.",
  kinds: COMPONENTS.filter((component) => component !== 'kubelet'),
  command: 'kubectl get pods -A -o wide',
};

/** A page for each alert that is switched on. */
export function runbooks(settings: AlertingSettings, about?: About | Finding): RunbookPage[] {
  return [
    ...ALERTS.exporter.map((alert) => page(alert, false, about)),
    ...ALERTS.rulesOnly.map((alert) => page(alert, true, about)),
  ].filter(({ alert }) => settings.alerts[alert]?.enabled !== false);
}

function page(
  { name, summary, cause, scope, by, method, runbook }: Alert,
  rulesOnly: boolean,
  about?: About | Finding,
): RunbookPage {
  const first = rulesOnly
    ? scope === 'process' && cause
      ? [FIND_REPLICA]
      : []
    : by?.includes('cause') && !about
      ? [READ_FINDING]
      : [];
  const diagnosis = [...first, ...runbook.diagnosis];
  const components = causeNamed(cause ?? '')?.components ?? ['kubelet', 'controller-manager'];
  const finding = about && 'facts' in about && about.cause === cause ? about : undefined;
  const advice = runbookAdvice({ ...runbook, diagnosis }, components, about, finding);
  const prose = (...texts: string[]): Omit<Advice, 'stage'>[] =>
    texts.map((text) => ({ text, commands: [] }));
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

/** Each page as a file. A suspicion's page leaves to its sibling's what the two have in common. */
export function runbookFiles(settings: AlertingSettings): [path: string, text: string][] {
  const pages = runbooks(settings);
  return pages.map((page) => {
    const sibling = pages.find(({ alert }) => page.alert === `${alert}Suspected`);
    return [`runbooks/${page.alert}.md`, toMarkdown(sibling ? withoutShared(page, sibling) : page)];
  });
}

function withoutShared(page: RunbookPage, { alert, sections: shared }: RunbookPage): RunbookPage {
  const sections = page.sections.map(({ title, steps }, at) => {
    const own = steps.filter(({ text }) => !shared[at]?.steps.some((step) => step.text === text));
    const link = `See [${alert}](${alert}.md#${title.toLowerCase()})`;
    const text =
      title === 'Diagnosis'
        ? `${link}. Without the exporter there is no finding to read, so skip that step.`
        : `${link}.`;
    return { title, steps: [...own, { text, commands: [] }] };
  });
  return { ...page, sections };
}

function toMarkdown({ alert, summary, sections }: RunbookPage): string {
  const blocks = sections.flatMap(({ title, steps }) => [
    `## ${title}`,
    ...steps.flatMap(({ text, commands }) => [
      text,
      ...commands.flatMap(({ caption, run }) => [`_${caption}:_`, `\`\`\`sh\n${run}\n\`\`\``]),
    ]),
  ]);
  return `${[`# ${alert}`, summary, ...blocks].join('\n\n')}\n`;
}
