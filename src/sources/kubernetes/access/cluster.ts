import type { Credentials } from '../../../http/credentials.js';

/** An API server and the way in. */
export interface Cluster {
  url: string;
  credentials: Credentials;
  /** The kubeconfig's. */
  context?: string;
  inCluster: boolean;
  /** Where the credentials came from, in words. */
  origin: string;
}

export interface Environment {
  env: NodeJS.ProcessEnv;
  now: () => number;
  /** Ends a credential plugin that is still running. */
  signal?: AbortSignal;
  serviceAccountFolder?: string;
}
