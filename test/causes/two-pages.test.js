import t from '#tap';
import { observeDumps } from '#src/check/dumps.js';
import { Run } from '#src/check/run.js';
import { defaultSettings } from '#src/config/load.js';
import { pageOf } from '../support/named-target.js';
import { causesOf, GiB, MiB, START } from '../support/story.js';

const BEFORE = {
  process_start_time_seconds: START,
  process_cpu_seconds_total: 10,
  kubelet_running_pods: 10,
  go_goroutines: 300,
  process_open_fds: 40,
  go_gc_heap_live_bytes: 30 * MiB,
  process_resident_memory_bytes: 100 * MiB,
};

function compare(changes, { before = BEFORE, reversed = false, settings = defaultSettings() } = {}) {
  const after = { ...before, process_cpu_seconds_total: 900, ...changes };
  const dumps = Object.entries({ before, after }).map(([name, samples]) => ({
    name,
    page: pageOf(samples),
  }));
  const run = new Run(settings);
  observeDumps(run, reversed ? dumps.reverse() : dumps, START);
  return causesOf(run.conclude().report.findings);
}

t.test('growth between two pages is a finding only far beyond load, and once', async (t) => {
  const heap = { go_gc_heap_live_bytes: 400 * MiB, process_resident_memory_bytes: 900 * MiB };
  t.strictSame(compare(heap), ['heap-leak']);
  t.strictSame(compare(heap, { reversed: true }), ['heap-leak']);
  t.strictSame(compare({ ...heap, go_goroutines: 9000 }), ['goroutine-leak']);
  t.strictSame(compare({ ...heap, go_goroutines: 9000, process_open_fds: 3000 }), ['connection-leak']);
  t.strictSame(compare({ process_resident_memory_bytes: GiB }), ['unexplained-growth']);
  t.strictSame(compare({ ...heap, go_goroutines: 3000, kubelet_running_pods: 110 }), []);
  t.strictSame(
    compare({ ...heap, process_start_time_seconds: START + 60 }),
    [],
    'two processes are not compared',
  );
});

t.test('a cause that is switched off stays off', async (t) => {
  const settings = { ...defaultSettings(), causes: { 'goroutine-leak': { enabled: false } } };
  t.strictSame(compare({ go_goroutines: 9000 }, { settings }), []);
});

t.test('an old generation that has grown between two pages counts only if it was collected', async (t) => {
  const started = { process_start_time_seconds: START, process_cpu_seconds_total: 10 };
  const jvm = (old, live) => ({
    'jvm_memory_used_bytes{id="G1 Old Gen"}': old * MiB,
    jvm_gc_live_data_size_bytes: live * MiB,
  });
  const node = (old, collections) => ({
    'nodejs_heap_space_size_used_bytes{space="old"}': old * MiB,
    'nodejs_gc_duration_seconds_count{kind="major"}': collections,
    nodejs_heap_size_total_bytes: (old + 20) * MiB,
    process_resident_memory_bytes: (old + 70) * MiB,
  });
  const between = (before, after) => compare(after, { before: { ...started, ...before } });
  t.strictSame(between(jvm(60, 50), jvm(900, 50)), []);
  t.strictSame(between(jvm(60, 50), jvm(900, 800)), ['heap-leak']);
  t.strictSame(between(node(60, 3), node(900, 3)), []);
  t.strictSame(between(node(60, 3), node(900, 9)), ['heap-leak']);
});
