import type { AlertingSettings } from './alerting-settings.js';

/** Files are absolute paths. Durations are in seconds and sizes in bytes. */
export interface Settings {
  interval: number;
  timeout: number;
  /** With all three lists empty, or `cluster.discover`, the cluster is discovered. */
  kubelets: StaticTarget[];
  controllerManagers: StaticTarget[];
  targets: NamedTarget[];
  /** A shell command to start and watch. Only `--run` sets it. */
  command?: string;
  /** How to talk to kubelets and controller-managers. Discovered ones fall back to the cluster's credentials. */
  auth: AuthSettings;
  /** A slow census of the kubelet's other pages. */
  slowCensus: { cadvisor: boolean; probes: boolean; interval: number };
  /** Take profiles of a target that has a finding. */
  profiles: { enabled: boolean; kubelets: boolean };
  cluster: ClusterSettings;
  shard: number;
  totalShards: number;
  server: ServerSettings;
  stateDir?: string;
  prometheus: PrometheusSettings;
  logLevel: 'debug' | 'info' | 'warn' | 'error';
  metrics: MetricsSettings;
  /** The keys of the pod and namespace labels that say whose a container is. */
  ownerLabels: string[];
  /** By cause id; a cause that is not listed has its defaults. */
  causes: Record<string, CauseSettings>;
  alerting: AlertingSettings;
}

export interface StaticTarget {
  /** The `node` label. */
  name: string;
  /** The base address; paths are appended to it. */
  url: string;
}

/** Any process with a metrics page. */
export interface NamedTarget {
  /** The `target` label. */
  name: string;
  /** The address of the page itself. */
  url: string;
  interval?: number;
  /** In place of the settings' own `auth`. */
  auth?: AuthSettings;
}

export interface AuthSettings {
  caFile?: string;
  tokenFile?: string;
  certFile?: string;
  keyFile?: string;
  insecureSkipVerify: boolean;
  /** The same for controller-managers alone, whose default certificate no CA file can verify. */
  insecureControllerManager?: boolean;
  /** Without this, a token is never sent over plain HTTP. */
  allowTokenOverHttp: boolean;
}

export interface ClusterSettings {
  kubeconfig?: string;
  context?: string;
  /** `auto` is direct in a cluster and through the API server's proxy elsewhere. */
  access: 'auto' | 'direct' | 'proxy';
  nodeSelector?: string;
  /** Only these nodes; empty means all. */
  nodes: string[];
  addressTypes: string[];
  watchPods: boolean;
  findControllerManagers: boolean;
  /** Watch the cluster as well as the targets that are listed. */
  discover: boolean;
  /** Poll each replica of the API server, at this interval. */
  apiServers: { enabled: boolean; interval: number };
  /** Poll the pages of at most so many pods whose containers leak or grow. */
  lookCloser: { enabled: boolean; maxPods: number };
}

/** Where `serve` gets the history from before its start. */
export interface PrometheusSettings {
  url?: string;
  selector?: string;
  /** Each as `--header` takes it. */
  headers?: string[];
  auth: AuthSettings;
}

export interface ServerSettings {
  host: string;
  port: number;
  certFile?: string;
  keyFile?: string;
  /** A file with the bearer token that every route but the probes requires. */
  tokenFile?: string;
}

export interface MetricsSettings {
  /** How many families of a page get series of their own. */
  topFamilies: number | 'all';
  /** Families that always do. */
  families: string[];
  maxContainerFindings: number;
}

export const MATCH_FIELDS = [
  'node',
  'component',
  'target',
  'namespace',
  'workload',
  'container',
  'series',
] as const;

/** All given fields must match. `*` in a pattern matches any text. */
export interface SubjectMatch extends Partial<Record<(typeof MATCH_FIELDS)[number], string>> {
  /** By the keys in `ownerLabels`. */
  labels?: Record<string, string>;
}

export interface Ignore extends SubjectMatch {
  reason?: string;
  /** The instant from which it no longer holds. */
  until?: number;
}

export interface CauseSettings {
  enabled: boolean;
  /** Only the options that the user set. */
  options: Record<string, number>;
  ignore: Ignore[];
  /** Applied in order, so a later one wins. */
  overrides: { match: SubjectMatch; options: Record<string, number> }[];
}
