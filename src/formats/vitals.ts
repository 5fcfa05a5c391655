import type { Vitals } from '../model/census.js';
import { instantOf, numberOf } from './json.js';

/** Gives the value of a label of the sample being read. */
export type LabelReader = (name: string) => string | undefined;

const PLAIN = new Set([
  'process_resident_memory_bytes',
  'process_open_fds',
  'process_max_fds',
  'process_start_time_seconds',
  'go_gc_heap_live_bytes',
  'go_memstats_next_gc_bytes',
  'go_memstats_heap_inuse_bytes',
  'go_memstats_heap_alloc_bytes',
  'go_goroutines',
  'go_threads',
  'kubelet_running_pods',
  'kubelet_running_pod_count',
]);
const INFLIGHT = 'kubelet_http_inflight_requests';
const CGROUP_MEMORY = ['container_memory_rss', 'container_memory_working_set_bytes'];
const LABELLED = new Set([
  ...CGROUP_MEMORY,
  INFLIGHT,
  'kubernetes_build_info',
  'leader_election_master_status',
  'workqueue_depth',
]);

// What is kept must stay small whatever a page invents.
const MAX_KEYS = 256;
const MAX_KEY_LENGTH = 128;

function addTo(sums: Map<string, number>, key: string | undefined, value: number): void {
  if (key === undefined || key.length > MAX_KEY_LENGTH) return;
  if (sums.size < MAX_KEYS || sums.has(key)) sums.set(key, (sums.get(key) ?? 0) + value);
}

export function isVital(sampleName: string): boolean {
  // Before 1.14 each work queue had metrics of its own, such as `deployment_depth`.
  return PLAIN.has(sampleName) || LABELLED.has(sampleName) || sampleName.endsWith('_depth');
}

/** Collects the few values that the causes read, under every name that they have had. */
export class VitalsReader {
  private readonly plain = new Map<string, number>();
  private readonly inflight = new Map<string, number>();
  private readonly queues = new Map<string, number>();
  private readonly oldQueues = new Map<string, number>();
  private version: string | undefined;
  private leader: boolean | undefined;

  read(name: string, value: number, label: LabelReader): void {
    if (numberOf(value) === undefined) return;
    if (PLAIN.has(name)) this.plain.set(name, value);
    else if (CGROUP_MEMORY.includes(name)) this.readCgroup(name, value, label('id'));
    else if (name === INFLIGHT) addTo(this.inflight, label('path'), value);
    else if (name === 'workqueue_depth') addTo(this.queues, label('name'), value);
    else if (name === 'leader_election_master_status') this.leader = this.leader === true || value === 1;
    else if (name === 'kubernetes_build_info') this.version = label('git_version') ?? label('gitVersion');
    else addTo(this.oldQueues, name.slice(0, -'_depth'.length), value);
  }

  vitals(): Vitals {
    const { plain, inflight } = this;
    const queues = this.queues.size > 0 ? this.queues : this.oldQueues;
    const found: Vitals = {
      residentBytes: ['process_resident_memory_bytes', ...CGROUP_MEMORY]
        .map((name) => plain.get(name))
        .find(Boolean),
      heapBytes: this.heapBytes(),
      goroutines: plain.get('go_goroutines'),
      threads: plain.get('go_threads'),
      openFds: plain.get('process_open_fds'),
      maxFds: plain.get('process_max_fds'),
      startTime: instantOf(plain.get('process_start_time_seconds')),
      version: this.version && this.version.length <= MAX_KEY_LENGTH ? this.version : undefined,
      runningPods: plain.get('kubelet_running_pods') ?? plain.get('kubelet_running_pod_count'),
      inflight: inflight.size > 0 ? [...inflight] : undefined,
      leader: this.leader,
      queueDepths: queues.size > 0 ? [...queues] : undefined,
    };
    return Object.fromEntries(Object.entries(found).filter(([, value]) => value !== undefined));
  }

  /** `/metrics/cadvisor` has no process metrics, but may have the kubelet's own cgroup. */
  private readCgroup(name: string, value: number, id: string | undefined): void {
    if (id?.endsWith('/kubelet.service')) this.plain.set(name, value);
  }

  private heapBytes(): number | undefined {
    const bytes = (name: string): number => this.plain.get(name) ?? 0;
    // The live heap reads 0 until the first collection.
    const candidates = [
      bytes('go_gc_heap_live_bytes'),
      bytes('go_memstats_next_gc_bytes') / 2,
      bytes('go_memstats_heap_inuse_bytes'),
      bytes('go_memstats_heap_alloc_bytes'),
    ];
    return candidates.find((candidate) => candidate > 0);
  }
}
