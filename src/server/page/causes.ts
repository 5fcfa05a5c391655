import { ALERTS } from '../../alerting/alerts/catalogue.js';
import { memoryRunningOut } from '../../alerting/alerts/exhaustion.js';
import { causes } from '../../causes/index.js';
import type { Alert } from '../../model/guide.js';
import type { Finding } from '../../model/report.js';
import { HOUR } from '../../model/units.js';
import type { ServerContext } from '../context.js';
import type { Tone } from './parts.js';

export function describeCause(cause: string): string {
  return causes.find(({ id }) => id === cause)?.description ?? cause;
}

export function alertOn(cause: string): Alert | undefined {
  return ALERTS.exporter.find((alert) => alert.cause === cause);
}

/** The severity of the alert that the finding raises, so that the page and the pager agree. */
export function toneOf(finding: Finding, { clock, settings }: ServerContext): Tone {
  const { cause, subject, exhaustion = Infinity } = finding;
  const tuning = settings().alerting.alerts;
  const severityOf = (alert: Alert | undefined): Tone =>
    alert ? (tuning[alert.name]?.severity ?? alert.severity) : 'warning';
  const own = severityOf(alertOn(cause));
  const hours = tuning[memoryRunningOut.name]?.threshold ?? memoryRunningOut.threshold?.default ?? 0;
  const imminent = subject.component !== undefined && exhaustion - clock.now() < hours * HOUR;
  return imminent && own !== 'critical' ? severityOf(memoryRunningOut) : own;
}
