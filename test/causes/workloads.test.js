import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { observeSeries } from '#src/check/files.js';
import { Run } from '#src/check/run.js';
import { daily, T0 } from '../support/series.js';
import { causesOf, DAY, GiB, HOUR, MiB, MINUTE, near } from '../support/story.js';

const STEP = 10 * MINUTE;

/** Plays pods of one workload. Each is { name, from, to, image, mib(age) }. */
function play(pods, seconds, { kind = 'Deployment', limitBytes = 4 * GiB } = {}) {
  const monitor = createMonitor({ ...defaultSettings(), keepEnded: true });
  for (let time = 0; time <= seconds; time += STEP) {
    const event = (type, { name, image }) => {
      const containers = [{ name: 'app', image, limitBytes, kills: [] }];
      const pod = {
        namespace: 'shop',
        name,
        uid: name,
        node: 'n',
        workload: { kind, name: 'quotes' },
        containers,
      };
      monitor.ingest({ kind: 'pod', time: T0 + time, type, pod });
    };
    for (const pod of pods) if (pod.to === time) event('DELETED', pod);
    for (const pod of pods) if (pod.from === time) event('ADDED', pod);
    const running = pods.filter(({ from, to = Infinity }) => from <= time && time < to);
    const memory = running.map(({ name, from, mib }) => ({
      namespace: 'shop',
      name,
      uid: name,
      containers: [{ name: 'app', startTime: T0 + from, rssBytes: MiB * mib(time - from), limitBytes }],
    }));
    const summary = { availableBytes: 64 * GiB, system: [], pods: memory };
    monitor.ingest({
      kind: 'sample',
      time: T0 + time,
      node: 'n',
      component: 'kubelet',
      path: '/stats/summary',
      summary,
    });
  }
  return monitor.report();
}

const flat = () => 300;
const climbing = (age) => 300 + (10 * age) / HOUR;
/** A rollout every 8 hours, to the next version. */
const rollouts = (shapes, replicas = 1) =>
  shapes.flatMap((mib, index) =>
    Array.from({ length: replicas }, (_, replica) => ({
      name: `quotes-${index}-${replica}`,
      image: `quotes:${index}`,
      from: index * 8 * HOUR,
      to: (index + 1) * 8 * HOUR,
      mib,
    })),
  );

t.test(
  'a leak that rollouts hide is one finding, with its pods and the image that it began with',
  async (t) => {
    for (const replicas of [1, 3]) {
      const { findings } = play(rollouts([flat, flat, ...Array(5).fill(climbing)], replicas), 55 * HOUR);
      t.same(causesOf(findings), ['container-leak']);
      const [{ subject, since, replicas: shared, bytesPerSecond }] = findings;
      t.same(
        [shared.firstImage, shared.earlierImage, shared.pods.length],
        ['quotes:2', 'quotes:1', 4 * replicas + 1],
      );
      t.match(subject.pod, /^quotes-6-/, 'it is about the pod that runs now');
      t.ok(since - T0 < 40 * HOUR, 'from the third pod that climbs');
      near(t, bytesPerSecond * HOUR, 10 * MiB, 0.05, 'rate');
    }
  },
);

t.test('a rollout that cures it leaves it recovering, and then ends it', async (t) => {
  const pods = rollouts([...Array(4).fill(climbing), flat]);
  t.match(play(pods, 33 * HOUR).findings, { length: 1, 0: { recovering: true, exhaustion: undefined } });
  t.same(causesOf(play(pods, 39 * HOUR).findings), ['container-leak (ended)']);
  t.same(
    causesOf(play(pods.slice(0, 4), 33 * HOUR).findings),
    ['container-leak (ended)'],
    'as does deleting it',
  );
});

t.test('pods that warm up, replicas on one day of traffic and Jobs are no evidence of a leak', async (t) => {
  t.same(
    play(rollouts(Array(6).fill((age) => 600 - 300 * Math.exp(-age / (2 * HOUR)))), 47 * HOUR).findings,
    [],
  );
  t.same(play(rollouts([climbing, climbing], 8), 15 * HOUR).findings, []);
  t.same(play(rollouts(Array(6).fill(climbing)), 47 * HOUR, { kind: 'CronJob' }).findings, []);
});

t.test('a young replica is named early once an older one has shown the leak', async (t) => {
  const pods = [
    { name: 'old', from: 0, mib: climbing },
    { name: 'young', from: 20 * HOUR, mib: climbing },
    { name: 'calm', from: 20 * HOUR, mib: flat },
  ];
  const { findings } = play(pods, 24 * HOUR);
  t.same(
    findings.map(({ subject, replicas }) => [subject.pod, replicas.pods.length]),
    [
      ['old', 2],
      ['young', 2],
    ],
  );
});

t.test('a leak is named however far the limit; a first climb waits unless it is manyfold', async (t) => {
  const far = { limitBytes: 512 * GiB };
  const alone = (mib, seconds) => causesOf(play([{ name: 'a', from: 0, mib }], seconds, far).findings);
  t.same(
    alone((age) => 300 + (20 * age) / DAY, 6 * DAY),
    ['container-leak'],
  );
  t.same(
    alone((age) => 300 + daily(600, age), 4 * DAY),
    [],
  );
  t.same(
    alone((age) => 300 + (60 * age) / HOUR, 8 * HOUR),
    [],
  );
  t.same(
    alone((age) => 300 + (600 * age) / HOUR, 5 * HOUR),
    ['container-leak'],
  );
});

t.test('a climb far below what the container has held before must be the larger', async (t) => {
  const far = { limitBytes: 512 * GiB };
  const after = (burst, seconds) => {
    const mib = (age) => (age === HOUR ? burst : 100) + (100 * Math.max(0, age - DAY)) / HOUR;
    return causesOf(play([{ name: 'a', from: 0, mib }], DAY + seconds, far).findings);
  };
  t.same(after(100, 6 * HOUR), ['container-leak']);
  t.same(after(3000, 6 * HOUR), []);
  t.same(after(3000, 20 * HOUR), ['container-leak']);
});

t.test('a quarter gained in two days is a leak after a level day, and else may be drift', async (t) => {
  const after = (before, days) => {
    const mib = (age) => (age < DAY ? before(age) : 1000 + (125 * (age - DAY)) / DAY);
    return causesOf(
      play([{ name: 'a', from: 0, mib }], (1 + days) * DAY, { limitBytes: 512 * GiB }).findings,
    );
  };
  const wandering = (age) => 1000 + 100 * Math.sin((Math.PI * age) / DAY) ** 8;
  t.same(
    after(() => 1000, 2),
    ['container-leak'],
  );
  t.same(after(wandering, 2), []);
  t.same(after(wandering, 4), ['container-leak']);
});

t.test('what rises without a verdict is listed with its figures, the fastest first', async (t) => {
  const pods = [climbing, flat, (age) => 300 + (50 * age) / HOUR].map((mib, index) => ({
    name: `p${index}`,
    from: 0,
    mib,
  }));
  const { findings, growing } = play(pods, HOUR);
  t.same(findings, []);
  t.same(
    growing.map(({ subject, bytesPerSecond }) => [subject.pod, Math.round((bytesPerSecond * HOUR) / MiB)]),
    [
      ['p2', 50],
      ['p0', 10],
    ],
  );
});

function timeSeries(name, labels, seconds, mib, limitBytes) {
  const times = Float64Array.from({ length: seconds / STEP }, (_, index) => T0 + index * STEP);
  return { name, labels, times, values: times.map((time) => MiB * mib(time - T0)), limitBytes };
}
function judged(...series) {
  const run = new Run(defaultSettings());
  observeSeries(run, 'file', series);
  return run.conclude().report;
}

t.test(
  'a time series is a container leak where its labels name one, and otherwise unexplained',
  async (t) => {
    const labels = { namespace: 'shop', pod: 'cart-0', container: 'api' };
    const { findings, unknown } = judged(
      timeSeries('cart', labels, 2 * DAY, climbing, GiB),
      timeSeries('host', {}, 2 * DAY, climbing),
      timeSeries('calm', {}, 2 * DAY, flat),
      timeSeries('brief', {}, HOUR, climbing),
      timeSeries('empty', {}, DAY, () => NaN),
    );
    t.same(
      findings.map(({ cause, subject }) => [cause, subject.series]),
      [
        ['container-leak', 'cart'],
        ['unexplained-growth', 'host'],
      ],
    );
    near(t, findings[0].exhaustion - T0, 72.4 * HOUR, 0.02, 'when it reaches its limit');
    t.same(
      unknown.map(({ subject, reason }) => [subject.series, reason]),
      [
        ['empty', 'few-samples'],
        ['brief', 'warming-up'],
      ],
    );
  },
);

t.test('restarts that a file does not state, and pods in columns of their own, hide no leak', async (t) => {
  t.same(causesOf(judged(timeSeries('saw', {}, 45 * HOUR, (time) => climbing(time % (8 * HOUR)))).findings), [
    'unexplained-growth',
  ]);
  const columns = ['b2c4d', 'f5g6h', 'j7k8l', 'm9n2p', 'q4r5s'].map((suffix, index) => {
    const pod = `quotes-5d7f9c8b4-${suffix}`;
    const own = (time) => (Math.floor(time / (8 * HOUR)) === index ? climbing(time % (8 * HOUR)) : NaN);
    return timeSeries(pod, { namespace: 'shop', pod, container: 'app' }, 40 * HOUR, own);
  });
  t.same(causesOf(judged(...columns).findings), ['container-leak']);
});
