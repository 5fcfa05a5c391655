export type Unit = 'bytes' | 'count' | 'seconds';

/** One metric. A bare name stands for a gauge that has one sample. */
export interface Source {
  metric: string;
  /** The samples whose labels all match are added up. */
  where?: Partial<Record<string, RegExp>>;
  /** The metric has no such sample until it has something to count. */
  noneIsZero?: boolean;
}

interface Gauge {
  /** Where a metrics page gives it, best first. */
  from: (string | Source)[];
  /** It reads 0 when it has nothing to say, as a live heap does until the first collection. */
  zeroIsUnknown?: true;
}

interface SignalRow extends Partial<Gauge> {
  title: string;
  unit: Unit;
}

const OLD_GENERATION = /old|tenured|^ZHeap$|^Shenandoah$/i;
const HEAP = { area: /^heap$/ };
const DIRECT = /^direct$/;
const METASPACE = /^Metaspace$/;

/**
 * Everything that has a history, in the order of a target's page. A row with `from` is all that it takes for a
 * signal to be read from pages and from Prometheus, recorded, kept and charted.
 */
export const SIGNALS = {
  residentBytes: {
    title: 'Resident memory',
    unit: 'bytes',
    from: [
      'process_resident_memory_bytes',
      'process_working_set_bytes',
      // `/metrics/cadvisor` has no process metrics, but may have the kubelet's own cgroup.
      { metric: 'container_memory_rss', where: { id: /\/kubelet\.service$/ } },
      { metric: 'container_memory_working_set_bytes', where: { id: /\/kubelet\.service$/ } },
    ],
    zeroIsUnknown: true,
  },
  heapBytes: {
    title: 'Live heap',
    unit: 'bytes',
    // Where a runtime does not say what is live, the floor of its long-lived heap stands for it.
    from: [
      'go_gc_heap_live_bytes',
      'jvm_gc_live_data_size_bytes',
      { metric: 'jvm_memory_used_bytes', where: { ...HEAP, id: OLD_GENERATION } },
      { metric: 'jvm_memory_pool_collection_used_bytes', where: { pool: OLD_GENERATION } },
      { metric: 'jvm_memory_pool_collection_bytes_used', where: { pool: OLD_GENERATION } },
      { metric: 'jvm_memory_pool_used_bytes', where: { pool: OLD_GENERATION } },
      { metric: 'jvm_memory_pool_bytes_used', where: { pool: OLD_GENERATION } },
      { metric: 'nodejs_heap_space_size_used_bytes', where: { space: /^(?:old|large_object)$/ } },
      'dotnet_total_memory_bytes',
    ],
    zeroIsUnknown: true,
  },
  goroutines: { title: 'Goroutines', unit: 'count', from: ['go_goroutines'] },
  threads: {
    title: 'Threads',
    unit: 'count',
    from: ['go_threads', 'jvm_threads_live_threads', 'jvm_threads_current', 'process_num_threads'],
  },
  openFds: {
    title: 'File descriptors',
    unit: 'count',
    from: ['process_open_fds', 'process_files_open_files', 'process_open_handles'],
  },
  statsSeconds: { title: 'Stats latency', unit: 'seconds' },
  series: { title: 'Series on /metrics', unit: 'count' },
  cadvisorSeries: { title: 'Series on /metrics/cadvisor', unit: 'count' },
  probeSeries: { title: 'Series on /metrics/probes', unit: 'count' },
  streams: { title: 'Open streams', unit: 'count' },
  portForward: { title: 'Port-forward streams', unit: 'count' },
  exec: { title: 'Exec streams', unit: 'count' },
  attach: { title: 'Attach streams', unit: 'count' },
  containerLogs: { title: 'Log streams', unit: 'count' },
  watches: {
    title: 'Open watches',
    unit: 'count',
    from: [
      { metric: 'apiserver_longrunning_requests', where: { verb: /^WATCH$/ } },
      { metric: 'apiserver_longrunning_gauge', where: { verb: /^WATCH$/ } },
      'etcd_debugging_mvcc_watcher_total',
    ],
  },
  bufferBytes: {
    title: 'Buffers outside the heap',
    unit: 'bytes',
    from: [
      { metric: 'jvm_buffer_memory_used_bytes', where: { id: DIRECT } },
      { metric: 'jvm_buffer_pool_used_bytes', where: { pool: DIRECT } },
      'nodejs_external_memory_bytes',
    ],
  },
  classBytes: {
    title: 'Metaspace',
    unit: 'bytes',
    from: [
      { metric: 'jvm_memory_used_bytes', where: { id: METASPACE } },
      { metric: 'jvm_memory_pool_used_bytes', where: { pool: METASPACE } },
      { metric: 'jvm_memory_pool_bytes_used', where: { pool: METASPACE } },
    ],
  },
  committedHeapBytes: {
    title: 'Heap taken from the system',
    unit: 'bytes',
    from: [
      { metric: 'jvm_memory_committed_bytes', where: HEAP },
      { metric: 'jvm_memory_bytes_committed', where: HEAP },
      'nodejs_heap_size_total_bytes',
    ],
  },
  fullCollections: {
    title: 'Full collections',
    unit: 'count',
    // Only for the runtimes whose heap figure holds garbage until one has run.
    from: [
      { metric: 'nodejs_gc_duration_seconds_count', where: { kind: /^major$/ }, noneIsZero: true },
      { metric: 'dotnet_collection_count_total', where: { generation: /^2$/ } },
    ],
  },
  requests: {
    title: 'Requests served',
    unit: 'count',
    from: [
      'http_server_request_duration_seconds_count',
      'http_server_requests_seconds_count',
      'http_requests_total',
      'http_request_duration_seconds_count',
      'http_requests_received_total',
      'grpc_server_handled_total',
    ].map((metric) => ({ metric, where: {} })),
  },
  pods: { title: 'Pods', unit: 'count' },
  storedObjects: {
    title: 'Stored objects',
    unit: 'count',
    from: ['apiserver_resource_objects', 'apiserver_storage_objects', 'etcd_object_counts'].map((metric) => ({
      metric,
      where: {},
    })),
  },
  databaseBytes: {
    title: 'Database size',
    unit: 'bytes',
    from: ['etcd_mvcc_db_total_size_in_bytes', 'etcd_debugging_mvcc_db_total_size_in_bytes'],
  },
  runtimeBytes: { title: 'Runtime memory', unit: 'bytes' },
  availableBytes: { title: 'Available on node', unit: 'bytes' },
  containerBytes: { title: 'Container memory', unit: 'bytes' },
} satisfies Record<string, SignalRow>;

/** What a page says that needs no history of its own. */
export const CONSTANTS = {
  maxFds: { from: ['process_max_fds', 'process_files_max_files'] },
  startTime: { from: ['process_start_time_seconds'] },
  cpuSeconds: { from: ['process_cpu_seconds_total'] },
  /** `GOGC`. */
  gcPercent: { from: ['go_gc_gogc_percent'] },
  runningPods: { from: ['kubelet_running_pods', 'kubelet_running_pod_count'] },
  /** `-Xmx` or `GOMEMLIMIT`. */
  heapLimitBytes: {
    from: [
      'go_gc_gomemlimit_bytes',
      { metric: 'jvm_memory_max_bytes', where: HEAP },
      { metric: 'jvm_memory_bytes_max', where: HEAP },
    ],
    zeroIsUnknown: true,
  },
} satisfies Record<string, Gauge>;

/** A page shows its runtime by the prefix of any metric that is read from it. */
export const RUNTIMES = {
  go: { title: 'Go', prefix: 'go_' },
  jvm: { title: 'JVM', prefix: 'jvm_' },
  node: { title: 'Node.js', prefix: 'nodejs_' },
  python: { title: 'Python', prefix: 'python_' },
  dotnet: { title: '.NET', prefix: 'dotnet_' },
} as const;

export type Runtime = keyof typeof RUNTIMES;
export type Signal = keyof typeof SIGNALS;
/** The signals that are read straight from a page. */
export type PageSignal = {
  [Name in Signal]: (typeof SIGNALS)[Name] extends { from: unknown } ? Name : never;
}[Signal];
/** Every number that is read from a page. */
export type VitalNumber = PageSignal | keyof typeof CONSTANTS;

export const PAGE_SIGNALS = Object.keys(SIGNALS).filter(
  (name): name is PageSignal => 'from' in SIGNALS[name as Signal],
);

export const VITAL_NUMBERS = [...PAGE_SIGNALS, ...Object.keys(CONSTANTS)] as VitalNumber[];

export function gaugeOf(name: VitalNumber): { sources: Source[]; zeroIsUnknown: boolean } {
  const { from, zeroIsUnknown }: Gauge = { ...SIGNALS, ...CONSTANTS }[name];
  return {
    sources: from.map((source) => (typeof source === 'string' ? { metric: source } : source)),
    zeroIsUnknown: zeroIsUnknown === true,
  };
}
