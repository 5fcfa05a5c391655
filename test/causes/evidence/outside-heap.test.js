import t from '#tap';
import { soakProcess, watchProcess, wordsOf } from '../../support/named-target.js';
import { GiB, HOUR, MiB, near } from '../../support/story.js';

/** A page of client_java's, from sizes in MiB. Its whole heap is in one pool. */
const jvm = ({ resident, used = 40, committed = 400, pool = 'Tenured Gen' }) => ({
  process_resident_memory_bytes: resident * MiB,
  'jvm_memory_used_bytes{area="heap"}': used * MiB,
  'jvm_memory_committed_bytes{area="heap"}': committed * MiB,
  'jvm_memory_max_bytes{area="heap"}': 8 * GiB,
  [`jvm_memory_pool_used_bytes{pool="${pool}"}`]: 10 * MiB,
  [`jvm_memory_pool_committed_bytes{pool="${pool}"}`]: committed * MiB,
});
const named = ({ findings }) => findings.map(({ cause, culprit }) => `${cause}: ${culprit}`);
const NATIVE = ['unexplained-growth: native memory'];

t.test("a JVM's resident memory is native unless its heap has been used that far", async (t) => {
  const leaking = soakProcess((seconds) => jvm({ resident: 100 + seconds / 2 }));
  t.strictSame(named(leaking), NATIVE);
  t.match(wordsOf(leaking.findings[0]), /native code[^]*MALLOC_ARENA_MAX[^]*jemalloc/);
  t.equal(soakProcess((seconds) => jvm({ resident: 100 + seconds / 2, used: 40 + seconds / 2 })).status, 0);
  t.strictSame(
    named(soakProcess((seconds) => jvm({ resident: 460 + seconds / 2, used: 40 + seconds / 2 }))),
    NATIVE,
    'a heap that was resident from the start explains none of it',
  );
});

t.test('over days it is native beyond the committed heap, whatever -Xmx is', async (t) => {
  const days = (committed) => named(watchProcess((hours) => jvm({ resident: 500 + 50 * hours, committed })));
  t.strictSame([days(400), days(4000)], [NATIVE, []]);
});

t.test('the three mappings of ZGC cannot be told from a leak until all are resident', async (t) => {
  const zgc = (start) =>
    soakProcess((seconds) => jvm({ resident: start + seconds / 2, committed: 200, pool: 'ZHeap' }));
  t.match(zgc(250), { status: 3, unknown: { 0: { detail: String } } });
  t.match(
    zgc(250)
      .unknown.map(({ detail }) => detail)
      .join(),
    /AlwaysPreTouch/,
  );
  t.strictSame(named(zgc(650)), NATIVE);
});

t.test("Go's resident memory may catch up with its collector's goal, and no more", async (t) => {
  const go = (perSecond, mapped) =>
    soakProcess((seconds) => ({
      go_gc_heap_live_bytes: 100 * MiB,
      process_resident_memory_bytes: (120 + perSecond * seconds) * MiB,
      go_memstats_sys_bytes: mapped && mapped(seconds) * MiB,
      go_memstats_heap_released_bytes: 0,
    }));
  t.equal(go(0.3).status, 0);
  t.equal(go(0.3, (seconds) => 110 + 0.3 * seconds).status, 0);
  t.strictSame(named(go(0.3, () => 110)), NATIVE, "unless the page shows that it is not Go's");
  t.strictSame(named(go(2)), ['unexplained-growth: resident memory']);
});

t.test('the parts add up to the whole, and the words give their rates', async (t) => {
  const [{ facts, summary, bytesPerSecond }] = soakProcess((seconds) => ({
    process_resident_memory_bytes: (100 + seconds / 2) * MiB,
    nodejs_heap_size_total_bytes: 30 * MiB,
    'nodejs_heap_space_size_used_bytes{space="old"}': 20 * MiB,
    nodejs_external_memory_bytes: (5 + seconds / 2) * MiB,
  })).findings;
  t.strictSame(
    facts.parts.map(({ part, bytes }) => [part, bytes / MiB]),
    [
      ['buffers', 155],
      ['native', 65],
      ['heap', 30],
    ],
  );
  near(t, facts.parts[0].bytesPerHour, bytesPerSecond * HOUR, 0.01, 'all the growth is in one');
  t.match(summary, /buffers: now 155 MiB, and 1\.8 GiB more each hour.* grows by 1\.8 GiB an hour/);
});

t.test('with resident memory alone, the finding says what else looks the same', async (t) => {
  const [{ summary }] = soakProcess((seconds) => ({
    process_resident_memory_bytes: (100 + seconds) * MiB,
  })).findings;
  t.match(summary, /garbage that has not been collected, a cache that is still filling.*--target/);
});
