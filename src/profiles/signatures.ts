// Leaks that are known by their stacks. docs/profiles.md lists them, and known-bugs.ts has their upstream issues.
import { getOrMake } from '../model/collections.js';
import type { ProfileKind, Stack } from '../model/profile.js';
import type { Component } from '../model/target.js';
import { MiB } from '../model/units.js';
import { isHelper } from './names.js';

/** How a signature shows in one kind of profile. */
export interface StackPattern {
  cause: string;
  /** Some function of the stack matches. */
  matches: RegExp;
  /** Only if its innermost function that is no helper matches this. */
  within?: RegExp;
  /** Completes "The goroutines ..." or "The memory ...". */
  says: string;
  /** So many goroutines or bytes in one profile are more than any load explains. */
  singleProfileThreshold?: number;
  /** They must then also be this share of the profile. */
  minShare?: number;
  /** Fewer are too, if one has been blocked this long. */
  blockedMinutes?: number;
}

export interface Signature extends Partial<Record<ProfileKind, StackPattern>> {
  id: string;
  /** Elsewhere the same stacks mean something else. */
  only?: Component;
  culprit?: string;
}

/** The first that matches a stack has it. */
export const SIGNATURES: readonly Signature[] = [
  {
    id: 'stats-calls',
    culprit: 'stats calls',
    goroutine: {
      cause: 'stats-hang',
      matches:
        /List(?:Container|PodSandbox|Pod|PodCPUAndMemory)Stats|\)\.ContainerStats|kubelet\/server\/stats\.\(\*(?:handler|summaryProviderImpl)\)/,
      says: 'are stuck in stats calls to the container runtime',
      // A healthy kubelet has one such call for each scraper that is asking just then.
      singleProfileThreshold: 20,
      blockedMinutes: 5,
    },
  },
  {
    id: 'streams',
    culprit: 'streams',
    goroutine: {
      cause: 'stream-leak',
      matches: /spdystream|wsstream|httpstream|\/portforward\.|\/remotecommand\.|\(\*UpgradeAwareHandler\)/,
      says: 'serve exec, attach or port-forward streams',
      // A few dozen open streams are ordinary, and each has several goroutines.
      singleProfileThreshold: 500,
    },
    heap: {
      cause: 'stream-leak',
      matches: /spdystream|\(\*UpgradeAwareHandler\)/,
      says: 'belongs to exec, attach or port-forward streams',
    },
  },
  {
    id: 'reflector-metrics',
    heap: {
      cause: 'series-leak',
      matches: /tools\/cache\.newReflectorMetrics/,
      says: 'holds the metrics of reflectors, which are never removed',
      singleProfileThreshold: 128 * MiB,
    },
  },
  {
    id: 'summaries',
    heap: {
      cause: 'series-leak',
      matches: /perks\/quantile\.newStream/,
      says: 'holds the quantile buffers of summary metrics, a set for each series',
      singleProfileThreshold: 256 * MiB,
    },
  },
  {
    id: 'metric-labels',
    heap: {
      cause: 'series-leak',
      matches: /client_golang\/prometheus\.\(\*(?:metricMap|MetricVec)\)\.getOrCreateMetric/,
      says: 'holds metric series, one for each new value of a label',
    },
  },
  {
    id: 'tracing-instruments',
    heap: {
      cause: 'heap-leak',
      matches: /go\.opentelemetry\.io\/otel\/internal\/global\.\(\*meter\)\./,
      says: "holds OpenTelemetry's instruments, which are made anew for each client and kept",
      singleProfileThreshold: 64 * MiB,
    },
  },
  {
    id: 'pod-sync-contexts',
    heap: {
      cause: 'heap-leak',
      matches: /pkg\/kubelet\.\(\*podWorkers\)\.startPodSync/,
      says: 'holds the contexts of pod syncs that ended long ago',
      singleProfileThreshold: 32 * MiB,
    },
  },
  {
    id: 'housekeeping',
    goroutine: {
      cause: 'goroutine-leak',
      matches: /cadvisor\/(?:lib\/)?manager\.\(\*containerData\)\.housekeeping/,
      says: "are cAdvisor's, which keeps one for each cgroup: cgroups outlive their pods, or cAdvisor missed their end",
      // A full node has about a thousand cgroups.
      singleProfileThreshold: 5000,
    },
  },
  {
    id: 'dbus',
    only: 'kubelet',
    culprit: 'D-Bus connections',
    goroutine: {
      cause: 'goroutine-leak',
      matches: /godbus\/dbus/,
      says: 'belong to D-Bus connections that are never closed, or wait to deliver their signals',
      // A healthy kubelet has a few connections, with two goroutines each.
      singleProfileThreshold: 1000,
    },
  },
  {
    id: 'pod-specs',
    only: 'controller-manager',
    heap: {
      cause: 'churn-leak',
      matches: /\/v1\.\(\*Pod\)\.Unmarshal$|\/v1\.\(\*PodSpec\)\.Unmarshal$/,
      says: 'holds decoded pods',
    },
  },
  {
    id: 'informers',
    culprit: 'informers',
    goroutine: {
      cause: 'goroutine-leak',
      matches:
        /client-go\/tools\/cache\.\(\*(?:processorListener|sharedProcessor|sharedIndexInformer|controller|Reflector)\)\./,
      // A goroutine that is stuck in a handler is the handler's fault.
      within: /k8s\.io\/(?:client-go|apimachinery)\/|golang\.org\/x\/net\//,
      says: 'belong to informers and their event handlers, which are started and never stopped',
    },
    heap: {
      cause: 'heap-leak',
      matches:
        /client-go\/tools\/cache\.(?:newProcessListener|NewSharedIndexInformer|\(\*sharedIndexInformer\)\.AddEventHandler)/,
      says: 'belongs to informers and their event handlers, which are added and never removed',
    },
  },
  {
    id: 'informer-cache',
    // The control plane has to cache the whole cluster.
    only: 'process',
    culprit: 'informer cache',
    heap: {
      cause: 'heap-leak',
      matches:
        /client-go\/tools\/(?:cache\.\(\*Reflector\)\.(?:list|watchList)|pager\.\(\*ListPager\)\.[lL]ist)(?:\.|$|With)/,
      says: 'holds the objects that informers have listed, so narrow their cache with selectors, namespaces or a transform',
      singleProfileThreshold: 512 * MiB,
      minShare: 0.75,
    },
  },
  {
    id: 'response-bodies',
    culprit: 'response bodies',
    goroutine: {
      cause: 'goroutine-leak',
      matches: /^net\/http\.\(\*persistConn\)\.(?:readLoop|writeLoop)$/,
      says: 'serve HTTP connections that stay open, two to each: response bodies are not closed, or each request makes a new Transport',
    },
  },
];

/** A large API server has tens of thousands of watches and connections, so one profile cannot call those a leak. */
export const SERVES_CLIENTS =
  /storage\/cacher\.\(\*cacheWatcher\)|endpoints\/handlers\.\(\*WatchServer\)|http2\.\(\*serverConn\)|http\.\(\*http2serverConn\)/;

export function signatureFinder(
  kind: ProfileKind,
  component: Component,
): (stack: Stack) => Signature | undefined {
  const signatures = SIGNATURES.filter((each) => each[kind] && (each.only ?? component) === component);
  const matchesByName = new Map<string, Signature[]>();
  const matchesOf = (name: string): Signature[] =>
    getOrMake(matchesByName, name, () => signatures.filter((each) => each[kind]?.matches.test(name)));
  const find = ({ functions }: Stack): Signature | undefined => {
    const matches = functions.flatMap(matchesOf);
    const innermost = (): string => functions.find((name) => !isHelper(name)) ?? '';
    return signatures.find(
      (each) => matches.includes(each) && each[kind]?.within?.test(innermost()) !== false,
    );
  };
  const found = new WeakMap<Stack, Signature | undefined>();
  return (stack) => getOrMake(found, stack, () => find(stack));
}
