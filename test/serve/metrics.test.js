import { readFileSync, writeFileSync } from 'node:fs';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { STREAM_KINDS } from '#src/model/census.js';
import { METRICS } from '#src/model/metrics.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { createSimulation } from '#src/simulate/simulation.js';
import {
  finding,
  fixedView,
  HOSTILE_NAMES,
  hostileView,
  kubelet,
  NOW,
  pathView,
  startServer,
} from '../support/status-server.js';

const GOLDEN = new URL('fixtures/scrape.txt', import.meta.url);
const worker = { node: 'worker-1', component: 'kubelet' };
const container = (workload, pod) => ({
  node: 'worker-1',
  namespace: 'shop',
  workload,
  pod,
  container: 'app',
});
const node = (name, more) => ({
  name,
  ready: true,
  deleting: false,
  virtual: false,
  createdAt: NOW - 901,
  ...more,
});

const linesOf = (page, name) => page.split('\n').filter((line) => line.startsWith(name));
const scrape = async (t, view, name) => linesOf(await (await startServer(t, view)).text('/metrics'), name);

t.test('a scrape matches the golden page (UPDATE_GOLDEN=1 rewrites it)', async (t) => {
  const inflight = [
    ['portForward', 60],
    ['metrics', 1],
    ['metrics/cadvisor', 2],
    ['pods', 1],
    ['invented', 3],
  ];
  const growth = {
    bytesPerSecond: 1024,
    itemsPerSecond: 0.25,
    exhaustion: NOW + 7200,
    culprit: 'portForward',
    functions: [
      { name: 'github.com/moby/spdystream.NewConnection', flat: 1, cum: 1, unit: 'bytes', from: [] },
    ],
  };
  const view = fixedView({
    targets: [
      kubelet('worker-1', { inflight }),
      {
        node: '',
        component: 'apiserver',
        target: 'api',
        paths: [],
        vitals: { watches: 70, storedObjects: 900 },
      },
      { node: '', component: 'etcd', target: 'store', paths: [], vitals: { databaseBytes: 4096 } },
      {
        node: 'worker-1',
        component: 'controller-manager',
        paths: [],
        vitals: { leader: false, runningPods: 3 },
      },
    ],
    findings: [
      finding('stream-leak', worker, growth),
      finding('oom-spike', container('api', 'api-1'), { suggestedLimitBytes: 268_435_456 }),
      finding('container-leak', container('cart', 'cart-1'), { lastKill: NOW - 60 }),
      finding('series-leak', worker, { cannotWait: true }),
      finding('heap-leak', worker, { until: NOW }),
    ],
    replicas: [
      { subject: container('cart', 'cart-2'), memoryBytes: 1024 },
      {
        subject: container('cart', 'cart-1'),
        memoryBytes: 2048,
        workingSetBytes: 3072,
        limitBytes: 4096,
        image: 'cart:1',
        lastKill: NOW - 60,
      },
    ],
    ignored: [{ cause: 'heap-leak', match: { node: 'ci-*' }, findings: 2 }],
    unknown: [
      { cause: 'churn-leak', subject: {}, reason: 'no-signal' },
      { cause: 'runtime-leak', subject: worker, reason: 'warming-up' },
      { cause: 'oom-spike', subject: container('web', 'web-1'), reason: 'few-samples' },
      { cause: 'oom-spike', subject: container('web', 'web-2'), reason: 'few-samples' },
    ],
    nodes: [
      node('worker-1'),
      node('joining', { createdAt: NOW - 899, ready: false }),
      node('leaving', { deleting: true }),
      node('lost', { ready: false, createdAt: undefined }),
      node('serverless', { virtual: true }),
    ],
    sources: [
      { source: 'pods', up: true },
      { source: 'controller-managers', up: false },
    ],
  });
  const server = await startServer(t, view, {
    pendingSeconds: (_target, path) => (path === '/metrics' ? 0 : 12.5),
  });
  const page = await server.text('/metrics');
  const aboutTargets = page.slice(0, page.indexOf('# HELP process_'));
  if (process.env.UPDATE_GOLDEN) writeFileSync(GOLDEN, aboutTargets);
  t.equal(aboutTargets, readFileSync(GOLDEN, 'utf8'));
  for (const { name, type } of Object.values(METRICS)) t.match(page, `# TYPE ${name} ${type}\n`, name);
  for (const name of [
    'kubeleak_build_info{version=',
    'nodejs_eventloop_lag_p99_seconds ',
    'process_resident_memory_bytes ',
  ]) {
    t.equal(linesOf(page, name).length, 1, name);
  }
});

t.test('what is unknown has no series', async (t) => {
  const paths = [pathView('/metrics', { up: false, lastSuccess: undefined })];
  const view = fixedView({ targets: [{ ...worker, paths, vitals: { goroutines: NaN } }] });
  const lines = await scrape(t, view, 'kubeleak_');
  const names = new Set(
    lines
      .filter((line) => line.includes('worker-1'))
      .map((line) => line.replace(/(_bucket|_sum|_count)?\{.*/, '')),
  );
  t.strictSame(
    [...names],
    ['kubeleak_request_duration_seconds', 'kubeleak_request_pending_seconds', 'kubeleak_target_up'],
  );
});

t.test('our instants follow a jump of the wall clock, and those of the target do not', async (t) => {
  const findings = [finding('heap-leak', worker, { exhaustion: NOW + 60 })];
  const server = await startServer(t, fixedView({ targets: [kubelet('worker-1')], findings }));
  server.clock.jumpWallClock(1000);
  const page = await server.text('/metrics');
  const value = (name) =>
    Number(linesOf(page, `kubeleak_${name}_timestamp_seconds`)[0].split(' ').at(-1)) - NOW;
  t.strictSame(
    ['last_success', 'finding_since', 'finding_exhaustion', 'target_start'].map(value),
    [995, 400, 1060, -86_400],
  );
});

t.test('a healthy node costs at most 75 series, and its pods none', async (t) => {
  async function seriesOf(pods) {
    const monitor = createMonitor(defaultSettings());
    const scenario = { start: NOW - 600, nodes: [{ name: 'worker-1', pods, families: 150 }] };
    for (const snapshot of createSimulation(scenario).run(600)) {
      // The costliest case: every kind of request has been seen.
      if (snapshot.page)
        snapshot.page.vitals.inflight = [...STREAM_KINDS, 'stats', 'metrics', 'pods', 'debug'].map((path) => [
          path,
          0,
        ]);
      monitor.ingest(snapshot);
    }
    const lines = await scrape(t, monitor, 'kubeleak_');
    return lines.filter(
      (line) => !line.startsWith('kubeleak_unknown') && !/^kubeleak_(shards|build|render|source)/.test(line),
    ).length;
  }
  const few = await seriesOf(3);
  t.ok(few > 50 && few <= 75, `${few} series`);
  t.equal(await seriesOf(110), few);
});

t.test(
  'the cap on container findings keeps each workload, then the most urgent, and counts the rest',
  async (t) => {
    const findings = [
      ...[1, 2, 3, 4].map((replica) => finding('container-leak', container('api', `api-${replica}`))),
      finding('oom-spike', container('web', 'web-1')),
      finding('heap-leak', worker),
    ];
    const server = await startServer(t, fixedView({ findings }));
    server.settings.metrics.maxContainerFindings = 3;
    const page = await server.text('/metrics');
    const kept = linesOf(page, 'kubeleak_finding{').map((line) => /pod="(.*?)"/.exec(line)?.[1] ?? 'process');
    t.strictSame(kept, ['process', 'api-1', 'web-1', 'api-2']);
    t.equal(linesOf(page, 'kubeleak_finding_info{').length, 4);
    t.strictSame(linesOf(page, 'kubeleak_findings_omitted'), [
      'kubeleak_findings_omitted{cause="container-leak"} 2',
      'kubeleak_findings_omitted{cause="oom-spike"} 0',
    ]);
  },
);

t.test(
  'only the pods of a workload with a finding have series, and no more of them than the cap',
  async (t) => {
    const [limitBytes, baseBytes] = [128 * 2 ** 20, 40 * 2 ** 20];
    const app = (workload, more) => ({
      namespace: 'shop',
      workload,
      name: 'app',
      limitBytes,
      baseBytes,
      ...more,
    });
    const nodes = [
      { name: 'a', pods: 3, containers: [app('api'), app('healthy')] },
      { name: 'b', pods: 3, containers: [app('api', { spikes: [1200] })] },
    ];
    const monitor = createMonitor(defaultSettings());
    for (const snapshot of createSimulation({ start: NOW - 1500, nodes }).run(1500)) monitor.ingest(snapshot);
    const [{ subject }] = monitor.report().findings;
    const server = await startServer(t, monitor);
    const podsWith = async (metric) =>
      linesOf(await server.text('/metrics'), `kubeleak_container_${metric}{`).map(
        (line) => /pod="(.*?)"/.exec(line)[1],
      );

    t.match(await podsWith('memory_bytes'), { length: 2, 0: subject.pod, 1: /^api-/ });
    t.equal((await podsWith('limit_bytes')).length, 2);
    t.strictSame(await podsWith('last_kill_timestamp_seconds'), [subject.pod]);
    const capped = await startServer(t, monitor);
    capped.settings.metrics.maxContainerFindings = 1;
    t.match(linesOf(await capped.text('/metrics'), 'kubeleak_container_memory_bytes{'), {
      length: 1,
      0: subject.pod,
    });
  },
);

t.test('no series appears twice', async (t) => {
  const twins = [1, 2].map(() => finding('oom-spike', container('db', 'db-0')));
  const targets = [kubelet('a', { families: ['(other)'] }), kubelet('\ud800'), kubelet('\ud801')];
  const lines = await scrape(t, fixedView({ targets, findings: twins }), 'kubeleak_');
  t.equal(new Set(lines.map((line) => line.slice(0, line.lastIndexOf(' ')))).size, lines.length);
  t.ok(
    lines.includes(
      'kubeleak_family_series{family="(other)",node="a",component="kubelet",path="/metrics"} 1000',
    ),
  );
});

t.test('hostile names stay inside their labels', async (t) => {
  const lines = await scrape(t, hostileView(), 'kubeleak_');
  t.strictSame(
    lines.filter((line) => !/^\w+(\{(\w+="([^"\\]|\\["\\n])*",?)+\})? [\d.e-]+$/.test(line)),
    [],
  );
  t.equal(lines.filter((line) => line.startsWith('kubeleak_finding{')).length, HOSTILE_NAMES.length);
});
