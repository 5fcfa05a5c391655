import type { Finding, Report } from '../../model/report.js';
import { PATHS, type TargetId, targetKey, targetOf } from '../../model/target.js';
import type { PollRecord, TargetView } from '../../model/view.js';
import type { ServerContext } from '../context.js';
import { excuseOf } from '../excuse.js';
import type { Steps } from '../slices.js';
import { growthByFindings } from './growth.js';
import { STALE_SECONDS } from '../../report/html/parts.js';
import { sortNameOf } from './sorted-table.js';

/** One line of the node table: a target, or a node that has none. */
export interface NodeRow extends TargetId {
  sortName: string;
  version?: string;
  excuse?: string;
  /** Its own and its containers', the most urgent first. */
  findings: Finding[];
  /** The place in the report of its most urgent finding. */
  urgency: number;
  unknown: Set<string>;
  polled: boolean;
  /** At least one of its paths does. */
  answers?: boolean;
  failure?: PollRecord['failure'];
  /** When it was last read, if that is so long ago that its readings are left out. */
  silentSince?: number;
  residentBytes?: number;
  bytesPerSecond?: number;
  goroutines?: number;
  openFds?: number;
  series?: number;
  statsSeconds?: number;
  /** `statsSeconds` is then only when kubeleak stopped waiting. */
  statsTimedOut?: boolean;
  availableBytes?: number;
}

export function* nodeRows({ view, clock }: ServerContext, report: Report): Steps<NodeRow[]> {
  const rows = new Map<string, NodeRow>();
  const add = (id: TargetId, fields: Partial<NodeRow>): void => {
    const row = rows.get(targetKey(id)) ?? {
      ...id,
      sortName: sortNameOf(`${id.target ?? id.node} ${id.component}`),
      findings: [],
      urgency: Infinity,
      unknown: new Set<string>(),
      polled: false,
    };
    rows.set(targetKey(id), Object.assign(row, fields));
  };
  const rowOf = (subject: Partial<TargetId>): NodeRow | undefined => rows.get(targetKey(targetOf(subject)));

  const now = clock.now() + clock.skew();
  for (const node of view.nodes()) {
    add(
      { node: node.name, component: 'kubelet' },
      { version: node.kubeletVersion, excuse: excuseOf(node, now) },
    );
    yield;
  }
  for (const id of view.targetIds()) {
    const target = view.target(id);
    if (target)
      add(id, {
        ...readings(target, clock.now()),
        bytesPerSecond: view.growth(id),
        version: target.vitals.version ?? rowOf(id)?.version,
      });
    yield;
  }
  for (const [rank, finding] of report.findings.entries()) {
    const row = rowOf(finding.subject);
    if (row) {
      row.findings.push(finding);
      if (finding.subject.container === undefined)
        row.bytesPerSecond =
          growthByFindings(row.findings.filter(({ subject }) => !subject.container)) ?? row.bytesPerSecond;
      row.urgency = Math.min(row.urgency, rank);
    }
    yield;
  }
  for (const { cause, subject } of report.unknown) {
    rowOf(subject)?.unknown.add(cause);
    yield;
  }
  return [...rows.values()];
}

function readings({ paths, vitals, availableBytes }: TargetView, now: number): Partial<NodeRow> {
  const { residentBytes, goroutines, openFds } = vitals;
  const stats = paths.find(({ path }) => path === PATHS.summary)?.recent.at(-1);
  const silent = silentSince(paths, now);
  return {
    polled: paths.length > 0,
    silentSince: silent,
    answers: paths.some(({ up }) => up),
    failure: paths.find(({ up }) => !up)?.recent.findLast(({ failure }) => failure)?.failure,
    residentBytes,
    goroutines,
    openFds,
    series: paths.find(({ path }) => path === PATHS.metrics)?.page?.series,
    // How fast a request was refused says nothing of the stats.
    statsSeconds:
      silent === undefined && (!stats?.failure || stats.failure === 'timeout') ? stats?.seconds : undefined,
    statsTimedOut: silent === undefined && stats?.failure === 'timeout',
    availableBytes,
  };
}

/** When a target was last read, if that is long ago. */
export function silentSince(paths: TargetView['paths'], now: number): number | undefined {
  const last = Math.max(...paths.map(({ lastSuccess = -Infinity }) => lastSuccess));
  return Number.isFinite(last) && now - last > STALE_SECONDS ? last : undefined;
}
