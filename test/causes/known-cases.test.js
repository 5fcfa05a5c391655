import t from '#tap';
import { commandsOf, watchProcess } from '../support/named-target.js';
import { MiB } from '../support/story.js';

const named = ({ findings }) => findings.map(({ cause, culprit }) => [cause, culprit]);

t.test('etcd that is never compacted is told to compact, and not to restart', async (t) => {
  const etcd = (compacted) =>
    watchProcess((hours) => ({
      etcd_server_has_leader: 1,
      etcd_debugging_mvcc_current_revision: 1e5 * (1 + hours),
      etcd_debugging_mvcc_compact_revision: compacted(hours),
      etcd_mvcc_db_total_size_in_bytes: (20 + 50 * hours) * MiB,
      go_gc_heap_live_bytes: (20 + 10 * hours) * MiB,
      process_resident_memory_bytes: (100 + 90 * hours) * MiB,
    }));
  const never = etcd(() => 0);
  t.strictSame(named(never), [['heap-leak', 'uncompacted revisions']]);
  t.match(commandsOf(never.findings[0]), /^etcdctl compact/);
  t.notMatch(commandsOf(never.findings[0]), /kill|pprof/);
  t.strictSame(named(etcd((hours) => 1e5 * (0.9 + hours))), [], 'one that gains keys is no leak');
});

t.test("Prometheus's heap is put down to its head series only if they grow enough", async (t) => {
  const prometheus = (seriesPerHour) =>
    watchProcess((hours) => ({
      prometheus_tsdb_head_series: 1e5 + seriesPerHour * hours,
      go_gc_heap_live_bytes: (400 + 80 * hours) * MiB,
    }));
  t.strictSame(named(prometheus(20_000)), [['heap-leak', 'head series']]);
  t.match(prometheus(20_000).findings[0].summary, /gains 20,000 an hour/);
  t.strictSame(named(prometheus(100)), [['heap-leak', undefined]]);
});
