import { MAX_WATCHED, type Vitals } from '../model/census.js';
import { runtimeOf, RUNTIMES, type Runtime, type Source } from '../model/clients.js';
import { gaugeOf, VITAL_NUMBERS } from '../model/signals.js';
import { GO_HEAP_METRICS, goLiveHeap, goMapped, NO_LIMIT } from './go-heap.js';
import { instantOf, numberOf } from './json.js';

/** Gives the value of a label of the sample being read. */
export type LabelReader = (name: string) => string | undefined;

const GAUGES = VITAL_NUMBERS.map((name) => ({ name, ...gaugeOf(name) }));
const GO_HEAP = new Map(GO_HEAP_METRICS.map((metric): [string, Source] => [metric, { metric }]));
const SOURCES = [...GAUGES.flatMap(({ sources }) => sources), ...GO_HEAP.values()];
const LOWEST = new Set(GAUGES.flatMap(({ sources, isLowest }) => (isLowest ? sources : [])));
const OF_ENVOY = SOURCES.filter(({ metric }) => runtimeOf(metric) === 'envoy');
const SOURCES_BY_METRIC = new Map(
  SOURCES.map(({ metric }) => [metric, SOURCES.filter((source) => source.metric === metric)]),
);

const INFLIGHT = 'kubelet_http_inflight_requests';
const GC_PERCENT = GAUGES.find(({ name }) => name === 'gcPercent')?.sources ?? [];
const LONG_RUNNING = 'apiserver_longrunning_requests';
const QUEUE_DEPTH = 'workqueue_depth';
const LEADER = 'leader_election_master_status';
const BUILD = 'kubernetes_build_info';
const ETCD_BUILD = 'etcd_server_version';

/** Every metric that is read. Python's says only which runtime this is. */
export const VITAL_METRICS = [
  ...SOURCES_BY_METRIC.keys(),
  INFLIGHT,
  QUEUE_DEPTH,
  LEADER,
  BUILD,
  ETCD_BUILD,
  'python_info',
];
/** Every label that is read. Samples that differ only in others are added up. */
export const VITAL_LABELS = [
  ...new Set(SOURCES.flatMap(({ where = {} }) => Object.keys(where))),
  'path',
  'name',
  'git_version',
  'gitVersion',
  'server_version',
];
const METRICS = new Map(VITAL_METRICS.map((metric) => [metric, runtimeOf(metric)]));

// What is kept must stay small whatever a page invents.
const MAX_KEYS = 256;
const MAX_KEY_LENGTH = 128;

function addTo(sums: Map<string, number>, key: string | undefined, value: number): void {
  if (key === undefined || key.length > MAX_KEY_LENGTH) return;
  if (sums.size < MAX_KEYS || sums.has(key)) sums.set(key, (sums.get(key) ?? 0) + value);
}

/** OpenTelemetry's names keep their dots on a page in UTF-8, and are read as if they had not. */
const withoutDots = (name: string): string => name.replaceAll('.', '_');

export function isVital(sampleName: string): boolean {
  // Before 1.14 each work queue had metrics of its own, such as `deployment_depth`.
  return METRICS.has(withoutDots(sampleName)) || sampleName.endsWith('_depth');
}

/** Collects the few values that the causes read, under every name that they have had. */
export class VitalsReader {
  private readonly sums = new Map<Source, number>();
  private readonly inflight = new Map<string, number>();
  private readonly queues = new Map<string, number>();
  private readonly oldQueues = new Map<string, number>();
  private readonly watched = new Map<string, number>();
  private readonly leases = new Map<string, number>();
  private readonly versions = new Map<string, string | undefined>();
  private readonly runtimes = new Set<Runtime | undefined>();

  read(sampleName: string, value: number, label: LabelReader): void {
    // No count or size is negative: the API server and the JVM write -1 for "not known".
    if (!(value >= 0)) return;
    const name = withoutDots(sampleName);
    const sources = SOURCES_BY_METRIC.get(name);
    this.runtimes.add(METRICS.get(name));
    // The API server watches each of its resources once itself.
    if (name === LONG_RUNNING && value > 1 && Number.isFinite(value) && label('verb') === 'WATCH')
      addTo(this.watched, label('resource'), value);
    if (sources) this.add(sources, value, label);
    else if (numberOf(value) === undefined) return;
    else if (name === INFLIGHT) addTo(this.inflight, label('path'), value);
    else if (name === QUEUE_DEPTH) addTo(this.queues, label('name'), value);
    else if (name === LEADER) addTo(this.leases, label('name') ?? '', value);
    else if (name === BUILD) this.versions.set(name, label('git_version') ?? label('gitVersion'));
    else if (name === ETCD_BUILD) this.versions.set(name, label('server_version'));
    else if (name.endsWith('_depth')) addTo(this.oldQueues, name.slice(0, -'_depth'.length), value);
  }

  vitals(): Vitals {
    const { inflight, leases, sums, watched } = this;
    const queues = this.queues.size > 0 ? this.queues : this.oldQueues;
    const version = this.versions.get(BUILD) ?? this.versions.get(ETCD_BUILD);
    const runtime = this.runtime();
    const found: Vitals = {};
    for (const { name, sources, zeroIsUnknown } of GAUGES) {
      for (const source of sources) {
        const value = numberOf(sums.get(source));
        if (value !== undefined && !(zeroIsUnknown && value === 0)) found[name] ??= value;
      }
    }
    // `GOGC=off` reads as a number too large to be taken for one.
    if (GC_PERCENT.some((source) => (sums.get(source) ?? 0) >= NO_LIMIT)) found.gcPercent = NO_LIMIT;
    if ((found.heapLimitBytes ?? 0) >= NO_LIMIT) found.heapLimitBytes = undefined;
    if (runtime === 'go') {
      const gauges = (metric: string): number | undefined => sums.get(GO_HEAP.get(metric) ?? { metric });
      found.heapBytes ??= numberOf(goLiveHeap(gauges, found));
      found.goMappedBytes ??= numberOf(goMapped(gauges));
    }
    // Not a spread: with more fields after it, V8 makes a new hidden class for each page.
    const all = Object.assign(found, {
      startTime: instantOf(found.startTime),
      runtime,
      version: version && version.length <= MAX_KEY_LENGTH ? version : undefined,
      inflight: inflight.size > 0 ? [...inflight] : undefined,
      leader: leases.size > 0 ? [...leases.values()].some((held) => held > 0) : undefined,
      leases: leases.size > 0 ? [...leases.keys()] : undefined,
      mostWatched:
        watched.size > 0 ? [...watched].sort(([, a], [, b]) => b - a).slice(0, MAX_WATCHED) : undefined,
      queueDepths: queues.size > 0 ? [...queues] : undefined,
    } satisfies Vitals);
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  }

  /** Istio merges its proxy's page into the application's. Then it is the application that is judged. */
  private runtime(): Runtime | undefined {
    const isShared = [...this.sums.keys()].some(({ metric }) => metric.startsWith('process_'));
    if (isShared || [...this.runtimes].some((runtime) => runtime && runtime !== 'envoy')) {
      this.runtimes.delete('envoy');
      for (const source of OF_ENVOY) this.sums.delete(source);
    }
    return (Object.keys(RUNTIMES) as Runtime[]).find((runtime) => this.runtimes.has(runtime));
  }

  private add(sources: Source[], value: number, label: LabelReader): void {
    const matches = ([name, wanted]: [string, RegExp | undefined]): boolean =>
      wanted?.test(label(name) ?? label(name.replaceAll('_', '.')) ?? '') === true;
    for (const source of sources) {
      if (source.noneIsZero && !this.sums.has(source)) this.sums.set(source, 0);
      if (source.where && !Object.entries(source.where).every(matches)) continue;
      const before = this.sums.get(source);
      this.sums.set(source, LOWEST.has(source) ? Math.min(before ?? value, value) : (before ?? 0) + value);
    }
  }
}
