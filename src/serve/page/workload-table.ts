import type { Finding, Subject } from '../../model/report.js';
import type { WorkloadView } from '../../model/view.js';
import { formatBytes, formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { stateNow } from './cards.js';
import type { Steps } from '../slices.js';
import { sparkline } from '../../report/html/chart.js';
import { growthByFindings, growthColumn } from './growth.js';
import { type Content, html, joined } from '../../report/html/html.js';
import { findingLink, type Query } from './links.js';
import { badge, MISSING } from '../../report/html/parts.js';
import { findingTerms, matching, oneOfEachCause, subjectTerms } from './search.js';
import { type Column, sortedTable, sortNameOf } from './sorted-table.js';

interface WorkloadRow extends WorkloadView {
  sortName: string;
  findings: Finding[];
}

function nameOf({ namespace = '', workload = '', container = '' }: Subject): string {
  return `${namespace}/${workload} ${container}`;
}

export function* workloadRows({ view }: ServerContext, open: Finding[]): Steps<WorkloadRow[]> {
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
  const found = matching(rows, query, ({ subject: { namespace, workload, container }, findings }) => [
    ...subjectTerms({ namespace, workload, container }),
    ...findings.flatMap((finding) => findingTerms(finding, context)),
  ]);
  const findingBadge = (finding: Finding): Content =>
    html`<a href="${findingLink(finding.cause, finding.subject, query)}"
      >${badge(stateNow(finding, context).tone, finding.cause)}</a
    >`;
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
      cell: ({ findings }) => joined(oneOfEachCause(findings).map(findingBadge), ' '),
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
    ${found.length > 0 ? sortedTable({ name: 'workloads', columns, usual: 'growth', keys, size: 20 }, found, query) : html`<p class="card empty">No workload matches.</p>`}
  </section>`;
}
