import { own } from '../../promql/series.js';
import type { Query } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { list, type PanelBuilder } from './panels.js';

export const SUBJECT = ['node', 'component', 'target', 'namespace', 'workload', 'container'];

export function findingsTable(query: Query, title: string, subject: string[]): PanelBuilder {
  const labels = ['cause', ...subject].join(', ');
  const since = `min by (${labels}) (${own(query, METRICS.findingSince)})`;
  const culprit = `group by (${labels}, culprit) (${own(query, METRICS.findingInfo)})`;
  return list({
    title,
    description:
      'What kubeleak detects at the end of the time range; the 200 newest. The culprit is the family, kind of stream, owner or path at fault.',
    expr: `bottomk(200, ${culprit} * on (${labels}) group_left () (time() - ${since}))`,
    labels: ['cause', ...subject, 'culprit'],
    value: { name: 'detected for', unit: 's', ascending: true },
  });
}

export function timeLeftTable(query: Query, subject: string[]): PanelBuilder {
  const labels = ['cause', ...subject];
  return list({
    title: 'Time left',
    description:
      "Until the node's memory or the container's limit runs out, at the present pace; the 50 most urgent.",
    expr: `bottomk(50, clamp_min(min by (${labels.join(', ')}) (${own(query, METRICS.findingExhaustion)}) - time(), 0))`,
    labels,
    value: { name: 'time left', unit: 's', ascending: true },
  });
}

export function unknownTable(query: Query): PanelBuilder {
  return list({
    title: 'What cannot be judged',
    description:
      'Unknown is not healthy. warming-up passes by itself; for other reasons, see the log of kubeleak.',
    expr: `count by (cause, reason) (group by (cause, reason, node, component, target) (${own(query, METRICS.unknown)}))`,
    labels: ['cause', 'reason'],
    value: { name: 'targets', unit: 'short' },
  });
}
