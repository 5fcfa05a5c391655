// The tables that several dashboards have. Each kind of subject has its own, since all rows of a table share their links.
import type { Query } from '../../model/guide.js';
import { METRICS, OTHER_FAMILY } from '../../model/metrics.js';
import { own, SCOPE_LABELS } from '../../promql/series.js';
import type { RuleSettings } from '../settings.js';
import { inCluster, labelVariable, type Variable } from './board.js';
import { type Link, TO_NODE, TO_PROCESSES, TO_WORKLOAD, toFinding } from './links.js';
import { list, type PanelBuilder } from './panels.js';

export function namespaceVariable(settings: RuleSettings): Variable {
  return labelVariable('namespace', own(inCluster(settings), METRICS.finding));
}

export function containerFindings(query: Query, settings: RuleSettings): PanelBuilder {
  return findings(
    query,
    'Findings in containers',
    'container!=""',
    [...SCOPE_LABELS.workload, 'pod', 'node'],
    [TO_WORKLOAD, toFinding(settings, SCOPE_LABELS.workload)],
  );
}

export function kubeletFindings(query: Query, settings: RuleSettings): PanelBuilder {
  const subject = ['node', 'component'];
  return findings(query, 'Findings on nodes', 'component="kubelet", target=""', subject, [
    TO_NODE,
    toFinding(settings, subject),
  ]);
}

export function processFindings(query: Query, settings: RuleSettings): PanelBuilder {
  const subject = ['component', 'target', 'node'];
  return findings(query, 'Findings in other processes', 'component!~"kubelet|", container=""', subject, [
    TO_PROCESSES,
    toFinding(settings, subject),
  ]);
}

function findings(
  query: Query,
  title: string,
  matchers: string,
  subject: string[],
  links: Link[],
): PanelBuilder {
  const labels = ['cause', ...subject].join(', ');
  const [info, since, exhaustion] = [
    METRICS.findingInfo,
    METRICS.findingSince,
    METRICS.findingExhaustion,
  ].map((metric) => own(query, metric, matchers)) as [string, string, string];
  const rows = `topk(200, group by (${labels}, culprit) (${info}) * on (${labels}) group_left () min by (${labels}) (${since}))`;
  return list({
    title,
    description:
      "What kubeleak detects at the end of the time range; the 200 newest. The culprit is what is at fault. Time left is until the container's limit or the node's memory runs out at the present rate, and is empty where there is no forecast.",
    labels: ['cause', ...subject, 'culprit'],
    values: [
      { name: 'detected for', expr: `time() - ${rows}` },
      {
        name: 'time left',
        expr: `${rows} * 0 + on (${labels}) group_left () clamp_min(min by (${labels}) (${exhaustion}) - time(), 0)`,
      },
    ],
    unit: 's',
    ascending: true,
    links,
  });
}

export function unknownTable(query: Query): PanelBuilder {
  const expr = `count by (cause, reason) (group by (cause, reason, node, component, target) (${own(query, METRICS.unknown)}))`;
  return list({
    title: 'What cannot be judged',
    description:
      'Unknown is not healthy. warming-up passes by itself; for other reasons, see the log of kubeleak.',
    labels: ['cause', 'reason'],
    values: [{ name: 'targets', expr }],
    unit: 'short',
  });
}

export function growersTable(query: Query, subject: string[], links?: Link[]): PanelBuilder {
  const expr = `topk(20, max by (${subject.join(', ')}) (deriv(${own(query, METRICS.residentMemory)}[1h])) * 3600)`;
  return list({
    title: 'Top growers',
    description: 'The trend of resident memory over the last hour. New pods and restarts move it too.',
    labels: subject,
    values: [{ name: 'growth in an hour', expr }],
    unit: 'bytes',
    links,
  });
}

export function familiesTable(query: Query, subject: string[], links?: Link[]): PanelBuilder {
  const labels = [...subject, 'family'];
  const expr = `topk(20, max by (${labels.join(', ')}) (${own(query, METRICS.familySeries, `family!="${OTHER_FAMILY}"`)}))`;
  return list({
    title: 'Largest metric families',
    description: 'Each series holds memory in the process. A healthy kubelet has one or two thousand in all.',
    labels,
    values: [{ name: 'series', expr }],
    unit: 'short',
    links,
  });
}
