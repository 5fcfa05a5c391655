import { numberOf, objectOf, objectsOf, textOf } from '../../../formats/json.js';
import { idOf } from '../../../model/target.js';
import { MINUTE } from '../../../model/units.js';
import type { Connection } from '../access/connect.js';
import { FaultLog } from '../fault-log.js';
import type { Target } from '../poll/target.js';
import { httpsUrl } from './addresses.js';
import type { Api, Collection } from './api.js';
import type { Discovery } from './context.js';
import { follow } from './follow.js';

/** Each replica enters its own address here, on managed clusters too. */
export const API_SERVER_ENDPOINTS: Collection = {
  path: '/apis/discovery.k8s.io/v1/namespaces/default/endpointslices',
  fieldSelector: 'metadata.name=kubernetes',
};
const STATIC_PODS: Collection = {
  path: '/api/v1/namespaces/kube-system/pods',
  labelSelector: 'component=kube-apiserver',
};
/** A replica leaves the list while it restarts, and must not lose its history for that. */
const GRACE = 10 * MINUTE;

/** The replicas that an EndpointSlice lists. Where they are static pods, each is given its node. */
export async function replicasIn(slice: unknown, api: Api, connection: Connection): Promise<Target[]> {
  const { endpoints, ports } = objectOf(slice);
  const port = numberOf(objectsOf(ports)[0]?.port) ?? 443;
  const pods = await api.list(STATIC_PODS).then(
    ({ items }) => items,
    () => [],
  );
  return objectsOf(endpoints).flatMap(({ addresses }) => {
    const address = Array.isArray(addresses) ? textOf(addresses[0]) : undefined;
    const origin = httpsUrl(address, port);
    if (!origin) return [];
    const pod = pods.find(({ status }) => objectOf(status).podIP === address);
    return {
      node: textOf(objectOf(pod?.spec).nodeName) ?? '',
      component: 'apiserver',
      target: `apiserver/${origin.slice('https://'.length)}`,
      url: `${origin}/metrics`,
      client: connection.apiServers,
    };
  });
}

/** Polls each replica of the API server on its own address, since the cluster's address hides them. */
export async function followApiServers(discovery: Discovery): Promise<void> {
  const { api, clock, connection, fleet, signal, settings } = discovery;
  const faults = new FaultLog(discovery.log, { source: 'api-servers' });
  const polled = new Map<string, Target>();
  const leaving = new Map<string, () => void>();
  let updating = Promise.resolve();

  async function update(slice: unknown): Promise<void> {
    const replicas = await replicasIn(slice, api, connection);
    if (signal.aborted) return;
    for (const replica of replicas) {
      leaving.get(replica.url)?.();
      leaving.delete(replica.url);
      polled.set(replica.url, replica);
      fleet.set({ ...replica, interval: settings.cluster.apiServers.interval });
    }
    for (const [url, replica] of polled) {
      if (replicas.some((listed) => listed.url === url)) continue;
      polled.delete(url);
      fleet.delete(replica);
      const forget = (): void => {
        leaving.delete(url);
        discovery.emit({ kind: 'target-gone', ...idOf(replica) });
      };
      leaving.set(url, clock.after(GRACE, forget));
    }
  }

  await follow<unknown, true>(
    discovery,
    API_SERVER_ENDPOINTS,
    {
      read: (object) => (objectOf(objectOf(object).metadata).name === 'kubernetes' ? object : undefined),
      keyOf: () => 'kubernetes',
      update(slice) {
        updating = updating.then(() => update(slice));
        return true;
      },
      // The API server writes it again within seconds.
      remove: () => undefined,
    },
    (problem) => (problem ? faults.fail(problem.reason, problem.detail) : faults.recover()),
  );
  await updating;
  for (const cancel of leaving.values()) cancel();
}
