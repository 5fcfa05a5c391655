import type { Settings } from '../../../model/settings.js';
import { Client } from '../../../http/client.js';
import { fileCredentials } from '../../../http/credentials.js';
import type { Environment } from './cluster.js';
import { findCluster } from './find-cluster.js';

/** The clients for one cluster. */
export interface Connection {
  url: string;
  origin: string;
  api: Client;
  /** For kubelets. Missing when they are reached through the API server. */
  direct?: Client;
  /** Missing whenever `direct` is. */
  controllerManagers?: Client;
  /** For the API server's replicas, whose certificate need not name each one's own address. */
  apiServers: Client;
  close(): void;
}

/** Throws a UserError if there is no cluster or its credentials are unusable. Sends nothing yet. */
export async function connect(settings: Settings, environment: Environment): Promise<Connection> {
  const { url, origin, credentials, inCluster } = await findCluster(settings.cluster, environment);
  const { access } = settings.cluster;
  const api = new Client({ ...credentials, allowTokenOverHttp: settings.auth.allowTokenOverHttp });
  await api.check();
  const apiServers = new Client({ ...credentials, serverName: 'kubernetes.default.svc' });
  const isDirect = access === 'direct' || (access === 'auto' && inCluster);
  const direct = isDirect
    ? new Client(fileCredentials(settings.auth, environment.now, credentials))
    : undefined;
  await direct?.check();
  return {
    url,
    origin,
    api,
    direct,
    apiServers,
    controllerManagers: settings.auth.insecureControllerManager ? direct?.unverified() : direct,
    close() {
      api.close();
      apiServers.close();
      direct?.close();
    },
  };
}
