// Simulated processes of each runtime and kind.
import t from '#tap';
import { commandsOf, watchProcess } from '../support/named-target.js';
import { causesOf, GiB, MiB } from '../support/story.js';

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
      /jcmd .*class_histogram/,
    ],
    [
      (h) => ({ jvm_threads_live_threads: Math.round(40 + 30 * h) }),
      'goroutine-leak',
      'threads',
      /task\/\*\/comm/,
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
      'resident memory',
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

t.test('a soak test passes only on evidence', async (t) => {
  const inconclusive = (samples, hours) =>
    watchProcess(() => samples, { hours, step: 2, soak: true }).outcome.inconclusive;
  const flat = { process_resident_memory_bytes: 50 * MiB };
  t.strictSame(
    [inconclusive(flat, 0.04), inconclusive(flat, 0.02), inconclusive({ orders_total: 1 }, 0.04)],
    [false, true, true],
  );
});

t.test('a soak test names the family that grows, even in two minutes', async (t) => {
  const orders = (hours) =>
    Object.fromEntries(
      Array.from({ length: 1 + 4 * 3600 * hours }, (_, index) => [`orders_total{customer="${index}"}`, 1]),
    );
  for (const seconds of [122, 150]) {
    const { findings } = watchProcess(orders, { hours: seconds / 3600, step: 2, soak: true });
    t.strictSame(
      findings.map(({ cause, culprit }) => [cause, culprit]),
      [['series-leak', 'orders_total']],
    );
  }
});

const apiServer = (objects, watches) => (hours) => ({
  'apiserver_storage_objects{resource="pods"}': Math.round(objects(hours)),
  'apiserver_longrunning_requests{resource="nodes",verb="WATCH"}': 3000,
  'apiserver_longrunning_requests{resource="secrets",verb="WATCH"}': Math.round(watches(hours)),
  go_goroutines: Math.round(9000 + 3 * watches(hours)),
  go_gc_heap_live_bytes: 200 * MiB + 40_000 * (objects(hours) + watches(hours)),
  process_resident_memory_bytes: 500 * MiB + 80_000 * (objects(hours) + watches(hours)),
});

t.test('an API server grows with its objects, and watches that pile up are named', async (t) => {
  const rising = (hours) => 100 + 400 * hours;
  t.strictSame(watchProcess(apiServer(rising, rising)).findings, []);
  const { findings } = watchProcess(apiServer(() => 100, rising));
  t.strictSame(
    findings.map(({ cause, culprit, subject }) => [cause, culprit, subject.component]),
    [['stream-leak', 'watches on secrets', 'apiserver']],
  );
  t.match(commandsOf(findings[0]), /audit\.log[^]*kube-apiserver/);
});

t.test('etcd grows with its database', async (t) => {
  const etcd = (database) => (hours) => ({
    etcd_server_has_leader: 1,
    etcd_mvcc_db_total_size_in_bytes: database(hours) * MiB,
    process_resident_memory_bytes: (100 + 40 * hours) * MiB,
  });
  t.strictSame(watchProcess(etcd((hours) => 20 + 30 * hours)).findings, []);
  t.strictSame(causesOf(watchProcess(etcd(() => 20)).findings), ['unexplained-growth']);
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

t.test("k3s has its API server's series, and its own commands", async (t) => {
  const lines = (count, name) => Array.from({ length: count }, (_, index) => `${name(index)} 1\n`).join('');
  const requests = lines(
    75_000,
    (n) => `apiserver_request_duration_seconds_bucket{resource="r${n % 150}",le="${Math.floor(n / 150)}"}`,
  );
  const k3s = (resources) =>
    watchProcess(() => ({ kubelet_running_pods: 20 }), {
      hours: 0,
      id: { node: 'server-1', component: 'kubelet' },
      more: requests + lines(resources, (n) => `apiserver_storage_objects{resource="r${n}"}`),
    }).findings;
  t.strictSame(k3s(150), []);
  const findings = k3s(5);
  t.strictSame(causesOf(findings), ['series-leak']);
  t.strictSame(findings[0].traits, { runtime: 'go', alsoIs: ['apiserver'], k3s: 'k3s' });
  t.match(commandsOf(findings[0]), /^systemctl restart k3s$/m);
  t.strictSame(
    findings[0].advice.flatMap(({ snippet }) => snippet ?? []),
    [],
    'no rule drops what SLO alerts need',
  );
});
