import { jvmArea, jvmPools, otel, type Source } from './clients.js';

export { RUNTIMES, type Runtime } from './clients.js';

export type Unit = 'bytes' | 'count' | 'seconds';

interface Gauge {
  /** Where a metrics page gives it, best first. */
  from: (string | Source)[];
  /** It reads 0 when it has nothing to say, as a live heap does until the first collection. */
  zeroIsUnknown?: true;
  /** It is no amount, so of several workers' samples the lowest counts. */
  isLowest?: true;
}

interface SignalRow extends Partial<Gauge> {
  title: string;
  unit: Unit;
}

const OLD_GENERATION = /old|tenured|^ZHeap$|^Shenandoah$/i;
const OLD_SPACES = /^(?:old|large_object)(?:_space)?$/;
const HEAP = /^heap$/;
const DIRECT = /^direct$/;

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
      'process_memory_rss_bytes',
      ...otel('dotnet_process_memory_working_set', '_bytes'),
      ...otel('process_memory_usage', '_bytes'),
      ...otel('process_runtime_cpython_memory', '_bytes', { where: { type: /^rss$/ } }),
      'envoy_server_memory_physical_size',
      // `/metrics/cadvisor` has no process metrics, but may have the kubelet's own cgroup.
      { metric: 'container_memory_rss', where: { id: /\/kubelet\.service$/ } },
      { metric: 'container_memory_working_set_bytes', where: { id: /\/kubelet\.service$/ } },
    ],
    zeroIsUnknown: true,
  },
  heapBytes: {
    title: 'Heap',
    unit: 'bytes',
    // Go and Envoy say what is live. For the others this is the old generation, with its garbage until a collection.
    from: [
      'go_gc_heap_live_bytes',
      ...jvmPools('used', OLD_GENERATION),
      { metric: 'nodejs_heap_space_size_used_bytes', where: { space: OLD_SPACES } },
      ...otel('v8js_memory_heap_used', '_bytes', { where: { v8js_heap_space_name: OLD_SPACES } }),
      'dotnet_total_memory_bytes',
      ...otel('dotnet_gc_last_collection_heap_size', '_bytes'),
      ...otel('process_runtime_dotnet_gc_heap_size', '_bytes'),
      'envoy_server_memory_allocated',
    ],
    zeroIsUnknown: true,
  },
  heapAfterGcBytes: {
    title: 'Heap after a collection',
    unit: 'bytes',
    // It stands still until the old generation is next collected, which may take days.
    from: [
      'jvm_gc_live_data_size_bytes',
      { metric: 'jvm_memory_pool_collection_used_bytes', where: { pool: OLD_GENERATION } },
      { metric: 'jvm_memory_pool_collection_bytes_used', where: { pool: OLD_GENERATION } },
      ...otel('jvm_memory_used_after_last_gc', '_bytes', { where: { jvm_memory_pool_name: OLD_GENERATION } }),
    ],
    zeroIsUnknown: true,
  },
  goroutines: {
    title: 'Goroutines',
    unit: 'count',
    from: ['go_goroutines', 'go_goroutine_count', 'process_runtime_go_goroutines'],
  },
  threads: {
    title: 'Threads',
    unit: 'count',
    from: [
      'go_threads',
      'jvm_threads_live_threads',
      'jvm_threads_current',
      'jvm_thread_count',
      'process_num_threads',
      'process_thread_count',
    ],
  },
  openFds: {
    title: 'File descriptors',
    unit: 'count',
    from: [
      'process_open_fds',
      'process_files_open_files',
      'process_open_handles',
      'process_open_file_descriptor_count',
      'jvm_file_descriptor_count',
    ],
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
      ...otel('jvm_buffer_memory_used', '_bytes', { where: { jvm_buffer_pool_name: DIRECT } }),
      'nodejs_external_memory_bytes',
    ],
  },
  classBytes: { title: 'Metaspace', unit: 'bytes', from: jvmPools('used', /^Metaspace$/) },
  nativeBytes: { title: 'Native memory', unit: 'bytes' },
  committedHeapBytes: {
    title: 'Heap taken from the system',
    unit: 'bytes',
    from: [
      ...jvmArea('committed', HEAP),
      'nodejs_heap_size_total_bytes',
      ...otel('v8js_memory_heap_space_physical_size', '_bytes'),
      ...otel('dotnet_gc_last_collection_memory_committed_size', '_bytes'),
      ...otel('process_runtime_dotnet_gc_committed_memory_size', '_bytes'),
    ],
    zeroIsUnknown: true,
  },
  fullCollections: {
    title: 'Full collections',
    unit: 'count',
    // Only for the runtimes that have no figure for the heap after one.
    from: [
      { metric: 'nodejs_gc_duration_seconds_count', where: { kind: /^major$/ }, noneIsZero: true },
      ...['v8js_gc_duration_seconds_count', 'v8js_gc_duration_count'].map((metric) => ({
        metric,
        where: { v8js_gc_type: /^major$/ },
        noneIsZero: true,
      })),
      { metric: 'dotnet_collection_count_total', where: { generation: /^2$/ } },
      ...otel('dotnet_gc_collections', '_total', { where: { gc_heap_generation: /^gen2$/ } }),
      ...otel('process_runtime_dotnet_gc_collections_count', '_total', { where: { generation: /^gen2$/ } }),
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
    ],
  },
  pods: { title: 'Pods', unit: 'count' },
  storedObjects: {
    title: 'Stored objects',
    unit: 'count',
    from: ['apiserver_resource_objects', 'apiserver_storage_objects', 'etcd_object_counts'],
  },
  databaseBytes: {
    title: 'Database size',
    unit: 'bytes',
    from: ['etcd_mvcc_db_total_size_in_bytes', 'etcd_debugging_mvcc_db_total_size_in_bytes'],
  },
  headSeries: { title: 'Series in the head block', unit: 'count', from: ['prometheus_tsdb_head_series'] },
  runtimeBytes: { title: 'Runtime memory', unit: 'bytes' },
  outsideBytes: { title: 'Memory outside the pods', unit: 'bytes' },
  availableBytes: { title: 'Available on node', unit: 'bytes' },
  workingSetBytes: { title: 'Working set', unit: 'bytes' },
  containerBytes: { title: 'Container memory', unit: 'bytes' },
} satisfies Record<string, SignalRow>;

/** What a page says that needs no history of its own. */
export const CONSTANTS = {
  maxFds: { from: ['process_max_fds', 'process_files_max_files'] },
  startTime: { from: ['process_start_time_seconds'], isLowest: true },
  uptimeSeconds: { from: ['envoy_server_uptime', ...otel('process_uptime', '_seconds')], isLowest: true },
  cpuSeconds: { from: ['process_cpu_seconds_total'] },
  /** `GOGC`. */
  gcPercent: { from: ['go_gc_gogc_percent', ...otel('go_config_gogc', '_percent')], isLowest: true },
  runningPods: { from: ['kubelet_running_pods', 'kubelet_running_pod_count'] },
  /** `-Xmx` or `GOMEMLIMIT`. */
  heapLimitBytes: {
    from: [
      'go_gc_gomemlimit_bytes',
      ...otel('go_memory_limit', '_bytes'),
      // Each pool of generational ZGC gives the whole of `-Xmx`.
      ...jvmPools('max', /^ZGC Old/),
      ...jvmArea('max', HEAP),
    ],
    zeroIsUnknown: true,
  },
  /** Every generation, with its garbage. */
  usedHeapBytes: { from: [...jvmArea('used', HEAP), 'dotnet_total_memory_bytes'] },
  /** The JVM's metaspace and compiled code. */
  nonHeapBytes: { from: jvmArea('committed', /^non_?heap$/) },
  /** Before it had generations, ZGC mapped its heap three times, and each counts as resident. */
  tripleMappedBytes: { from: jvmPools('committed', /^ZHeap$/) },
  /** All that Go's runtime holds: heap, garbage, stacks and its own tables. */
  goMappedBytes: { from: otel('go_memory_used', '_bytes') },
  /** etcd keeps every revision between these two. */
  revision: { from: ['etcd_debugging_mvcc_current_revision'] },
  compactedRevision: { from: ['etcd_debugging_mvcc_compact_revision'] },
} satisfies Record<string, Gauge>;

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

export function gaugeOf(name: VitalNumber): Omit<Gauge, 'from'> & { sources: Source[] } {
  const { from, zeroIsUnknown, isLowest }: Gauge = { ...SIGNALS, ...CONSTANTS }[name];
  const sources = from.map((source) => (typeof source === 'string' ? { metric: source } : source));
  return { sources, zeroIsUnknown, isLowest };
}

/** The container runtime and the node are judged with their kubelet, but their memory is not its process's. */
export function isBesideKubelet(signal: Signal | undefined): signal is 'runtimeBytes' | 'outsideBytes' {
  return signal === 'runtimeBytes' || signal === 'outsideBytes';
}
