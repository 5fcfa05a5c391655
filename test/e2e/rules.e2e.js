import t from '#tap';
import { GiB, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { DEMO_HISTORY, demoScenario } from '#src/simulate/demo-scenario.js';
import { output } from '../support/programs.js';
import { assertEachFiredAndKeptQuiet, generated, RULE_FILES, tell } from '../support/promtool.js';
import { addComponents, addExporter, during, Scrapes } from '../support/scrapes.js';

const kubelet = (node) => ({ node, component: 'kubelet' });
// Families and latencies are most of the series, and no story of the exporter turns on them.
const wanted = /^kubeleak_(?!family_series|request_)/;

/** An exporter that polls `nodes` while `up` says so. */
function polling(scrapes, nodes, up = during(0), labels = {}) {
  for (const node of nodes)
    scrapes.add('kubeleak_target_up', { ...kubelet(node), path: '/metrics', ...labels }, up);
  return scrapes;
}

const find = (scrapes, cause, node, when, labels) =>
  scrapes.add('kubeleak_finding', { cause, ...kubelet(node), ...labels }, when);

t.test('both files pass the checks of promtool', async (t) => {
  const said = await output('promtool', ['check', 'rules', '--lint-fatal', ...Object.values(RULE_FILES)]);
  t.equal(said.match(/SUCCESS/g).length, 2);
});

t.test(
  'the real exporter over the demo cluster: each fault notifies once, and no healthy node does',
  async (t) => {
    const scrapes = await addExporter(new Scrapes(DEMO_HISTORY / MINUTE + 8, 4), demoScenario(DEMO_HISTORY), {
      wanted,
    });
    const once = [
      ...[
        'SeriesLeak worker-2',
        'StatsHang worker-3',
        'StreamLeak worker-4',
        'ConnectionLeak worker-5',
        'GoroutineLeak worker-6',
      ],
      ...[
        'HeapLeak worker-7',
        'UnexplainedGrowth worker-8',
        'RuntimeLeak worker-9',
        'NodeLeak worker-13',
        'ChurnLeak control-plane-1',
        'ContainerLeak checkout',
        'OomSpike tiller-proxy',
        'NodePressure worker-12',
        'OomKill storefront',
      ],
    ];
    await tell(t, scrapes, { notified: once, firing: { 608: once } });
  },
);

t.test('the real exporter: a spike alerts at once, and resolves an hour after the kill', async (t) => {
  const container = {
    namespace: 'kubeapps',
    workload: 'tiller',
    name: 'proxy',
    limitBytes: 128 * MiB,
    baseBytes: 45 * MiB,
    spikes: [HOUR],
  };
  const scrapes = await addExporter(
    new Scrapes(130, 2),
    { nodes: [{ name: 'a', pods: 3, containers: [container] }] },
    { wanted },
  );
  await tell(t, scrapes, {
    notified: ['OomSpike tiller'],
    firing: { 58: [], 64: ['OomSpike tiller'], 130: [] },
  });
});

t.test(
  'the real exporter restarts cold: alerts hold through the outage and the warm-up, and resolve with the fault',
  async (t) => {
    const heap = { cause: 'heap-leak', at: 0, perHour: 40 * MiB };
    const nodes = [
      { name: 'still-sick', pods: 3, faults: [heap] },
      { name: 'cured', pods: 3, faults: [{ ...heap, until: 8 * HOUR }] },
    ];
    const scrapes = await addExporter(
      new Scrapes(19 * 60, 5),
      { nodes, interval: 120 },
      { wanted, outages: [[480, 540]] },
    );
    const both = ['HeapLeak still-sick', 'HeapLeak cured'];
    await tell(t, scrapes, {
      notified: [...both, 'Absent'],
      firing: { 530: [...both, 'Absent'], 600: both, 1140: [both[0]] },
    });
  },
);

t.test('with both sets loaded, a fault notifies once', async (t) => {
  const scenario = {
    nodes: [{ name: 'a', pods: 3, faults: [{ cause: 'stream-leak', at: 600, perHour: 600 }] }],
  };
  const scrapes = addComponents(new Scrapes(120, 5), scenario);
  await tell(t, scrapes, { sets: ['rulesOnly'], notified: ['StreamLeakSuspected a'] });
  await tell(t, await addExporter(scrapes, scenario, { wanted }), {
    sets: ['exporter', 'rulesOnly'],
    notified: ['StreamLeak a'],
  });
});

t.test('two replicas, a missed scrape and a replaced pod give one alert, with its evidence', async (t) => {
  const scrapes = new Scrapes(30);
  const lives = { one: (minute) => minute < 12 && minute !== 9 && 1, two: during(0, 8), three: during(15) };
  for (const [instance, alive] of Object.entries(lives)) {
    const labels = { cause: 'series-leak', ...kubelet('a'), instance };
    const detected = (value) => (minute) => minute < 25 && alive(minute) && value;
    polling(scrapes, ['a'], alive, { instance })
      .add('kubeleak_finding', labels, detected(1))
      .add('kubeleak_finding_info', { ...labels, culprit: 'reflector_*' }, detected(1))
      .add('kubeleak_finding_growth_items_per_second', labels, detected(0.4))
      .add('kubeleak_finding_growth_bytes_per_second', labels, detected((17 * MiB) / HOUR))
      .add('kubeleak_finding_exhaustion_timestamp_seconds', labels, detected(48 * HOUR + 6 * MINUTE));
  }
  await tell(t, scrapes, {
    notified: ['SeriesLeak a'],
    firing: { 4: [], 5: ['SeriesLeak a'], 24: ['SeriesLeak a'], 25: [] },
    says: [
      [
        6,
        'SeriesLeak',
        kubelet('a'),
        'The kubelet on a adds metric series and never removes them. They belong to reflector_*. The rate is 1.44k series an hour. Memory grows by 17MiB an hour. Memory runs out in about 2d 0h 0m 0s.',
      ],
    ],
  });
});

t.test('a removed node resolves, but the nodes of a missing shard do not', async (t) => {
  const scrapes = new Scrapes(70, 2);
  for (const [cluster, secondShard] of [
    ['whole', during(0)],
    ['broken', during(0, 20)],
  ]) {
    scrapes
      .add('kubeleak_shards', { cluster, shard: '0' }, 2)
      .add('kubeleak_shards', { cluster, shard: '1' }, (minute) => secondShard(minute) && 2);
    find(polling(scrapes, [cluster], during(0, 20), { cluster }), 'heap-leak', cluster, during(0, 20), {
      cluster,
    });
  }
  await tell(t, scrapes, {
    notified: ['HeapLeak whole', 'HeapLeak broken', 'Absent'],
    firing: { 30: ['HeapLeak whole', 'HeapLeak broken'], 70: ['HeapLeak broken', 'Absent'] },
  });
});

t.test('kubeleak that was never scraped is absent', async (t) => {
  await tell(t, new Scrapes(16).add('up', { job: 'other' }, 1), {
    notified: ['Absent'],
    firing: { 14: [], 15: ['Absent'] },
  });
});

t.test('containers alert by workload, and only an unknown that may be theirs holds them', async (t) => {
  const scrapes = polling(new Scrapes(40, 2), ['a', 'b', 'c']);
  const container = (workload, node) => ({
    cause: 'container-leak',
    node,
    namespace: 'shop',
    workload,
    pod: `${workload}-${node}`,
    container: 'app',
  });
  for (const labels of [container('cart', 'a'), container('cart', 'b'), container('search', 'c')])
    scrapes.add('kubeleak_finding', labels, during(0, 10));
  scrapes.add(
    'kubeleak_unknown',
    { cause: 'container-leak', ...kubelet('b'), reason: 'warming-up' },
    during(10, 30),
  );
  scrapes.add('kubeleak_unknown', { cause: 'container-leak', node: 'c', reason: 'few-samples' }, during(0));
  const both = ['ContainerLeak cart', 'ContainerLeak search'];
  await tell(t, scrapes, { notified: both, firing: { 8: both, 28: [both[0]], 30: [] } });
});

t.test('one cause on many nodes is one alert, until the last is repaired', async (t) => {
  const nodes = ['a', 'b', 'c', 'd'];
  const scrapes = polling(new Scrapes(30), [...nodes, 'e']);
  for (const [index, node] of nodes.entries()) {
    find(scrapes, 'heap-leak', node, during(0, node === 'd' ? 25 : 15));
    scrapes.add('kubeleak_target_info', { ...kubelet(node), version: index < 3 ? 'v1.36.1' : 'v1.35.0' }, 1);
  }
  find(scrapes, 'stream-leak', 'e', during(0));
  const fleet = { component: 'kubelet', scope: 'fleet' };
  await tell(t, scrapes, { backwards: true, notified: ['HeapLeak fleet', 'StreamLeak e'] });
  await tell(t, scrapes, {
    notified: ['HeapLeak fleet', 'StreamLeak e'],
    firing: { 24: ['HeapLeak fleet', 'StreamLeak e'], 25: ['StreamLeak e'] },
    says: [
      [
        10,
        'HeapLeak',
        fleet,
        'On 4 node(s): The live heap of a process keeps growing. 3 with kubelet v1.36.1. 1 with kubelet v1.35.0. Among them: a b c d',
      ],
      [
        20,
        'HeapLeak',
        fleet,
        'On 1 node(s): The live heap of a process keeps growing. 1 with kubelet v1.35.0. Among them: d',
      ],
    ],
  });
});

t.test(
  "exhaustion takes the warning's place with no gap and does not flap; a hang stays a hang",
  async (t) => {
    const scrapes = polling(new Scrapes(50), ['slow', 'sudden', 'hung', 'off']);
    const runsOut = (cause, node, hoursLeft) =>
      find(scrapes, cause, node, 1).add(
        'kubeleak_finding_exhaustion_timestamp_seconds',
        { cause, ...kubelet(node) },
        (minute) => minute * MINUTE + hoursLeft(minute) * HOUR,
      );
    runsOut('stream-leak', 'slow', (minute) => (minute < 10 ? 20 : minute < 20 || minute % 2 ? 3 : 5));
    runsOut('heap-leak', 'sudden', (minute) => (minute < 12 ? 1 : 30));
    runsOut('stats-hang', 'hung', () => 1);
    // Its node went off, and left a forecast that comes due by itself.
    runsOut('goroutine-leak', 'off', (minute) => 4.3 - minute / 60).add(
      'kubeleak_unknown',
      { cause: 'goroutine-leak', ...kubelet('off'), reason: 'connection' },
      1,
    );
    const container = {
      cause: 'container-leak',
      node: 'slow',
      namespace: 'shop',
      workload: 'cart',
      container: 'app',
    };
    scrapes
      .add('kubeleak_finding', container, 1)
      .add('kubeleak_finding_exhaustion_timestamp_seconds', container, HOUR);
    const always = ['StatsHang hung', 'ContainerLeak cart', 'GoroutineLeak off'];
    const notified = [
      ...always,
      'StreamLeak slow',
      'MemoryRunningOut slow',
      'MemoryRunningOut sudden',
      'HeapLeak sudden',
    ];
    await tell(t, scrapes, { backwards: true, notified });
    await tell(t, scrapes, {
      notified,
      firing: {
        11: [...always, 'StreamLeak slow', 'MemoryRunningOut sudden'],
        50: [...always, 'MemoryRunningOut slow', 'HeapLeak sudden'],
      },
      says: [
        [
          19,
          'MemoryRunningOut',
          { ...kubelet('slow'), cause: 'stream-leak' },
          "The kubelet on slow will use up the node's memory in about 3h 0m 0s. The cause is stream-leak.",
        ],
      ],
    });
  },
);

t.test('kubeleak is blind only to a node that should answer', async (t) => {
  const excuses = ['new', 'deleting', 'not-ready', 'virtual'];
  const scrapes = polling(new Scrapes(32, 2), ['refuses', 'hung', ...excuses], () => 0);
  polling(scrapes, ['one-replica-sees'], () => 0, { instance: 'a' });
  polling(scrapes, ['one-replica-sees'], () => 1, { instance: 'b' });
  for (const reason of excuses) scrapes.add('kubeleak_node_excused', { node: reason, reason }, 1);
  find(scrapes, 'stats-hang', 'hung', 1)
    .add('kubeleak_unknown', { cause: 'heap-leak', ...kubelet('refuses'), reason: 'forbidden' }, 1)
    .add('kubeleak_target_up', { node: 'kubeadm', component: 'controller-manager', path: '/metrics' }, 0)
    .add('kubeleak_source_up', { source: 'controller-managers' }, 0)
    .add('kubeleak_source_up', { source: 'pods' }, 0);
  await tell(t, scrapes, {
    notified: ['Blind refuses', 'StatsHang hung', 'WatchFailing'],
    says: [
      [
        16,
        'Blind',
        kubelet('refuses'),
        'The kubelet on refuses cannot be read by kubeleak, so a leak there would go unseen. The reason is: forbidden.',
      ],
    ],
  });
});

t.test(
  'blindness holds through a missed scrape and an outage of kubeleak, and resolves on an answer',
  async (t) => {
    const away = (minute) => minute === 18 || (minute >= 24 && minute < 36);
    const scrapes = polling(new Scrapes(50, 2), ['a'], (minute) => !away(minute) && Number(minute >= 46));
    await tell(t, scrapes, {
      notified: ['Blind a'],
      firing: { 18: ['Blind a'], 34: ['Blind a'], 44: ['Blind a'], 46: [] },
    });
  },
);

t.test('the real exporter: stats are slow only when they are so again and again', async (t) => {
  const nodes = [
    { name: 'slow', statsSeconds: 8 },
    { name: 'windows', statsSeconds: 2 },
    { name: 'one-lost', events: [{ kind: 'lost-request', at: 600, until: 630 }] },
    { name: 'hung', faults: [{ cause: 'stats-hang', at: 300, until: 2400, perHour: 240 }] },
  ].map((node) => ({ pods: 3, ...node }));
  const scrapes = await addExporter(new Scrapes(90, 2), { nodes }, { wanted: /^kubeleak_(?!family_series)/ });
  await tell(t, scrapes, {
    notified: ['StatsSlow slow', 'StatsHang hung'],
    firing: { 90: ['StatsSlow slow'] },
  });
});

t.test('growth over a day and a week, and what only looks like it', async (t) => {
  const day = 24 * 60;
  const scrapes = new Scrapes(6 * day + 180, 30);
  const wave = (minute) => Math.sin((2 * Math.PI * minute) / day);
  const shapes = {
    fast: { memory: (minute) => (200 * minute) / day },
    slow: { memory: (minute) => (30 * minute) / day + 20 * wave(minute) },
    series: { memory: (minute) => (30 * minute) / day, series: (minute) => (480 * minute) / day },
    named: { memory: (minute) => (200 * minute) / day },
    cycle: { memory: (minute) => 90 * wave(minute) },
    step: { memory: (minute) => (minute > 3 * day ? 400 : 0) },
    filling: { memory: (minute) => (30 * minute) / day, pods: (minute) => (12 * minute) / day },
  };
  for (const [node, { memory, series = () => 0, pods = () => 0 }] of Object.entries(shapes)) {
    polling(scrapes, [node])
      .add(
        'kubeleak_target_resident_memory_bytes',
        kubelet(node),
        (minute) => (GiB / MiB + memory(minute)) * MiB,
      )
      .add('kubeleak_series', { ...kubelet(node), path: '/metrics' }, (minute) => 1000 + series(minute))
      .add('kubeleak_node_pods', { node }, (minute) => 10 + pods(minute));
  }
  for (const [family, perMinute] of [
    ['leaky_total', 0.1],
    ['(other)', 0.2],
  ]) {
    scrapes.add(
      'kubeleak_family_series',
      { ...kubelet('series'), path: '/metrics', family },
      (minute) => minute * perMinute,
    );
  }
  find(scrapes, 'heap-leak', 'named', 1);
  // These two are findings, but too slow for their causes' alerts.
  for (const [cause, node, unit, perDay] of [
    ['heap-leak', 'slow', 'bytes', 30 * MiB],
    ['series-leak', 'series', 'items', 480],
  ]) {
    find(scrapes, cause, node, 1).add(
      `kubeleak_finding_growth_${unit}_per_second`,
      { cause, ...kubelet(node) },
      perDay / (24 * HOUR),
    );
  }
  await tell(t, scrapes, {
    notified: ['MemoryGrowthDay fast', 'MemoryGrowthWeek slow', 'SeriesGrowthWeek series', 'HeapLeak named'],
    says: [
      [
        2 * day,
        'MemoryGrowthDay',
        kubelet('fast'),
        'The kubelet on fast has grown all day, lately by 200 MiB a day.',
      ],
      [
        scrapes.minutes,
        'MemoryGrowthWeek',
        kubelet('slow'),
        'The kubelet on slow has grown all week, lately by 30 MiB a day. kubeleak has found a slow heap-leak in it.',
      ],
      [
        scrapes.minutes,
        'SeriesGrowthWeek',
        kubelet('series'),
        'The kubelet on series has added metric series all week, lately 480 a day. The family that grew most is leaky_total.',
      ],
    ],
  });
});

t.test("tuning takes effect, and the user's text stays text", async (t) => {
  const text = '{{ query "up" }} "quoted" \\ `x`\n- no: #{{{';
  const alerting = {
    clusterLabel: 'site',
    url: 'https://leaks.example/east/',
    annotationTemplates: {
      dashboard: 'https://grafana.example/d/kubeleak-node?var-node={{ $labels.node | urlquery }}',
    },
    selectors: { kubeleak: 'team="a\\"} or vector(1) #"' },
    alerts: {
      KubeleakHeapLeak: {
        for: '1m',
        severity: 'info',
        labels: { team: text },
        annotations: { note: text },
        annotationTemplates: { nodes: '{{ $value }} {a}' },
      },
      KubeleakMemoryRunningOut: { enabled: false },
    },
  };
  const { exporter } = await generated({ alerting });
  const ours = { team: 'a"} or vector(1) #', site: 'east' };
  const scrapes = find(
    find(polling(new Scrapes(8), ['a'], 1, ours), 'heap-leak', 'a', 1, ours),
    'heap-leak',
    'not-selected',
    1,
  );
  scrapes.add(
    'kubeleak_finding_exhaustion_timestamp_seconds',
    { cause: 'heap-leak', ...kubelet('a'), ...ours },
    0,
  );
  await tell(t, scrapes, {
    files: [exporter],
    notified: ['HeapLeak a'],
    says: [
      [
        1,
        'HeapLeak',
        { ...kubelet('a'), site: 'east', severity: 'info', team: text },
        'The kubelet on a keeps more and more objects alive on its heap.',
        {
          note: text,
          nodes: '1 {a}',
          dashboard: 'https://grafana.example/d/kubeleak-node?var-node=a',
          runbook_url:
            'https://leaks.example/east/runbooks/KubeleakHeapLeak?cause=heap-leak&node=a&component=kubelet',
          finding_url: 'https://leaks.example/east/finding?cause=heap-leak&node=a&component=kubelet',
        },
      ],
    ],
  });
});

t.test('no alert goes untested', async (t) => assertEachFiredAndKeptQuiet(t, 'exporter'));
