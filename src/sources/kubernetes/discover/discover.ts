import { setMaxListeners } from 'node:events';
import type { Settings } from '../../../model/settings.js';
import type { Snapshot } from '../../../model/snapshot.js';
import type { SuspectContainer } from '../../../model/target.js';
import { connect } from '../access/connect.js';
import type { Fleet } from '../poll/fleet.js';
import type { Polling } from '../poll/target.js';
import { Api } from './api.js';
import { followApiServers } from './api-servers.js';
import type { Discovery } from './context.js';
import { followControllerManagers } from './controller-managers.js';
import { followNamespaces } from './namespaces.js';
import { Nodes } from './nodes.js';
import { followPods } from './pods.js';
import { Suspects } from './suspects.js';

/** Keeps `fleet` in step with the cluster, and reports its nodes and pods. Resolves to a function that stops it. */
export async function discover(
  settings: Settings,
  fleet: Fleet,
  polling: Polling,
  onSnapshot: (snapshot: Snapshot) => void,
  listSuspects?: () => SuspectContainer[],
): Promise<() => Promise<void>> {
  const { clock, log } = polling;
  const abort = new AbortController();
  const { signal } = abort;
  setMaxListeners(0, signal);
  const connection = await connect(settings, { env: process.env, now: () => clock.now(), signal });
  const access = connection.direct ? 'direct' : 'proxy';
  log.info({ server: connection.url, access }, `Watching the cluster with ${connection.origin}.`);

  const api = new Api(connection, clock, signal);
  const emit: Discovery['emit'] = (event) => {
    const snapshot = { ...event, time: clock.now() };
    suspects?.onSnapshot(snapshot);
    onSnapshot(snapshot);
  };
  const discovery: Discovery = { ...polling, settings, connection, api, fleet, signal, emit };
  const { watchPods, findControllerManagers, apiServers, lookCloser } = settings.cluster;
  const suspects = lookCloser.enabled && listSuspects ? new Suspects(discovery, listSuspects) : undefined;
  const nodes = new Nodes(discovery);
  // Pods come after nodes, which say whose they are.
  const watches = [
    nodes.follow(() => {
      if (watches.length > 1) return;
      if (settings.ownerLabels.length > 0) watches.push(followNamespaces(discovery));
      if (watchPods) watches.push(followPods(discovery, nodes));
      if (findControllerManagers && settings.shard === 0) watches.push(followControllerManagers(discovery));
      if (apiServers.enabled && settings.shard === 0) watches.push(followApiServers(discovery));
    }),
  ];
  return async () => {
    abort.abort();
    await Promise.all([...watches, suspects?.stop()]);
    connection.close();
  };
}
