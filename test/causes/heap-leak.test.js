import t from '#tap';
import { testLeakStory } from '../support/leak-story.js';
import { commandsOf, watchProcess } from '../support/named-target.js';
import { causesOf, DAY, GiB, HOUR, MiB, nodeStory } from '../support/story.js';

testLeakStory(t, 'heap-leak', { perHour: 10 * MiB, deadline: 12 * HOUR, rate: 'bytesPerHour' });

const jvm = (changes) => (hours) => ({
  jvm_gc_live_data_size_bytes: 200 * MiB,
  'jvm_memory_max_bytes{area="heap"}': 4 * GiB,
  'jvm_buffer_memory_used_bytes{id="direct"}': MiB,
  jvm_threads_live_threads: 40,
  process_resident_memory_bytes: 500 * MiB + 100 * MiB * hours,
  ...changes?.(hours),
});

t.test('a JVM that fills its configured heap does not leak, and one that does is told how', async (t) => {
  t.strictSame(watchProcess(jvm()).findings, []);
  const leaks = [
    [
      (h) => ({ jvm_gc_live_data_size_bytes: (200 + 30 * h) * MiB }),
      'heap-leak',
      undefined,
      /jcmd .*GC.heap_dump/,
    ],
    [
      (h) => ({ jvm_threads_live_threads: Math.round(40 + 30 * h) }),
      'goroutine-leak',
      'threads',
      /Thread\.print/,
    ],
    [
      (h) => ({ 'jvm_buffer_memory_used_bytes{id="direct"}': 30 * h * MiB }),
      'unexplained-growth',
      'buffers',
      /native_memory/,
    ],
    [
      () => ({ 'jvm_memory_max_bytes{area="heap"}': 512 * MiB }),
      'unexplained-growth',
      'native memory',
      /native_memory/,
    ],
  ];
  for (const [change, cause, culprit, command] of leaks) {
    const { findings } = watchProcess(jvm(change));
    t.strictSame(
      findings.map((each) => [each.cause, each.culprit, each.subject]),
      [[cause, culprit, { component: 'process', target: 'shop' }]],
    );
    t.match(commandsOf(findings[0]), command);
    t.notMatch(commandsOf(findings[0]), /pprof|kubectl/);
  }
});

t.test("Node's climbing heap is a leak only once a full collection has left it", async (t) => {
  const soak = (collections) =>
    watchProcess(
      (hours) => ({
        'nodejs_heap_space_size_used_bytes{space="old"}': (10 + 600 * hours) * MiB,
        'nodejs_gc_duration_seconds_count{kind="major"}': collections(hours * 3600),
      }),
      { hours: 0.04, step: 1, soak: true },
    );
  const garbage = soak(() => 1);
  t.strictSame([garbage.findings, garbage.outcome.inconclusive], [[], true]);
  t.strictSame(causesOf(soak((seconds) => Math.floor(seconds / 40)).findings), ['heap-leak']);
});

t.test('one page shows memory far beyond the heap, unless the heap may take it', async (t) => {
  const alone = (samples) => causesOf(watchProcess(() => samples, { hours: 0 }).findings);
  const go = { go_gc_heap_live_bytes: 350 * MiB };
  t.strictSame(alone({ ...go, process_resident_memory_bytes: 80 * GiB }), ['unexplained-growth']);
  t.strictSame(alone({ ...go, process_resident_memory_bytes: 3 * GiB }), []);
  t.strictSame(
    alone(
      jvm(() => ({ 'jvm_memory_max_bytes{area="heap"}': 80 * GiB, process_resident_memory_bytes: 80 * GiB }))(
        0,
      ),
    ),
    [],
  );
});

t.test('a leak shows through a daily cycle of pods', async (t) => {
  const faults = [{ cause: 'heap-leak', at: 0, perHour: 10 * MiB }];
  t.same(causesOf(nodeStory({ pods: 60, dailySwing: 0.5, faults }).until(2.25 * DAY)), ['heap-leak']);
});
