import type { AlertingSettings } from '../../model/alerting-settings.js';
import type { Finding } from '../../model/report.js';
import type { MonitorView } from '../../model/view.js';
import type { Entry } from '../entries.js';
import type { Content } from './html.js';
import type { Moment } from './parts.js';

/** What a card is drawn from, on the status page or in a saved report. */
export interface CardContext {
  moment: Moment;
  history: Pick<MonitorView, 'chart' | 'profiles'>;
  /** The config's changes to the alerts, which set a finding's severity. */
  alerts?: AlertingSettings['alerts'];
  /** The findings are from saved moments, which have no history. */
  timeless?: boolean;
  /** Only a server has other pages to lead to, and files to offer. */
  links?: (entry: Entry) => Content;
  downloads?: (finding: Finding) => Content;
}
