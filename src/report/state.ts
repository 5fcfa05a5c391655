import { asOf, severityOf } from '../causes/urgency.js';
import type { AlertingSettings } from '../model/alerting-settings.js';
import type { Finding } from '../model/report.js';

/** What decides the colour of something, on a page or a terminal. */
export type Tone = 'critical' | 'warning' | 'info' | 'good' | 'unknown';

export interface State {
  tone: Tone;
  text: string;
}

/** How a finding stands, in one word: its alert's severity, unless its figures are not current. */
export function stateOf(finding: Finding, now: number, alerts?: AlertingSettings['alerts']): State {
  if (finding.until !== undefined) return { tone: 'unknown', text: 'ended' };
  if (finding.unconfirmed) return { tone: 'unknown', text: 'unconfirmed' };
  if (finding.recovering) return { tone: 'info', text: 'recovering' };
  const severity = severityOf(finding, asOf(finding, now), alerts);
  return { tone: severity, text: severity };
}
