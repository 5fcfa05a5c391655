import type { Finding, Report } from '../../model/report.js';
import type { WorkloadView } from '../../model/view.js';
import { sparkline } from '../../report/html/chart.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { MISSING } from '../../report/html/parts.js';
import type { State } from '../../report/state.js';
import { formatBytes, formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import type { Steps } from '../slices.js';
import { statusBadges } from './cards.js';
import { growthByFindings, growthColumn } from './growth.js';
import { section } from './layout.js';
import { type Query, workloadLink } from './links.js';
import { subjectNames, type Terms } from './search.js';
import { type Column, sortedTable, sortNameOf } from './sorted-table.js';
import {
  indexFindings,
  shareOfLimit,
  type Standing,
  STATES,
  warningsOf,
  workloadObstacle,
  workloadStanding,
} from './workload-state.js';

interface WorkloadRow extends WorkloadView {
  sortName: string;
  findings: Finding[];
  /** What is to be said of it besides its findings and its verdict. */
  warnings: State[];
  /** Why one with no finding needs a look. */
  concern?: Standing;
  /** What needs the reader most is highest. */
  priority: number;
}

export function* workloadRows({ view }: ServerContext, report: Report): Steps<WorkloadRow[]> {
  const findingsOf = indexFindings(report.findings);
  const places = new Map(report.findings.map((finding, place) => [finding, place]));
  const rows: WorkloadRow[] = [];
  for (const workload of yield* view.workloads()) {
    const { namespace = '', workload: name = '', container = '' } = workload.replicas[0].subject;
    const findings = findingsOf(workload);
    const [first] = findings;
    const concern = first
      ? undefined
      : (workloadObstacle(workload) ?? (workload.bytesPerSecond ? 'growing' : undefined));
    const warnings = warningsOf(workload.replicas, report.time);
    // A full node's rate is not that of its victims.
    const own = findings.filter(({ subject }) => subject.component !== 'kubelet');
    rows.push({
      ...workload,
      bytesPerSecond: growthByFindings(own.slice(0, 1)) ?? workload.bytesPerSecond,
      sortName: sortNameOf(`${namespace}/${name} ${container}`),
      findings,
      warnings,
      concern,
      priority: first
        ? 4 + 1 / (1 + (places.get(first) ?? 0))
        : 2 * Math.sign(warnings.length) + Number(concern !== undefined),
    });
    yield;
  }
  return rows;
}

function termsOf({ replicas, warnings, concern, findings }: WorkloadRow): Terms {
  return {
    names: [
      ...replicas.flatMap(({ subject }) => subjectNames(subject)),
      ...warnings.map(({ text }) => text),
      concern && STATES[concern].text,
      concern === 'unjudged' && STATES.partly.text,
    ],
    findings,
  };
}

function nameCell({ replicas: [{ subject }] }: WorkloadRow, query: Query): Html {
  return html`<a href="${workloadLink(subject, query)}">${subject.namespace}/${subject.workload}</a
    ><small>${subject.container}</small>`;
}

function statusCell(row: WorkloadRow, query: Query, context: ServerContext): Content {
  const { findings, warnings } = row;
  const states = findings.length > 0 ? warnings : [STATES[workloadStanding(row)], ...warnings];
  return statusBadges(findings, states, query, context);
}

function limitCell({ replicas: [fullest] }: WorkloadRow): Content {
  const share = shareOfLimit(fullest);
  if (fullest.limitBytes === undefined) return MISSING;
  return [share !== undefined && `${Math.round(100 * share)}% of `, formatBytes(fullest.limitBytes)];
}

export function workloadTable(rows: WorkloadRow[], query: Query, context: ServerContext): Content {
  if (rows.length === 0) return undefined;
  const columns: [Column<WorkloadRow>, ...Column<WorkloadRow>[]] = [
    { key: 'name', title: 'Workload', text: true, cell: (row) => nameCell(row, query) },
    {
      key: 'status',
      title: 'Status',
      text: true,
      value: ({ priority }) => priority,
      cell: (row) => statusCell(row, query, context),
    },
    {
      key: 'pods',
      title: 'Pods',
      value: ({ replicas }) => replicas.length,
      cell: ({ replicas }) => formatCount(replicas.length),
    },
    {
      key: 'memory',
      title: 'Memory',
      value: ({ replicas }) => replicas[0].memoryBytes,
      cell: ({ replicas: [{ subject, memoryBytes }] }) => [
        sparkline(context.view.chart(subject, 'containerBytes')),
        html`<span>${memoryBytes === undefined ? MISSING : formatBytes(memoryBytes)}</span>`,
      ],
    },
    {
      key: 'limit',
      title: 'Limit used',
      value: ({ replicas }) => shareOfLimit(replicas[0]),
      cell: limitCell,
    },
    growthColumn(),
  ];
  const keys = { sort: 'wsort', order: 'worder', page: 'wpage' } as const;
  const nothing = 'No workload matches.';
  const table = sortedTable(
    { name: 'workloads', columns, keys, size: 20, termsOf, nothing },
    rows,
    query,
    context,
  );
  const note = 'Memory is of the replica nearest its limit, and growth of the fastest.';
  return section('workloads', 'Workloads', note, table);
}
