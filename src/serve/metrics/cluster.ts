import { METRICS } from '../../model/metrics.js';
import type { ServerContext } from '../context.js';
import { skipReason } from '../skip-reason.js';
import type { Steps } from '../slices.js';
import { type Exposition, labels } from './exposition.js';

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
