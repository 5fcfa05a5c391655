import type { Alert } from '../model/guide.js';
import { SCOPE_LABELS } from '../promql/series.js';
import type { RuleSet } from './rule-types.js';
import type { RuleSettings } from './settings.js';

/** Keeps a user's text from being read as a Prometheus template. */
export function allAsText(texts: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(texts).map(([key, text]) => [key, text.replaceAll('{{', '{{ "{{" }}')]),
  );
}

export function annotationsOf(
  alert: Alert,
  set: RuleSet,
  description: string,
  settings: RuleSettings,
): Record<string, string> {
  const tuning = settings.alerts[alert.name] ?? {};
  const runbookUrl = runbookUrlOf(alert, set, settings);
  // The exporter, which serves the runbooks, may be missing or be what has failed.
  const standsAlone = set === 'rulesOnly' || alert.scope === 'cluster';
  return {
    summary: alert.summary,
    description,
    ...(set === 'exporter' && alert.by?.includes('cause') && { finding_url: findingUrl(alert, settings) }),
    ...allAsText({
      ...(standsAlone && { runbook: inBrief(alert) }),
      ...(runbookUrl && { runbook_url: runbookUrl }),
    }),
    ...settings.annotationTemplates,
    ...allAsText(tuning.annotations),
    ...tuning.annotationTemplates,
  };
}

/** In rules-only mode, nothing serves runbooks until the user says what does. */
function runbookUrlOf(
  { name }: Alert,
  set: RuleSet,
  { runbookUrl, url, page }: RuleSettings,
): string | undefined {
  if (runbookUrl)
    return runbookUrl.includes('{alert}') ? runbookUrl.replaceAll('{alert}', name) : runbookUrl + name;
  return set === 'exporter' || url ? `${page}/runbooks/${name}` : undefined;
}

function findingUrl({ scope }: Alert, { page }: RuleSettings): string {
  const subject = SCOPE_LABELS[scope].map(
    (label) => `{{ with $labels.${label} }}&${label}={{ urlquery . }}{{ end }}`,
  );
  // A workload's finding may have a closer cause than its alert.
  return `${page}/finding?cause=${scope === 'workload' ? '' : '{{ $labels.cause }}'}${subject.join('')}`;
}

function inBrief({ name, runbook }: Alert): string {
  const steps = runbook.mitigation
    .filter(({ only }) => only !== 'finding')
    .map(({ text }) => (typeof text === 'string' ? text : text(undefined)))
    .join(' ');
  return `${steps} The commands are in runbooks/${name}.md, which \`kubeleak generate\` writes.`;
}
