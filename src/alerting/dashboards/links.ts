// Where dashboards and the rows of their tables lead.
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import type { RuleSettings } from '../settings.js';

/** Links and bookmarks rely on these, so they never change. */
export const UIDS = {
  fleet: 'kubeleak-fleet',
  workloads: 'kubeleak-workloads',
  node: 'kubeleak-node',
  controllerManager: 'kubeleak-controller-manager',
  oomKills: 'kubeleak-oom-kills',
  processes: 'kubeleak-processes',
  rulesOnly: 'kubeleak-rules-only',
};

export interface Link {
  title: string;
  url: string;
  /** It leaves Grafana. */
  external?: true;
}

export const boardUrl = (uid: string): string => `/d/${uid}?\${datasource:queryparam}&\${cluster:queryparam}`;

const cell = (label: string): string => `\${__data.fields.${label}:percentencode}`;

/** Opens a dashboard with its variables set from a row. Every row of the table must have these labels. */
function toBoard(title: string, uid: string, labels: string[]): Link {
  const variables = labels.map((label) => `&var-${label}=${cell(label)}`);
  return { title, url: `${boardUrl(uid)}&\${__url_time_range}${variables.join('')}` };
}

export const TO_NODE = toBoard('Open this node', UIDS.node, ['node']);
export const TO_WORKLOAD = toBoard('Open this workload', UIDS.workloads, ['namespace', 'workload']);
export const TO_PROCESSES = toBoard('Open this kind of process', UIDS.processes, ['component']);

/** The status page takes an empty label for none. A target's name may be any text, so it goes last, as `rawTarget`. */
export function toFinding({ page }: RuleSettings, subject: string[]): Link {
  const query = ['cause', ...subject]
    .filter((label) => label !== 'target')
    .map((label) => `${label}=${cell(label)}`);
  if (subject.includes('target')) query.push(`rawTarget=${cell('target')}`);
  return { title: 'Read the finding', url: `${page}/finding?${query.join('&')}`, external: true };
}

/** The SDK would put the link in a drop-down menu, where nobody looks for it. */
export function buildLink({ title, url, external }: Link, keepTime = false): dashboard.DashboardLink {
  const link = new dashboard.DashboardLinkBuilder(title)
    .type(dashboard.DashboardLinkType.Link)
    .icon(external ? 'external link' : 'dashboard')
    .url(url)
    .targetBlank(external ?? false)
    .keepTime(keepTime)
    .build();
  return { ...link, placement: undefined };
}
