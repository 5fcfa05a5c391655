import { createHash } from 'node:crypto';

/** The shard of a node, by jump consistent hashing: adding a shard moves only the nodes that it takes. */
export function shardOf(node: string, totalShards: number): number {
  if (totalShards === 1) return 0;
  let key = createHash('sha256').update(node).digest().readBigUInt64BE();
  let shard = 0;
  for (let next = 0; next < totalShards;) {
    shard = next;
    key = BigInt.asUintN(64, key * 2862933555777941757n + 1n);
    next = Math.floor(((shard + 1) * 2 ** 31) / (Number(key >> 33n) + 1));
  }
  return shard;
}
