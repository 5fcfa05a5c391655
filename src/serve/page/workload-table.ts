import type { Finding, Report, Subject } from '../../model/report.js';
import type { WorkloadView } from '../../model/view.js';
import { formatBytes, formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { findingBadges } from './cards.js';
import type { Steps } from '../slices.js';
import { sparkline } from '../../report/html/chart.js';
import { growthByFindings, growthColumn } from './growth.js';
import { type Content, html, joined } from '../../report/html/html.js';
import { type Query } from './links.js';
import { MISSING } from '../../report/html/parts.js';
import { subjectNames, type Terms } from './search.js';
import { type Column, sortedTable, sortNameOf } from './sorted-table.js';

interface WorkloadRow extends WorkloadView {
  sortName: string;
  findings: Finding[];
}

function nameOf({ namespace = '', workload = '', container = '' }: Subject): string {
  return `${namespace}/${workload} ${container}`;
}

export function* workloadRows({ view }: ServerContext, { findings: open }: Report): Steps<WorkloadRow[]> {
  const found = new Map<string, Finding[]>();
  for (const finding of open) {
    const name = nameOf(finding.subject);
    if (finding.subject.workload !== undefined && !found.get(name)?.push(finding)) found.set(name, [finding]);
  }
  const rows: WorkloadRow[] = [];
  for (const workload of yield* view.workloads()) {
    const name = nameOf(workload.subject);
    const findings = found.get(name) ?? [];
    const bytesPerSecond = growthByFindings(findings.slice(0, 1)) ?? workload.bytesPerSecond;
    rows.push({ ...workload, bytesPerSecond, findings, sortName: sortNameOf(name) });
    yield;
  }
  return rows;
}

export function workloadTable(rows: WorkloadRow[], query: Query, context: ServerContext): Content {
  if (rows.length === 0) return undefined;
  const termsOf = ({ subject, findings }: WorkloadRow): Terms => ({ names: subjectNames(subject), findings });
  const columns: [Column<WorkloadRow>, ...Column<WorkloadRow>[]] = [
    {
      key: 'name',
      title: 'Workload',
      text: true,
      cell: ({ subject }) =>
        html`${subject.namespace}/${subject.workload}<small>${subject.container}</small>`,
    },
    {
      key: 'status',
      title: 'Findings',
      text: true,
      value: ({ findings }) => findings.length,
      cell: ({ findings }) => joined(findingBadges(findings, query, context), ' '),
    },
    { key: 'pods', title: 'Pods', value: ({ pods }) => pods, cell: ({ pods }) => formatCount(pods) },
    {
      key: 'memory',
      title: 'Memory',
      value: ({ memoryBytes }) => memoryBytes,
      cell: ({ subject, memoryBytes }) => [
        sparkline(context.view.chart(subject, 'containerBytes')),
        html`<span>${formatBytes(memoryBytes)}</span>`,
      ],
    },
    growthColumn(),
    {
      key: 'limit',
      title: 'Limit',
      value: ({ limitBytes }) => limitBytes,
      cell: ({ limitBytes }) => (limitBytes === undefined ? MISSING : formatBytes(limitBytes)),
    },
  ];
  const keys = { sort: 'wsort', order: 'worder', page: 'wpage' } as const;
  return html`<section id="workloads">
    <div class="heading">
      <h2>Workloads</h2>
      <p>The figures are of the pod that grows fastest.</p>
    </div>
    ${sortedTable({ name: 'workloads', columns, usual: 'growth', keys, size: 20, termsOf, nothing: 'No workload matches.' }, rows, query, context)}
  </section>`;
}
