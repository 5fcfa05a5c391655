import type { Severity } from './alerting-settings.js';

/** All that is generated for a cause: its alerts, panels and runbook. */
export interface Guide {
  alert: { name: string; severity: Severity };
}
