import type { AlertingSettings } from './alerting-settings.js';
import type { Comparison, Report } from './report.js';
import type { MonitorView } from './view.js';

export interface StackGroup {
  goroutines: number;
  functions: string[];
  waitMinutes?: number;
}

/** Something that is said of one input or target. */
export interface Remark {
  name: string;
  detail: string;
}

/** What came of one run of `check`. */
export interface Outcome {
  report: Report;
  /** What was looked at, each a phrase that follows "in". */
  sources: string[];
  /** What was cut, dropped, not understood or never answered, each with the reason. */
  unread: Remark[];
  /** How each input that left room for doubt was read. */
  readAs: Remark[];
  /** A time series or a soak test could not be judged, so the lack of a finding proves nothing. */
  inconclusive: boolean;
  /** Only under `--baseline`. */
  comparison?: Comparison[];
  /** For each pair of saved profiles, how it changed. */
  profilePairs?: string[];
  goroutineDumps: { name: string; goroutines: number; stacks: StackGroup[] }[];
  /** Saved files show one moment, so when their findings began is not known. */
  timeless: boolean;
  history: Pick<MonitorView, 'chart' | 'profiles'>;
  /** As the config tunes them, which decides each finding's severity. */
  alerts: AlertingSettings['alerts'];
}
