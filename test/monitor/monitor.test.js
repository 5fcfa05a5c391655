import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { causesOf, HOUR, MiB, MINUTE, nodeStory, START, story } from '../support/story.js';

const leak = { cause: 'stream-leak', at: 0, perHour: 1200 };
const WORKER = { node: 'worker-1', component: 'kubelet' };
const tuning = (more) => ({ enabled: true, options: {}, ignore: [], overrides: [], ...more });
const gone = (time) => ({ kind: 'node', time: START + time, type: 'DELETED', node: { name: 'worker-1' } });

t.test('ignores and overrides apply to the subjects that they match', async (t) => {
  const nodes = ['ci-1', 'gpu-1', 'web-1'].map((name) => ({ name, faults: [leak], podsInSummary: 1 }));
  const overrides = [{ match: { node: 'gpu-*' }, options: { fastGrowth: 1e6, minGrowth: 1e6 } }];
  const cluster = story(
    { nodes, interval: 45 },
    { causes: { 'stream-leak': tuning({ ignore: [{ node: 'ci-*' }], overrides }) } },
  );
  t.same(
    cluster.until(30 * MINUTE).map(({ subject }) => subject.node),
    ['web-1'],
  );
  cluster.monitor.retune({
    ...defaultSettings(),
    causes: { 'stream-leak': tuning({ enabled: false, ignore: [{ node: 'ci-*' }] }) },
  });
  t.same(causesOf(cluster.until(33 * MINUTE)), ['stream-leak (ended)']);

  const containers = ['shop', 'batch'].map((namespace) => ({
    namespace,
    workload: 'api',
    name: 'app',
    limitBytes: 128 * MiB,
    baseBytes: MiB,
    startsAt: 0,
    spikes: [60],
  }));
  const node = nodeStory(
    { containers },
    { causes: { 'oom-spike': tuning({ ignore: [{ namespace: 'batch', workload: 'api' }] }) } },
  );
  t.same(
    node.until(10 * MINUTE).map(({ subject }) => subject.namespace),
    ['shop'],
  );
});

t.test('a node that is removed leaves nothing behind', async (t) => {
  const node = nodeStory({ faults: [leak], podsInSummary: 5 }, { interval: 45, keepEnded: false });
  t.same(causesOf(node.until(20 * MINUTE)), ['stream-leak']);
  node.monitor.ingest(gone(20 * MINUTE));
  const { cluster, statuses } = node.monitor.state;
  t.same([cluster.targets.size, cluster.pods.size, [...statuses.keys()]], [0, 0, ['cluster']]);
});

t.test('after the input restarts, a target that is no longer polled goes, and the others stay', async (t) => {
  const nodes = [{ name: 'worker-1' }, { name: 'worker-2', events: [{ kind: 'gap', at: HOUR }] }];
  const cluster = story({ nodes });
  cluster.until(2 * HOUR);
  t.equal(cluster.monitor.targetIds().length, 2, 'silence alone removes nothing');
  cluster.monitor.restartInput();
  cluster.until(2.5 * HOUR);
  t.same(cluster.monitor.targetIds(), [WORKER]);
});

t.test('values that are not fresh are not shown', async (t) => {
  const node = nodeStory({ events: [{ kind: 'down', at: HOUR }] });
  node.until(HOUR);
  t.match(node.monitor.target(WORKER), {
    vitals: { residentBytes: Number },
    availableBytes: Number,
    paths: [{ up: true, page: { series: Number } }],
  });
  node.until(2 * HOUR);
  t.match(node.monitor.target(WORKER), {
    vitals: { residentBytes: undefined, version: 'v1.33.4' },
    availableBytes: undefined,
    paths: [{ up: false, page: undefined }],
  });
});

t.test('exported families: the largest and the growing, steadily, and never invented ones', async (t) => {
  const { monitor } = story({});
  let time = START;
  function exportedAfter(extra, more = {}) {
    const steady = Array.from({ length: 30 }, (_, index) => [`f${index}`, 1000 - index]);
    const families = [...new Map([...steady, ...extra])]
      .map(([name, series]) => ({ name, series, labels: [] }))
      .sort((a, b) => b.series - a.series);
    const page = {
      series: families.reduce((sum, { series }) => sum + series, 0),
      families,
      vitals: {},
      ...more,
    };
    monitor.ingest({
      kind: 'poll',
      ...WORKER,
      path: '/metrics',
      time: (time += 30),
      seconds: 0.1,
      status: 200,
      page,
    });
    const view = monitor.target(WORKER).paths[0].page;
    t.equal(view.other + view.families.reduce((sum, { series }) => sum + series, 0), view.series);
    return view.families.map(({ name }) => name);
  }
  const first = exportedAfter([['small', 10]]);
  t.same(
    first,
    Array.from({ length: 20 }, (_, index) => `f${index}`),
  );
  t.same(
    exportedAfter([
      ['small', 10],
      ['f20', 990],
    ]),
    first,
    'a near tie changes nothing',
  );
  t.same(
    exportedAfter([
      ['small', 10],
      ['invented', 1e4],
    ]),
    first,
  );
  t.ok(exportedAfter([['small', 100]]).includes('small'), 'a growing family is in, however small');
  t.ok(
    exportedAfter([], { truncated: true, series: 5 }).includes('small'),
    'a page cut short is not fewer series',
  );
});
