import type { Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';
import { openStateDir, type StateDir } from '../history/checkpoint/state-dir.js';
import type { SubjectStatus } from '../monitor/status.js';
import { systemClock } from '../system/clock.js';
import { clusterOf } from './reload.js';

/** The state directory, if there is one, for the history of this shard of the cluster that the settings lead to. */
export async function openState(
  settings: Settings,
  log: Logger,
): Promise<StateDir<SubjectStatus> | undefined> {
  const { stateDir, shard, totalShards, cluster } = settings;
  if (stateDir === undefined) return undefined;
  const identity = JSON.stringify({ shard, totalShards, cluster: await clusterOf(settings) });
  // Release 0.1 named the settings, and not the cluster that they led to.
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = process.env;
  const former = [
    shard,
    totalShards,
    cluster.kubeconfig ?? KUBECONFIG,
    cluster.context,
    KUBERNETES_SERVICE_HOST,
  ];
  return openStateDir(stateDir, identity, systemClock, log, JSON.stringify(former));
}
