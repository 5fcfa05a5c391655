import t from '#tap';
import { recordingLine } from '#src/formats/recording/write.js';
import { recognise } from '#src/model/kinds.js';
import { pageOf } from '../support/named-target.js';
import { readAny } from '../support/read-any.js';

// Made up, with the names, labels and number formats of each client's real pages.
const PAGES = [
  [
    {
      'jvm_gc_live_data_size_bytes{application="a",}': '0.0',
      'jvm_memory_used_bytes{area="heap",id="G1 Old Gen",}': '1.5E7',
      'jvm_memory_used_bytes{area="heap",id="G1 Eden Space",}': '9.0E7',
      'jvm_memory_used_bytes{area="nonheap",id="Metaspace",}': '6.0E7',
      'jvm_memory_max_bytes{area="heap",id="G1 Old Gen",}': '2.0E9',
      'jvm_memory_max_bytes{area="heap",id="G1 Eden Space",}': '-1.0',
      'jvm_buffer_memory_used_bytes{id="direct",}': '8192.0',
      'jvm_buffer_memory_used_bytes{id="mapped",}': '5.0',
      jvm_threads_live_threads: '31.0',
      process_files_open_files: '38.0',
    },
    {
      runtime: 'jvm',
      heapBytes: 1.5e7,
      usedHeapBytes: 1.05e8,
      classBytes: 6e7,
      heapLimitBytes: 2e9,
      bufferBytes: 8192,
      threads: 31,
      openFds: 38,
    },
  ],
  [
    {
      'jvm_memory_pool_collection_used_bytes{pool="PS Old Gen"}': 2e7,
      'jvm_memory_pool_collection_used_bytes{pool="PS Survivor Space"}': 1e6,
      'jvm_memory_pool_used_bytes{pool="PS Old Gen"}': 9e7,
      jvm_threads_current: 20,
    },
    { runtime: 'jvm', heapBytes: 9e7, heapAfterGcBytes: 2e7, threads: 20 },
  ],
  [
    {
      'jvm_memory_max_bytes{area="heap",id="ZGC Old Generation"}': 2e9,
      'jvm_memory_max_bytes{area="heap",id="ZGC Young Generation"}': 2e9,
    },
    { runtime: 'jvm', heapLimitBytes: 2e9 },
  ],
  [
    {
      'jvm_memory_used_after_last_gc_bytes{jvm_memory_pool_name="G1 Old Gen",jvm_memory_type="heap"}': 3e7,
      'jvm_memory_committed_bytes{jvm_memory_pool_name="G1 Old Gen",jvm_memory_type="heap"}': 8e7,
      'jvm_memory_committed_bytes{jvm_memory_pool_name="Metaspace",jvm_memory_type="non_heap"}': 4e7,
      'jvm_thread_count{jvm_thread_daemon="true"}': 12,
      'jvm_thread_count{jvm_thread_daemon="false"}': 3,
    },
    { runtime: 'jvm', heapAfterGcBytes: 3e7, committedHeapBytes: 8e7, nonHeapBytes: 4e7, threads: 15 },
  ],
  [
    {
      '{"jvm.memory.used_after_last_gc","jvm.memory.pool.name"="Tenured Gen"}': 3e7,
      '{"jvm.memory.used_after_last_gc","jvm.memory.pool.name"="Survivor Space"}': 1e6,
      '{"jvm.thread.count"}': 15,
    },
    { runtime: 'jvm', heapAfterGcBytes: 3e7, threads: 15 },
  ],
  [
    {
      go_memory_gc_goal_bytes: 9e6,
      go_config_gogc_percent: 200,
      go_goroutine_count: 40,
      'go_memory_used_bytes{go_memory_type="stack"}': 1e6,
      'go_memory_used_bytes{go_memory_type="other"}': 12e6,
    },
    { runtime: 'go', heapBytes: 3e6, gcPercent: 200, goroutines: 40, goMappedBytes: 13e6 },
  ],
  [
    {
      dotnet_process_memory_working_set_bytes: 9e7,
      'dotnet_gc_last_collection_heap_size_bytes{gc_heap_generation="gen2"}': 2e7,
      'dotnet_gc_last_collection_heap_size_bytes{gc_heap_generation="loh"}': 1e7,
      'dotnet_gc_collections_total{gc_heap_generation="gen0"}': 70,
      'dotnet_gc_collections_total{gc_heap_generation="gen2"}': 4,
    },
    { runtime: 'dotnet', residentBytes: 9e7, heapBytes: 3e7, fullCollections: 4 },
  ],
  [
    {
      'envoy_server_memory_allocated{}': 3e7,
      'envoy_server_memory_physical_size{}': 5e7,
      envoy_server_uptime: 60,
    },
    { runtime: 'envoy', heapBytes: 3e7, residentBytes: 5e7, uptimeSeconds: 60 },
  ],
  // Istio's merged page.
  [
    {
      envoy_server_memory_allocated: 3e7,
      envoy_server_uptime: 60,
      python_info: 1,
      process_resident_memory_bytes: 8e7,
    },
    { runtime: 'python', residentBytes: 8e7 },
  ],
  [
    {
      'process_resident_memory_bytes{worker="1"}': 7e7,
      'process_resident_memory_bytes{worker="2"}': 2e7,
      'process_start_time_seconds{worker="1"}': 1.7e9,
      'process_start_time_seconds{worker="2"}': 1.8e9,
    },
    { residentBytes: 9e7, startTime: 1.7e9 },
  ],
  [
    {
      'nodejs_heap_space_size_used_bytes{space="old"}': 30,
      'nodejs_heap_space_size_used_bytes{space="large_object"}': 5,
      'nodejs_heap_space_size_used_bytes{space="new"}': 900,
      'nodejs_gc_duration_seconds_count{kind="minor"}': 40,
    },
    { runtime: 'node', heapBytes: 35, fullCollections: 0 },
  ],
  [
    { 'python_info{major="3"}': 1, process_open_fds: 6 },
    { runtime: 'python', openFds: 6 },
  ],
  [
    {
      dotnet_total_memory_bytes: 3e6,
      process_working_set_bytes: 5e7,
      process_open_handles: 566,
      process_num_threads: 35,
    },
    { runtime: 'dotnet', heapBytes: 3e6, usedHeapBytes: 3e6, residentBytes: 5e7, openFds: 566, threads: 35 },
  ],
  [
    {
      'apiserver_longrunning_requests{resource="pods",verb="WATCH"}': 7,
      'apiserver_longrunning_requests{resource="pods",verb="CONNECT"}': 90,
      'apiserver_longrunning_requests{resource="nodes",verb="WATCH"}': 1,
      'apiserver_storage_objects{resource="pods"}': 12,
      'apiserver_storage_objects{resource="nodes"}': -1,
    },
    { watches: 8, storedObjects: 12, mostWatched: [['pods', 7]] },
  ],
];

t.test("each runtime's page is read, and survives a recording", async (t) => {
  for (const [samples, vitals] of PAGES) {
    const page = pageOf(samples);
    t.strictSame(page.vitals, vitals);
    const id = { node: '', component: recognise(page), target: 'shop' };
    const line = recordingLine({
      kind: 'poll',
      time: 1e9,
      ...id,
      path: '/metrics',
      seconds: 0,
      status: 200,
      page,
    });
    const [read] = (await readAny(`{"kubeleak":"recording","version":1}\n${line}`)).result;
    t.strictSame([read.node, read.component, read.target, read.page.vitals], [...Object.values(id), vitals]);
  }
});

t.test("Go's live heap follows GOGC and GOMEMLIMIT", async (t) => {
  const heapWith = (gogc, limit) =>
    pageOf({
      go_memstats_next_gc_bytes: 600,
      go_memstats_heap_inuse_bytes: 550,
      go_gc_gogc_percent: gogc,
      go_gc_gomemlimit_bytes: limit,
    }).vitals.heapBytes;
  const [off, unset] = [2 ** 64, 2 ** 63];
  t.strictSame(
    [heapWith(100, unset), heapWith(500, unset), heapWith(100, 9000), heapWith(100, 650), heapWith(off, 650)],
    [300, 100, 300, 550, undefined],
  );
});

t.test('an operator is no controller-manager', async (t) => {
  const operator = {
    'leader_election_master_status{name="x.example.com"}': 1,
    'workqueue_depth{name="deployment"}': 0,
    'controller_runtime_reconcile_total{controller="deployment"}': 4,
  };
  t.equal(recognise(pageOf(operator)), 'process');
});
