import type { Finding, Report, Signal } from '../../model/report.js';
import { PATHS, type TargetId, targetKey, targetOf } from '../../model/target.js';
import type { PollRecord, TargetView } from '../../model/view.js';
import { STALE_SECONDS } from '../../report/html/parts.js';
import { memorySignal } from '../../report/pictures.js';
import type { ServerContext } from '../context.js';
import { skipReason } from '../skip-reason.js';
import type { Steps } from '../slices.js';
import { growthByFindings } from './growth.js';
import { sortNameOf } from './sorted-table.js';

/** One line of the node table: a target, or a node that has none. */
export interface NodeRow extends TargetId {
  sortName: string;
  version?: string;
  /** Why it is not polled. */
  skipped?: string;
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
  readings: Partial<Record<Signal, number>>;
  /** With that of its container runtime, which is also given apart. */
  bytesPerSecond?: number;
  runtimeBytesPerSecond?: number;
  /** Where the growth is, if not in the process alone. */
  growthNote?: string;
  /** It is listed as growing, with no verdict. */
  isGrowing?: true;
  /** `statsSeconds` is then only when kubeleak stopped waiting. */
  statsTimedOut?: boolean;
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
      readings: {},
    };
    rows.set(targetKey(id), Object.assign(row, fields));
  };
  const rowOf = (subject: Partial<TargetId>): NodeRow | undefined => rows.get(targetKey(targetOf(subject)));

  const now = clock.now() + clock.skew();
  for (const node of view.nodes()) {
    add(
      { node: node.name, component: 'kubelet' },
      { version: node.kubeletVersion, skipped: skipReason(node, now) },
    );
    yield;
  }
  for (const id of view.targetIds()) {
    const target = view.target(id);
    if (target)
      add(id, {
        ...polledState(target, clock.now()),
        bytesPerSecond: view.growth(id),
        runtimeBytesPerSecond: view.growth(id, 'runtimeBytes'),
        version: target.vitals.version ?? rowOf(id)?.version,
      });
    yield;
  }
  for (const [rank, finding] of report.findings.entries()) {
    const row = rowOf(finding.subject);
    if (row) {
      row.findings.push(finding);
      row.urgency = Math.min(row.urgency, rank);
    }
    yield;
  }
  for (const { cause, subject } of report.unknown) {
    rowOf(subject)?.unknown.add(cause);
    yield;
  }
  for (const { subject } of report.growing ?? []) {
    const row = subject.container === undefined ? rowOf(subject) : undefined;
    if (row) row.isGrowing = true;
  }
  return [...rows.values()].map(withRates);
}

/** A finding's rate stands in for the measured one, so that the row agrees with its card. */
function withRates(row: NodeRow): NodeRow {
  const rateIn = (memory: Signal): number | undefined =>
    growthByFindings(row.findings.filter(({ subject, signal }) => memorySignal(subject, signal) === memory));
  const own = rateIn('residentBytes') ?? row.bytesPerSecond;
  const runtime = rateIn('runtimeBytes') ?? row.runtimeBytesPerSecond;
  const total = runtime ? (own ?? 0) + runtime : own;
  const outside = rateIn('outsideBytes') ?? rateIn('availableBytes');
  if (outside !== undefined)
    return Object.assign(row, { bytesPerSecond: outside, growthNote: 'outside its pods' });
  const growthNote = runtime ? `${own ? 'with' : 'in'} its runtime` : undefined;
  return Object.assign(row, { bytesPerSecond: total, growthNote });
}

function polledState({ paths, vitals, availableBytes }: TargetView, now: number): Partial<NodeRow> {
  const { residentBytes, goroutines, openFds } = vitals;
  const silent = silentSince(paths, now);
  const series = paths.find(({ path }) => path === PATHS.metrics)?.page?.series;
  const stats =
    silent === undefined ? paths.find(({ path }) => path === PATHS.summary)?.recent.at(-1) : undefined;
  // How fast a request was refused says nothing of the stats.
  const statsSeconds = !stats?.failure || stats.failure === 'timeout' ? stats?.seconds : undefined;
  return {
    polled: paths.length > 0,
    silentSince: silent,
    answers: paths.some(({ up }) => up),
    failure: paths.find(({ up }) => !up)?.recent.findLast(({ failure }) => failure)?.failure,
    readings: { residentBytes, goroutines, openFds, series, statsSeconds, availableBytes },
    statsTimedOut: stats?.failure === 'timeout',
  };
}

/** When a target was last read, if that is long ago. */
export function silentSince(paths: TargetView['paths'], now: number): number | undefined {
  const last = Math.max(...paths.map(({ lastSuccess = -Infinity }) => lastSuccess));
  return Number.isFinite(last) && now - last > STALE_SECONDS ? last : undefined;
}
