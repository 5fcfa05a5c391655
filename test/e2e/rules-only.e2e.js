import t from '#tap';
import { GiB, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { assertEachFiredAndKeptQuiet, generated, tell } from '../support/promtool.js';
import { addComponents, addContainer, during, JOBS, Scrapes } from '../support/scrapes.js';

const sets = ['rulesOnly'];
const node = (name, more) => ({ name, pods: 12, families: 5, ...more });
const sick = (cause, perHour, more) => node(cause, { faults: [{ cause, at: HOUR, perHour, ...more }] });

t.test('each simulated fault is suspected once, by the most specific rule', async (t) => {
  const scenario = {
    nodes: [
      sick('stream-leak', 20 * 60),
      // One failed scrape, which counts no series, must not resolve it.
      { ...sick('series-leak', 60 * 24), events: [{ kind: 'down', at: 14 * HOUR, until: 14 * HOUR + 60 }] },
      sick('connection-leak', 50, { every: 30 * MINUTE }),
      sick('goroutine-leak', 100),
      sick('heap-leak', 12 * MiB),
      sick('unexplained-growth', 12 * MiB),
      sick('stats-hang', 240, { metricsToo: true }),
      node('summary-hang', { version: 'v1.25.3', faults: [{ cause: 'stats-hang', at: HOUR, perHour: 240 }] }),
    ],
    controllerManagers: [
      { name: 'leader', faults: [{ cause: 'churn-leak', at: HOUR, perHour: 60 * MiB }] },
      { name: 'standby' },
    ],
    churn: { podsPerHour: 1000 },
  };
  const notified = [
    ...[
      'StreamLeakSuspected stream-leak',
      'SeriesLeakSuspected series-leak',
      'ConnectionLeakSuspected connection-leak',
    ],
    ...[
      'GoroutineLeakSuspected goroutine-leak',
      'HeapLeakSuspected heap-leak',
      'UnexplainedGrowthSuspected unexplained-growth',
    ],
    ...['StatsHangSuspected stats-hang', 'StatsHangSuspected summary-hang', 'ChurnLeakSuspected leader'],
  ];
  const scrapes = addComponents(new Scrapes(16 * 60, 5), scenario);
  await tell(t, scrapes, { sets, notified, firing: { 960: notified } });
});

t.test(
  'a leak that stops, or is restarted away, resolves and does not come back under another name',
  async (t) => {
    const nodes = [
      sick('stream-leak', 1200, { until: 13 * HOUR }),
      { ...sick('goroutine-leak', 300, { until: 13 * HOUR }), restarts: [13 * HOUR] },
    ];
    const notified = ['StreamLeakSuspected stream-leak', 'GoroutineLeakSuspected goroutine-leak'];
    await tell(t, addComponents(new Scrapes(19 * 60, 5), { nodes }), {
      sets,
      notified,
      firing: { 775: notified, 840: [] },
    });
  },
);

t.test('two days of a healthy simulated cluster raise nothing', async (t) => {
  const event = (name, kind, more) => node(name, { events: [{ kind, at: 14 * HOUR, ...more }] });
  const scenario = {
    nodes: [
      node('steady'),
      node('warming-up', { age: 0 }),
      node('restarting', { restarts: [5, 13, 14, 30].map((hours) => hours * HOUR) }),
      node('daily-cycle', { pods: 70, dailySwing: 0.6 }),
      event('filling-slowly', 'pods', { size: 98, seconds: 13 * HOUR }),
      event('filling-fast', 'pods', { size: 98, seconds: 1.2 * HOUR }),
      event('one-step', 'step', { size: 4 }),
      event('burst', 'burst', { size: 300, seconds: 5 * MINUTE }),
      event('down', 'down', { until: 17 * HOUR }),
      event('cut-off', 'cut-off', { until: 17 * HOUR }),
      event('forbidden', 'forbidden', { until: 17 * HOUR }),
    ],
    controllerManagers: [
      { name: 'old-leader', events: [{ kind: 'lead', at: 20 * HOUR, size: 0 }] },
      { name: 'new-leader', events: [{ kind: 'lead', at: 20 * HOUR }] },
    ],
    churn: { podsPerHour: 200 },
  };
  const scrapes = addComponents(new Scrapes(48 * 60, 10), scenario);
  await tell(t, scrapes, { sets, notified: [], unrecorded: ['{__name__=~".+:kubeleak_.+", node="steady"}'] });
});

t.test('a daily cycle that pods do not explain is known by the second day', async (t) => {
  const labels = { ...JOBS.kubelet, node: 'a' };
  // The first climb is cut off, as the rule cannot know it from a leak.
  const memory = (minute) => (400 - 150 * Math.cos((2 * Math.PI * (minute + 8 * 60)) / 1440)) * MiB;
  const scrapes = new Scrapes(54 * 60, 30)
    .add('process_resident_memory_bytes', labels, memory)
    .add('kubelet_running_pods', labels, 20);
  for (const backwards of [false, true]) await tell(t, scrapes, { sets, backwards, notified: [] });
});

t.test(
  'when each step sees only earlier results, a leak alerts once, and new pods still explain growth',
  async (t) => {
    const scrapes = new Scrapes(150, 2);
    for (const [name, podsAMinute] of Object.entries({ leaky: 0, filling: 1 })) {
      const labels = { ...JOBS.kubelet, node: name };
      scrapes
        .add('kubelet_http_inflight_requests', { ...labels, path: 'exec' }, (minute) => 2 * minute)
        .add('kubelet_running_pods', labels, (minute) => 10 + podsAMinute * minute);
    }
    const notified = ['StreamLeakSuspected leaky'];
    await tell(t, scrapes, { sets, backwards: true, notified, firing: { 150: notified } });
  },
);

t.test('containers: a leak is never called a spike, and warm-up is neither', async (t) => {
  const scrapes = new Scrapes(500, 5);
  addContainer(scrapes, 'leaky-7d9f8b6c5d-x2x9z', (minute) => 112 + (minute % 240) * (400 / 240), [240, 480]);
  addContainer(scrapes, 'spiky-7d9f8b6c5d-b4kq8', () => 60, [100]);
  addContainer(scrapes, 'spiky-7d9f8b6c5d-zz7wv', () => 60, [110]);
  addContainer(scrapes, 'settles-0', (minute) => 480 - 400 * Math.exp(-minute / 40));
  addContainer(scrapes, 'killed-long-ago-0', () => 60, [0]);
  addContainer(scrapes, 'saws-0', (minute) => 300 + (minute % 15) * 10);
  const job = {
    ...JOBS.state,
    namespace: 'shop',
    pod: 'report-29461380-h7c2n',
    container: 'app',
    reason: 'OOMKilled',
  };
  scrapes.add('kube_pod_container_status_terminated_reason', job, during(300));
  const spiky = { namespace: 'shop', workload: 'spiky', container: 'app' };
  await tell(t, scrapes, {
    sets,
    notified: ['ContainerLeakSuspected leaky', 'OomSpikeSuspected spiky', 'OomSpikeSuspected report'],
    firing: {
      210: ['ContainerLeakSuspected leaky'],
      260: ['ContainerLeakSuspected leaky'],
      500: ['ContainerLeakSuspected leaky'],
    },
    says: [
      [
        120,
        'OomSpikeSuspected',
        spiky,
        'Container app of shop/spiky was OOM-killed in 2 pod(s) within the hour, and no long growth came before.',
      ],
    ],
  });
});

t.test(
  "containers: a full node's victims are one alert, and a kill near the limit is no spike",
  async (t) => {
    const scrapes = new Scrapes(240, 5);
    const place = (pod, node) =>
      scrapes.add('kube_pod_info', { ...JOBS.state, namespace: 'shop', pod, node }, 1);
    const pressure = { ...JOBS.state, node: 'full', condition: 'MemoryPressure', status: 'true' };
    scrapes.add('kube_node_status_condition', pressure, (minute) => Number(minute >= 95 && minute < 110));
    for (const [pod, node, mebibytes] of [
      ['chosen-0', 'full', 60],
      ['spiky-0', 'roomy', 60],
      ['brimming-0', 'roomy', 500],
    ]) {
      addContainer(scrapes, pod, () => mebibytes, [100]);
      place(pod, node);
    }
    for (const [pod, node] of [
      ['evicted-0', 'full'],
      ['evicted-for-disk-0', 'roomy'],
    ]) {
      scrapes.add(
        'kube_pod_status_reason',
        { ...JOBS.state, namespace: 'shop', pod, reason: 'Evicted' },
        (minute) => Number(minute >= 100),
      );
      place(pod, node);
    }
    await tell(t, scrapes, {
      sets,
      notified: ['NodePressureSuspected full', 'OomSpikeSuspected spiky', 'OomKillSuspected brimming'],
      firing: { 240: [] },
      says: [
        [
          120,
          'NodePressureSuspected',
          { node: 'full', component: 'kubelet' },
          'Node full has lost 2 container(s) or pod(s) within the hour because it ran out of memory.',
        ],
      ],
    });
  },
);

t.test('a kubelet about to fill its node pages; one with room does not', async (t) => {
  const scrapes = new Scrapes(90, 5);
  for (const [name, capacity] of [
    ['full', 4 * GiB],
    ['roomy', 64 * GiB],
  ]) {
    scrapes
      .add('process_resident_memory_bytes', { ...JOBS.kubelet, node: name }, (minute) => (minute * GiB) / 120)
      .add('container_memory_working_set_bytes', { ...JOBS.cadvisor, node: name, container: 'app' }, 2 * GiB)
      .add('kube_node_status_capacity', { ...JOBS.state, node: name, resource: 'memory' }, capacity);
  }
  await tell(t, scrapes, {
    sets,
    notified: ['MemoryRunningOutSuspected full'],
    says: [
      [
        90,
        'MemoryRunningOutSuspected',
        { node: 'full', component: 'kubelet' },
        "The kubelet on full grows fast enough to use up the node's memory in about 2h 30m 0s.",
      ],
    ],
  });
});

t.test('one cause on many nodes is one alert, with the version', async (t) => {
  const nodes = ['a', 'b', 'c'].map((name) => ({
    ...sick('stream-leak', 600, { at: 0 }),
    name,
    version: 'v1.30.2',
  }));
  await tell(t, addComponents(new Scrapes(90, 5), { nodes }), {
    sets,
    notified: ['StreamLeakSuspected fleet'],
    says: [
      [
        90,
        'StreamLeakSuspected',
        { component: 'kubelet', scope: 'fleet' },
        'On 3 node(s): Streams to a kubelet are opened and never closed. 3 with kubelet v1.30.2. Among them: a b c',
      ],
    ],
  });
});

t.test('a native sidecar is as any container', async (t) => {
  const scrapes = new Scrapes(250, 5);
  addContainer(scrapes, 'leaky-0', (minute) => 112 + (minute % 240) * (400 / 240), [240]);
  addContainer(scrapes, 'spiky-0', () => 60, [100]);
  scrapes.series = new Map(
    [...scrapes.series].map(([series, values]) => [
      series.replace('kube_pod_container', 'kube_pod_init_container'),
      values,
    ]),
  );
  await tell(t, scrapes, { sets, notified: ['ContainerLeakSuspected leaky', 'OomSpikeSuspected spiky'] });
});

t.test(
  'the control plane and a named job: a leak is one alert for the job, and traffic is none',
  async (t) => {
    const scrapes = new Scrapes(40 * 60, 20);
    const after = (minute) => Math.max(0, minute - 24 * 60) / 60;
    const add = (job, metric, value) => {
      for (const instance of ['a', 'b']) scrapes.add(metric, { job, instance }, value);
    };
    const resident = 'process_resident_memory_bytes';
    add('apiserver', 'go_goroutines', (minute) => 4000 + 500 * after(minute));
    add('apiserver', resident, (minute) => (4000 + 80 * after(minute)) * MiB);
    add('kube-scheduler', 'go_memstats_next_gc_bytes', (minute) => (100 + 20 * after(minute)) * MiB);
    add('kube-etcd', 'process_open_fds', (minute) => 200 + 50 * after(minute));
    add('argocd-metrics', resident, (minute) => (500 + 30 * after(minute)) * MiB);
    add('unnamed', resident, (minute) => (500 + 30 * after(minute)) * MiB);
    add(
      'coredns',
      resident,
      (minute) => (400 - 150 * Math.cos((2 * Math.PI * (minute + 8 * 60)) / 1440)) * MiB,
    );
    add('kube-etcd', resident, (minute) => (8000 + 10 * after(minute)) * MiB);
    const { rulesOnly } = await generated({ alerting: { jobs: { argocd: 'job="argocd-metrics"' } } });
    await tell(t, scrapes, {
      files: [rulesOnly],
      notified: [
        'GoroutineLeakSuspected apiserver',
        'HeapLeakSuspected scheduler',
        'ConnectionLeakSuspected etcd',
        'UnexplainedGrowthSuspected argocd',
      ],
      says: [
        [
          2400,
          'GoroutineLeakSuspected',
          { component: 'apiserver', target: 'apiserver' },
          'The apiserver gains 500 goroutines an hour.',
        ],
        [
          2400,
          'UnexplainedGrowthSuspected',
          { component: 'process', target: 'argocd' },
          'The process argocd grows by 30 MiB an hour, and no other rule explains it.',
        ],
      ],
    });
  },
);

t.test('no alert goes untested', async (t) => assertEachFiredAndKeptQuiet(t, 'rulesOnly'));
