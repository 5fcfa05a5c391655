export interface MetricDefinition {
  name: string;
  type: 'gauge' | 'counter' | 'histogram';
  labels: readonly string[];
  help: string;
}

/** A named target has `target`, and `node` only where that is known. */
const TARGET = ['node', 'component', 'target'];
const PATH = [...TARGET, 'path'];
const CONTAINER = ['namespace', 'workload', 'pod', 'container'];
/** A process has `component`; a container has the last four. The rest are left out. */
const FINDING = ['cause', ...TARGET, ...CONTAINER];

function gauge(name: string, labels: readonly string[], help: string): MetricDefinition {
  return { name: `kubeleak_${name}`, type: 'gauge', labels, help };
}

export const OTHER_FAMILY = '(other)';

/** Every metric that kubeleak exports about its targets. The server, rules and docs all read this list. */
export const METRICS = {
  targetUp: gauge(
    'target_up',
    PATH,
    '1 if the last poll succeeded. kubeleak polls on its own timer, never on a scrape.',
  ),
  series: gauge('series', PATH, 'Sample lines on the page.'),
  familySeries: gauge(
    'family_series',
    [...PATH, 'family'],
    `Sample lines of one family: the largest and any growing. The rest add up under ${OTHER_FAMILY}.`,
  ),
  requestDuration: {
    ...gauge('request_duration_seconds', PATH, 'Duration of polls, timed from outside, timeouts included.'),
    type: 'histogram',
  },
  requestPending: gauge('request_pending_seconds', PATH, 'Age of the outstanding request, or 0.'),
  lastSuccess: gauge('last_success_timestamp_seconds', PATH, 'When a poll last succeeded.'),

  targetInfo: gauge('target_info', [...TARGET, 'version'], 'The version of the target, as a label.'),
  residentMemory: gauge('target_resident_memory_bytes', TARGET, 'Resident memory of the target process.'),
  heap: gauge(
    'target_heap_bytes',
    TARGET,
    "Live heap of the target; where its runtime does not say, an estimate from the collector's goal or the old generation.",
  ),
  goroutines: gauge('target_goroutines', TARGET, 'Goroutines in the target.'),
  threads: gauge('target_threads', TARGET, 'Operating system threads of the target.'),
  openFds: gauge('target_open_fds', TARGET, 'Open file descriptors of the target.'),
  watches: gauge('target_watches', TARGET, 'Open watches on an API server or etcd.'),
  storedObjects: gauge('target_stored_objects', TARGET, 'Objects that an API server stores.'),
  database: gauge('target_database_bytes', TARGET, "Size of etcd's database."),
  inflight: gauge(
    'target_inflight_requests',
    [...TARGET, 'kind'],
    'Requests in flight in the kubelet: portForward, exec, attach, containerLogs, stats, metrics or other.',
  ),
  startTime: gauge('target_start_timestamp_seconds', TARGET, 'When the target process started.'),
  leader: gauge(
    'target_leader',
    TARGET,
    '1 for the leading controller-manager, 0 for a standby; absent if it does not say.',
  ),
  pods: gauge('node_pods', ['node'], 'Pods running on the node.'),
  availableMemory: gauge('node_available_memory_bytes', ['node'], 'Memory available on the node.'),
  runtimeMemory: gauge('node_runtime_memory_bytes', ['node'], 'Anonymous memory of the container runtime.'),
  outsideMemory: gauge(
    'node_outside_pods_memory_bytes',
    ['node'],
    "The node's working set outside its pods, kubelet and container runtime.",
  ),
  nodeExcused: gauge(
    'node_excused',
    ['node', 'reason'],
    '1 while a node is not expected to answer: new, deleting, not-ready or virtual.',
  ),
  sourceUp: gauge(
    'source_up',
    ['source'],
    '1 if a cluster-wide source works: nodes, pods, namespaces or controller-managers.',
  ),
  shards: gauge('shards', ['shard'], 'How many shards there are; the label says which one this is.'),

  containerMemory: gauge(
    'container_memory_bytes',
    CONTAINER,
    'Anonymous memory, with what is swapped out; the working set where the kubelet gives no other. Only for workloads with a finding.',
  ),
  containerWorkingSet: gauge(
    'container_working_set_bytes',
    CONTAINER,
    'The working set, once it has stood well above the anonymous memory.',
  ),
  containerLimit: gauge('container_limit_bytes', CONTAINER, 'The memory limit, if there is one.'),
  containerInfo: gauge('container_info', [...CONTAINER, 'image'], 'The image, as a label.'),
  containerLastKill: gauge(
    'container_last_kill_timestamp_seconds',
    CONTAINER,
    'When the container last ran out of memory, in this pod.',
  ),

  finding: gauge(
    'finding',
    FINDING,
    '1 while a cause is detected. Each kubeleak_finding series of a container also has its `ownerLabels`.',
  ),
  findingInfo: gauge(
    'finding_info',
    [...FINDING, 'culprit'],
    'What is at fault, as a label: a family, a kind of stream, an owner or the hung paths.',
  ),
  findingFunction: gauge(
    'finding_function_info',
    [...FINDING, 'function'],
    "The function that the finding's profiles name first, as a label. Only with `--profiles`.",
  ),
  findingSince: gauge('finding_since_timestamp_seconds', FINDING, 'When the cause was first detected.'),
  findingExhaustion: gauge(
    'finding_exhaustion_timestamp_seconds',
    FINDING,
    'When memory is expected to run out, if it grows.',
  ),
  findingLastKill: gauge(
    'finding_last_kill_timestamp_seconds',
    FINDING,
    'When a leak in a container last ended in an OOM kill.',
  ),
  findingMemoryGrowth: gauge(
    'finding_growth_bytes_per_second',
    FINDING,
    'How fast the memory of the subject grows.',
  ),
  findingItemGrowth: gauge(
    'finding_growth_items_per_second',
    FINDING,
    'How fast what the cause counts grows: streams, series, descriptors, goroutines or deleted pods.',
  ),
  findingSuggestedLimit: gauge(
    'finding_suggested_limit_bytes',
    FINDING,
    'A memory limit with room for the spike.',
  ),
  findingUrgent: gauge(
    'finding_urgent',
    FINDING,
    '1 if the finding alerts however slowly it grows, as a huge metrics page or a leak of threads does.',
  ),
  findingsOmitted: gauge(
    'findings_omitted',
    ['cause'],
    'Container findings left out of kubeleak_finding by its cap.',
  ),
  findingsIgnored: gauge('findings_ignored', ['cause'], 'Findings that an `ignore` entry hides.'),
  unknown: gauge('unknown', ['cause', ...TARGET, 'reason'], '1 while a cause cannot be judged.'),
} satisfies Record<string, MetricDefinition>;

/** What kubeleak exports about itself, besides the standard `process_*` and `nodejs_*` metrics. */
export const SELF_METRICS = {
  buildInfo: gauge('build_info', ['version'], 'The version of kubeleak, as a label.'),
  renderDuration: gauge('render_duration_seconds', [], 'How long this page took to render, pauses included.'),
} satisfies Record<string, MetricDefinition>;
