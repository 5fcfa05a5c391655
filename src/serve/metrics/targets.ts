import { STREAM_KINDS, type Vitals } from '../../model/census.js';
import { METRICS, OTHER_FAMILY } from '../../model/metrics.js';
import { containerBehind, subjectOf } from '../../model/target.js';
import { DURATION_BUCKETS, type PathView, type TargetView } from '../../model/view.js';
import type { ServerContext } from '../context.js';
import { skipReason } from '../skip-reason.js';
import type { Steps } from '../slices.js';
import { adding, type Exposition, type Labels, labels, NO_LABELS } from './exposition.js';

const REQUEST_KINDS = new Set<string>([...STREAM_KINDS, 'stats', 'metrics']);
const BOUNDS = DURATION_BUCKETS.map((bound) => labels({ le: String(bound) }));
const NO_BOUND = labels({ le: '+Inf' });

export function* writeTargets(out: Exposition, { view, pendingSeconds, clock }: ServerContext): Steps {
  const skew = clock.skew();
  for (const id of view.targetIds()) {
    // A target may have gone since the last slice.
    const target = view.target(id);
    if (!target) continue;
    // A suspect's page goes silent whenever its container restarts, which must not alert as a target that is down.
    if (containerBehind(id)) continue;
    const targetLabels = labels(subjectOf(id));
    writeVitals(out, targetLabels, target.vitals);
    if (id.component === 'kubelet' && id.node !== '') writeNode(out, target);
    for (const path of target.paths) {
      const pathLabels = adding(targetLabels, { path: path.path });
      out.add(METRICS.targetUp, pathLabels, Number(path.up));
      out.add(METRICS.requestPending, pathLabels, toMillisecond(pendingSeconds(id, path.path)));
      if (path.lastSuccess !== undefined) {
        out.add(METRICS.lastSuccess, pathLabels, toMillisecond(path.lastSuccess + skew));
      }
      writeDurations(out, pathLabels, path.durations);
      if (path.page) writeCensus(out, pathLabels, path.page);
    }
    yield;
  }
}

export function* writeCluster(out: Exposition, { view, clock, settings }: ServerContext): Steps {
  const { shard, totalShards } = settings();
  out.add(METRICS.shards, labels({ shard: String(shard) }), totalShards);
  const now = clock.now() + clock.skew();
  for (const node of view.nodes()) {
    const reason = skipReason(node, now);
    if (reason) out.add(METRICS.nodeExcused, labels({ node: node.name, reason }), 1);
    yield;
  }
  for (const { source, up } of view.sources()) out.add(METRICS.sourceUp, labels({ source }), Number(up));
}

function toMillisecond(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

function writeVitals(out: Exposition, target: Labels, vitals: Vitals): void {
  if (vitals.version) out.add(METRICS.targetInfo, adding(target, { version: vitals.version }), 1);
  out.add(METRICS.residentMemory, target, vitals.residentBytes);
  out.add(METRICS.heap, target, vitals.heapAfterGcBytes ?? vitals.heapBytes);
  out.add(METRICS.goroutines, target, vitals.goroutines);
  out.add(METRICS.threads, target, vitals.threads);
  out.add(METRICS.openFds, target, vitals.openFds);
  out.add(METRICS.watches, target, vitals.watches);
  out.add(METRICS.storedObjects, target, vitals.storedObjects);
  out.add(METRICS.database, target, vitals.databaseBytes);
  // By the target's clock, so our skew does not apply.
  out.add(METRICS.startTime, target, vitals.startTime);
  if (vitals.leader !== undefined) out.add(METRICS.leader, target, Number(vitals.leader));

  // A fixed set of kinds, so that a target cannot add series by inventing paths.
  const byKind = new Map<string, number>();
  for (const [path, requests] of vitals.inflight ?? []) {
    const [root = ''] = path.split('/', 1);
    const kind = REQUEST_KINDS.has(root) ? root : 'other';
    byKind.set(kind, (byKind.get(kind) ?? 0) + requests);
  }
  for (const [kind, requests] of byKind) out.add(METRICS.inflight, adding(target, { kind }), requests);
}

function writeNode(out: Exposition, target: TargetView): void {
  const node = labels({ node: target.node });
  out.add(METRICS.pods, node, target.vitals.runningPods);
  out.add(METRICS.availableMemory, node, target.availableBytes);
  out.add(METRICS.runtimeMemory, node, target.runtimeBytes);
  out.add(METRICS.outsideMemory, node, target.outsideBytes);
}

function writeDurations(out: Exposition, path: Labels, { counts, count, sum }: PathView['durations']): void {
  const metric = METRICS.requestDuration;
  let cumulative = 0;
  for (const [index, bound] of BOUNDS.entries()) {
    cumulative += counts[index] ?? 0;
    out.add(metric, path, cumulative, bound, '_bucket');
  }
  out.add(metric, path, count, NO_BOUND, '_bucket');
  out.add(metric, path, toMillisecond(sum), NO_LABELS, '_sum');
  out.add(metric, path, count, NO_LABELS, '_count');
}

function writeCensus(out: Exposition, path: Labels, page: NonNullable<PathView['page']>): void {
  out.add(METRICS.series, path, page.series);
  let other = page.other;
  for (const { name, series } of page.families) {
    // A page may quote any name, ours too.
    if (name === OTHER_FAMILY) other += series;
    else out.add(METRICS.familySeries, path, series, labels({ family: name }));
  }
  out.add(METRICS.familySeries, path, other, labels({ family: OTHER_FAMILY }));
}
