import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { checkPaths } from '../support/check.js';
import { run } from '#src/check/profile.js';
import { MiB } from '#src/model/units.js';
import { reportToJson } from '#src/report/json.js';
import { fullDump } from '../support/pages.js';
import { groupedDump, heapText, protobuf } from '../support/profiles.js';
import { runKubeleak, scratchFolder } from '../support/programs.js';

function save(...contents) {
  const folder = scratchFolder();
  return contents.map(
    (content, at) => (writeFileSync(join(folder, `file-${at}`), content), join(folder, `file-${at}`)),
  );
}

async function check(contents, config) {
  const { report, unread } = await checkPaths(save(...contents), { config });
  return { ...reportToJson(report), unread };
}
const causesIn = async (...contents) => (await check(contents)).findings.map(({ cause }) => cause);

const IDLE = [40 * MiB, 'shop/config.Load', 'main.main'];
const heap = (...stacks) => protobuf([IDLE, ...stacks]);
const dump = (...stacks) => groupedDump([[100, 'shop/pool.worker'], ...stacks]);
const command = (name) => `k8s.io/kubernetes/cmd/${name}/app.Run`;

t.test('the table leads with the function to search for, and keeps names as text', async (t) => {
  const files = save(
    heap(),
    heap([30 * MiB, 'runtime.growslice', 'shop/cart.remember\x1b[2J', 'shop/api.buy']),
  );
  const { status, stdout } = await runKubeleak(['profile', ...files]);
  t.equal(status, 0);
  t.match(
    stdout,
    /FUNCTION\n *\+30 MiB +100% +shop\/cart\.remember\\u001b\[2J\n +reached from api\.buy\n[^]*who allocated/,
  );
});

t.test('other files, and profiles of different types or programs, are refused', async (t) => {
  const refusal = (...contents) => run(save(...contents), { output: 'json' });
  await t.rejects(refusal('Dear diary'), /no heap or goroutine profile.*debug\/pprof\/heap/);
  await t.rejects(refusal(heap(), dump()), /different types, a heap profile and a goroutine profile/);
  await t.rejects(
    refusal(dump([1, command('kubelet')]), dump([1, command('kube-proxy')])),
    /kubelet and kube-proxy/,
  );
});

t.test('two profiles with large growth are a finding, and a steady pair is none', async (t) => {
  const { findings } = await check([heap(), heap([38 * MiB, 'bytes.Clone', 'shop/cart.remember'])]);
  t.strictSame(
    findings.map(({ cause, functions }) => [cause, functions]),
    [
      [
        'heap-leak',
        [
          {
            name: 'shop/cart.remember',
            flat: 38 * MiB,
            cum: 38 * MiB,
            unit: 'bytes',
            through: 'bytes.Clone',
            from: [],
          },
        ],
      ],
    ],
  );
  t.strictSame(await causesIn(heap([MiB, 'a.b']), heap([6 * MiB, 'a.b'])), []);
  t.strictSame(
    await causesIn(heap([900 * MiB, 'a.b']), heap([950 * MiB, 'a.b'])),
    [],
    'a swing of a large heap',
  );
  t.strictSame(
    await causesIn(heap([90 * MiB, 'a.b']), heap([90 * MiB, 'a.c'])),
    [],
    'memory that only moved',
  );
  const filling = Array.from({ length: 10 }, (_, at) => [110, `kubelet.perPod${at}`]);
  t.strictSame(await causesIn(dump(), dump(...filling)), [], 'a node that fills with pods');
});

t.test('one fault is one finding, and two are two', async (t) => {
  const waiting = [dump(), dump([3000, 'shop/mail.Send.func1'])];
  t.strictSame(await causesIn(...waiting, heap(), heap([50 * MiB, 'shop/mail.Send'])), ['goroutine-leak']);
  const both = await causesIn(...waiting, heap(), heap([50 * MiB, 'shop/cart.remember']));
  t.strictSame(both.sort(), ['goroutine-leak', 'heap-leak']);
});

t.test('one dump proves only a pile', async (t) => {
  const { findings } = await check([
    dump([30_000, 'sync.(*Mutex).Lock', 'shop/mail.Send'], [1, command('kube-scheduler')]),
  ]);
  t.strictSame(
    findings.map(({ cause, subject, evidence }) => [cause, subject.component, evidence]),
    [
      [
        'goroutine-leak',
        'scheduler',
        { goroutines: 30_101, matchingGoroutines: 30_000, function: 'shop/mail.Send' },
      ],
    ],
  );
  const watches = await check([
    dump([90_000, 'k8s.io/apiserver/pkg/storage/cacher.(*cacheWatcher).process']),
  ]);
  t.strictSame(watches.findings, [], "a large API server's watches");
  t.strictSame(
    watches.unknown
      .map(({ cause, reason }) => [cause, reason])
      .filter(([cause]) => cause === 'goroutine-leak'),
    [['goroutine-leak', 'few-samples']],
  );
});

const KUBELET = command('kubelet');
const STATS = 'k8s.io/kubernetes/pkg/kubelet/cri/remote.(*remoteRuntimeService).ListContainerStats';
const SERIES = 'github.com/prometheus/client_golang/prometheus.(*metricMap).getOrCreateMetricWithLabelValues';
const QUANTILES = 'k8s.io/kubernetes/vendor/github.com/beorn7/perks/quantile.newStream';

t.test('a signature names the cause and the upstream issue', async (t) => {
  const cases = [
    [dump, [STATS], KUBELET, 'stats-hang', 115192],
    [dump, ['github.com/moby/spdystream.(*Connection).Serve'], KUBELET, 'stream-leak'],
    [
      dump,
      ['github.com/google/cadvisor/manager.(*containerData).housekeepingTick'],
      KUBELET,
      'goroutine-leak',
      64137,
    ],
    [
      dump,
      ['k8s.io/client-go/tools/cache.(*processorListener).pop'],
      command('kube-controller-manager'),
      'goroutine-leak',
      114066,
    ],
    [
      dump,
      ['shop/mail.Send', 'k8s.io/client-go/tools/cache.(*processorListener).run'],
      command('kube-controller-manager'),
      'goroutine-leak',
    ],
    [
      heap,
      [QUANTILES, SERIES, 'k8s.io/client-go/tools/cache.newReflectorMetrics'],
      KUBELET,
      'series-leak',
      73587,
    ],
    [heap, [QUANTILES], KUBELET, 'series-leak'],
    [heap, [SERIES], 'main.main', 'series-leak'],
    [
      heap,
      ['k8s.io/api/core/v1.(*PodSpec).Unmarshal'],
      command('kube-controller-manager'),
      'churn-leak',
      65325,
    ],
    [heap, ['k8s.io/api/core/v1.(*PodSpec).Unmarshal'], command('kube-apiserver'), 'heap-leak'],
    [
      heap,
      ['context.WithCancel', 'k8s.io/kubernetes/pkg/kubelet.(*podWorkers).startPodSync'],
      KUBELET,
      'heap-leak',
      139823,
    ],
    [
      heap,
      ['go.opentelemetry.io/otel/internal/global.(*meter).Int64Counter'],
      command('kube-apiserver'),
      'heap-leak',
      126918,
    ],
  ];
  for (const [make, functions, program, cause, issue] of cases) {
    const { findings } = await check([
      make([1, program]),
      make([1, program], [make === heap ? 50 * MiB : 2000, ...functions]),
    ]);
    t.strictSame(
      findings.map((each) => [each.cause, each.knownBug?.issue]),
      [[cause, issue && `kubernetes/kubernetes#${issue}`]],
      functions[0],
    );
  }
});

t.test("one node's hang is not lost beside another's healthy dump", async (t) => {
  const [hung, healthy] = [dump([38_000, STATS], [38_000, 'a.waitsForThem']), dump([1, KUBELET])];
  t.strictSame(await causesIn(hung, healthy), ['stats-hang']);
  t.strictSame(await causesIn(healthy, hung), ['stats-hang']);
  t.strictSame(await causesIn(fullDump([[1, 'select, 9 minutes', STATS]])), ['stats-hang']);
});

t.test('a cause that is switched off finds nothing in profiles either', async (t) => {
  const config = { causes: { 'stats-hang': { enabled: false } } };
  t.strictSame((await check([dump([38_000, STATS])], config)).findings, []);
});

t.test('a cut file is never healthy, and is no baseline', async (t) => {
  const whole = heapText([IDLE, [90 * MiB, 'shop/cache.Fill']]);
  const cut = whole.slice(0, whole.lastIndexOf('\n1: '));
  const { findings, unread } = await check([cut, whole]);
  t.strictSame([findings, unread.map(({ name }) => name)], [[], ['file-0']]);
  const short = await check([dump([30_000, 'shop/mail.Send']).replace('total 30100', 'total 99000')]);
  t.strictSame([short.findings.length, short.unread.length], [1, 1], 'what was read still counts');
});
