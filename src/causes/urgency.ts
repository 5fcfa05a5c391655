// The one order of findings, for the terminal, the JSON and the page. It follows the alerts, so the pager agrees.
import { SEVERITIES, type AlertingSettings, type Severity } from '../model/alerting-settings.js';
import type { Finding } from '../model/report.js';
import { DAY, HOUR, MiB, MINUTE } from '../model/units.js';
import { DAYS_OF_WARNING, SLOW_MIB_AN_HOUR } from '../promql/urgency.js';
import { causeNamed } from './index.js';

/** The alert that takes the place of a cause's own when a process is about to use up its node's memory. */
export const RUNNING_OUT = { name: 'KubeleakMemoryRunningOut', severity: 'critical', hours: 4 } as const;

/** Where a container has been killed, one will be again, though nothing says when. */
const NEXT_KILL = 6 * HOUR;

type Tunings = AlertingSettings['alerts'];

/** Judged longer ago than this, a finding is from an input that ended earlier than the others. */
const CURRENT = 15 * MINUTE;

/** The moment from which its time left counts. A forecast does not run down while nothing is seen. */
export function asOf({ unconfirmed, seenAt }: Finding, now: number): number {
  return seenAt !== undefined && (unconfirmed ?? now - seenAt > CURRENT) ? seenAt : now;
}

/** The severity of the alert that a finding raises, and `info` for one that raises none yet. */
export function severityOf(finding: Finding, now: number, tunings: Tunings = {}): Severity {
  const { subject, exhaustion = Infinity, unconfirmed } = finding;
  const alert = causeNamed(finding.cause)?.guide.alert;
  const { name = '', severity = 'warning', threshold: patience } = alert ?? {};
  if (patience && canWait(finding, now, tunings[name]?.threshold ?? patience.default, patience.unit))
    return 'info';
  const own = tunings[name]?.severity ?? severity;
  const { enabled = true, threshold = RUNNING_OUT.hours, ...runningOut } = tunings[RUNNING_OUT.name] ?? {};
  const onNode = subject.component !== undefined && subject.node !== undefined;
  const imminent = enabled && onNode && !unconfirmed && exhaustion - now < threshold * HOUR;
  return imminent && own !== 'critical' ? (runningOut.severity ?? RUNNING_OUT.severity) : own;
}

/** What `promql/urgency.ts` asks of a finding's metrics, asked of the finding. */
function canWait(finding: Finding, now: number, threshold: number, unit: string): boolean {
  const { exhaustion, bytesPerSecond = Infinity, itemsPerSecond = Infinity, lastKill = -Infinity } = finding;
  if (finding.cannotWait) return false;
  const mibAnHour = (bytesPerSecond * HOUR) / MiB;
  if (finding.subject.container !== undefined) {
    const far = exhaustion === undefined ? mibAnHour < SLOW_MIB_AN_HOUR : exhaustion - now >= threshold * DAY;
    return far && now - lastKill >= threshold * DAY;
  }
  const rate = unit.startsWith('MiB') ? mibAnHour : itemsPerSecond * HOUR;
  return rate < threshold && (exhaustion ?? Infinity) - now >= DAYS_OF_WARNING * DAY;
}

/** What leaks now, then what is recovering, then what is not confirmed, each by severity and then by the time left; then what has ended. */
export function byUrgency(findings: Finding[], now: number, tunings?: Tunings): Finding[] {
  const keyed = findings.map((finding) => ({ finding, key: keyOf(finding, asOf(finding, now), tunings) }));
  keyed.sort((a, b) => a.key.map((part, at) => part - (b.key[at] ?? 0)).find(Boolean) ?? 0);
  return keyed.map(({ finding }) => finding);
}

function keyOf(finding: Finding, now: number, tunings: Tunings | undefined): number[] {
  const { since, until, unconfirmed, recovering, exhaustion, bytesPerSecond, subject } = finding;
  if (until !== undefined) return [3, since];
  const killed =
    (subject.container !== undefined || finding.signal === 'availableBytes') && bytesPerSecond === undefined;
  const left = exhaustion === undefined ? (killed ? NEXT_KILL : Number.MAX_VALUE) : exhaustion - now;
  const severity = SEVERITIES.indexOf(severityOf(finding, now, tunings));
  return [unconfirmed ? 2 : recovering ? 1 : 0, severity, left, -(bytesPerSecond ?? 0), -since];
}
