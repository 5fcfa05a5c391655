import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../model/errors.js';
import type { Settings } from '../model/settings.js';
import { findCluster } from '../sources/kubernetes/access/find-cluster.js';
import { discovers } from '../sources/kubernetes/static-targets.js';

/** Which cluster the settings lead to right now. Nothing for targets that are listed. */
export async function clusterOf(settings: Settings): Promise<string | undefined> {
  if (!discovers(settings)) return undefined;
  const { url, context } = await findCluster(settings.cluster, { env: process.env, now: () => 0 });
  // Tunnels to different clusters can share one address.
  return JSON.stringify([url, context]);
}

/** A file that lost its end may still be valid, and must not let anyone in. */
export function refuseLessSecure({ server: now }: Settings, { server: next }: Settings): void {
  for (const key of ['tokenFile', 'certFile'] as const) {
    if (now[key] !== undefined && next[key] === undefined)
      throw new UserError(`It has no server.${key}. To serve without one, restart kubeleak.`);
  }
}

/** The history is of one cluster, and a config that lost its targets must not start to watch the user's. */
export async function refuseOtherCluster(cluster: string | undefined, next: Settings): Promise<void> {
  if (!discovers(next)) return;
  if (cluster === undefined)
    throw new UserError(
      'It lists no target, or turns discovery on. To discover a cluster, restart kubeleak.',
    );
  if (cluster !== (await clusterOf(next)))
    throw new UserError('It leads to another cluster or context. To watch that one, restart kubeleak.');
}

export function needsRestart(initial: Settings, next: Settings): boolean {
  const fixed = ({ server, stateDir, shard, totalShards }: Settings): unknown => [
    [server.host, server.port, server.certFile, server.keyFile],
    [stateDir, shard, totalShards],
  ];
  return !isDeepStrictEqual(fixed(initial), fixed(next));
}
