import type { MetricsPage, Vitals } from './census.js';
import type { Runtime } from './signals.js';
import { PATHS, type Component, type Path } from './target.js';
import { KiB, MiB } from './units.js';

/** What load may make grow. `bytes` is resident memory. */
export type Cost = 'bytes' | 'goroutines' | 'openFds' | 'series' | 'watches';

export interface Load {
  /** A signal of the target itself, or `clusterPods` for every pod in the cluster. */
  signal: 'pods' | 'clusterPods' | 'storedObjects' | 'databaseBytes' | 'watches';
  /**
   * The most that one more unit may cost: several times the usual, so that only a leak is left over. What is not
   * listed costs nothing. The cost of a kubelet's `pods` is each cause's `perPod` option, so it is not listed here.
   */
  maxEach: Partial<Record<Cost, number>>;
  /** While this holds, its growth is the fault and explains nothing. */
  unless?: (vitals: Vitals) => boolean;
}

export interface Kind {
  /** As it stands in a sentence, after "the". */
  title: string;
  /** What is polled when it is found in a cluster. A target that is given by address has its one page. */
  paths: Path[];
  /** Families that only its page has. */
  families?: RegExp;
  /** Work queues that only it has, for releases whose families give it away no other way. */
  queues?: string[];
  /** A load whose signal the target lacks explains nothing. */
  load: Load[];
  /** Its executable, which also names its systemd unit, or its static pod and that pod's container. */
  program?: string;
  /** How kubeadm runs it, and so how it is restarted. */
  runsAs?: 'unit' | 'static-pod';
  /** How `/debug/pprof` is reached: through the node's proxy, on the API server itself, or by a forwarded port. Else by its address. */
  profiles?: 'node-proxy' | 'api' | { port: number };
}

/** What a process's page shows of how it is built and run, which decides the advice. */
export interface Traits {
  /** Missing for one that kubeleak does not know. */
  runtime?: Runtime;
  /** On k3s, the systemd unit that holds the kubelet and containerd, and on a server the control plane too. */
  k3s?: 'k3s' | 'k3s-agent';
  /** The other components that this one process is. */
  alsoIs?: Component[];
}

const STORED_OBJECTS: Load = {
  signal: 'storedObjects',
  // A node or a pod is one object, and brings its own connection and watches.
  maxEach: { bytes: 256 * KiB, goroutines: 2, openFds: 0.5, series: 2, watches: 2 },
};
const WATCHES: Load = { signal: 'watches', maxEach: { bytes: MiB, goroutines: 8, openFds: 1 } };
// The file is mapped, and its keys are indexed on the heap.
const DATABASE: Load = {
  signal: 'databaseBytes',
  maxEach: { bytes: 4, watches: 1 / (4 * KiB) },
  unless: isUncompacted,
};
const CLUSTER_PODS: Load = { signal: 'clusterPods', maxEach: { bytes: MiB, goroutines: 1 } };

/** An etcd that still keeps most of the revisions that it has ever had. */
export function isUncompacted({ revision = 0, compactedRevision = 0 }: Vitals): boolean {
  return compactedRevision < revision / 2;
}

/** In the order in which a page is recognised. */
export const KINDS: Record<Component, Kind> = {
  kubelet: {
    title: 'kubelet',
    paths: [PATHS.metrics, PATHS.summary, PATHS.probes],
    families: /^kubelet_/,
    // On k3s the same process is also the API server, and may be etcd.
    load: [{ signal: 'pods', maxEach: {} }, STORED_OBJECTS, WATCHES, DATABASE],
    program: 'kubelet',
    runsAs: 'unit',
    profiles: 'node-proxy',
  },
  apiserver: {
    title: 'API server',
    paths: [PATHS.metrics],
    // Every component that uses its library has some `apiserver_` families, and an aggregated API has most.
    families:
      /^(?:apiserver_(?:storage|resource)_objects|etcd_object_counts|aggregator_unavailable_apiservice)$/,
    load: [STORED_OBJECTS, WATCHES],
    program: 'kube-apiserver',
    runsAs: 'static-pod',
    profiles: 'api',
  },
  'controller-manager': {
    title: 'controller-manager',
    paths: [PATHS.metrics],
    families:
      /^(?:node_collector_|attachdetach_controller_|garbage_?collector_|deployment_depth$|(?:cronjob|job|replicaset|ttl_after_finished|endpoint_slice|taint_eviction)_controller_)/,
    queues: ['deployment', 'replicaset', 'daemonset', 'noexec_taint_pod'],
    load: [CLUSTER_PODS],
    program: 'kube-controller-manager',
    runsAs: 'static-pod',
    profiles: { port: 10257 },
  },
  scheduler: {
    title: 'scheduler',
    paths: [PATHS.metrics],
    families: /^scheduler_(?:pending_pods|schedule_attempts_total|preemption_attempts_total)$/,
    load: [CLUSTER_PODS],
    program: 'kube-scheduler',
    runsAs: 'static-pod',
    profiles: { port: 10259 },
  },
  etcd: {
    title: 'etcd server',
    paths: [PATHS.metrics],
    families: /^etcd_server_has_leader$/,
    load: [DATABASE, WATCHES],
    program: 'etcd',
    runsAs: 'static-pod',
  },
  process: { title: 'process', paths: [PATHS.metrics], load: [] },
};

export const COMPONENTS = Object.keys(KINDS) as Component[];

/** Every component whose marks a page bears. On k3s one process is several. */
export function componentsOn({ families, vitals }: MetricsPage): Component[] {
  // An operator names its queues for what it reconciles, as the controller-manager does.
  const isOperator = families.some(({ name }) => name.startsWith('controller_runtime_'));
  return COMPONENTS.filter((component) => {
    const kind = KINDS[component];
    return (
      vitals.leases?.includes(kind.program ?? '') === true ||
      families.some(({ name }) => kind.families?.test(name)) ||
      (!isOperator && vitals.queueDepths?.some(([queue]) => kind.queues?.includes(queue)) === true)
    );
  });
}

/** A page does not say who served it, but what it holds does. */
export function recognise(page: MetricsPage): Component {
  return componentsOn(page)[0] ?? 'process';
}

/** The part of the control plane that a container is, if it is one. */
export function staticPodComponent(
  namespace: string | undefined,
  container: string | undefined,
): Component | undefined {
  if (namespace !== 'kube-system') return undefined;
  return COMPONENTS.find((name) => KINDS[name].runsAs === 'static-pod' && KINDS[name].program === container);
}
