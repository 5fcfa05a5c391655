import t from '#tap';
import { causesOf, HOUR, KiB, MiB, MINUTE, near, START, story, withVitals } from '../support/story.js';

const leaking = (more) => ({
  name: 'cp-1',
  version: 'v1.9.6',
  faults: [{ cause: 'churn-leak', at: 0, perHour: 60 * MiB }],
  ...more,
});

t.test('memory that follows deleted pods is blamed on the owners that churn', async (t) => {
  const change = withVitals((_, time) => ({
    queueDepths: [
      ['job', time / 60],
      ['node', 3],
    ],
  }));
  const cluster = story(
    {
      controllerManagers: [leaking(), { name: 'cp-2' }],
      churn: { podsPerHour: 1000, daemonSetOn: 'worker-7' },
    },
    { change },
  );
  const findings = cluster.until(3 * HOUR);
  t.match(findings, {
    length: 1,
    0: {
      cause: 'churn-leak',
      subject: { node: 'cp-1' },
      culprit: 'CronJob batch/report',
      knownBug: { fixedIn: '1.9.9' },
    },
  });
  const { evidence } = findings[0];
  near(t, evidence.bytesPerDeletedPod, 61 * KiB, 0.25, 'memory per pod');
  t.strictSame(
    evidence.owners.map(({ owner, ownTolerations }) => [owner, ownTolerations]),
    [
      ['CronJob batch/report', true],
      ['CronJob batch/cleanup', false],
      ['DaemonSet logging/log-agent', true],
    ],
  );
  t.strictSame(
    evidence.loopingDaemonSets.map(({ owner, node }) => [owner, node]),
    [['DaemonSet logging/log-agent', 'worker-7']],
  );
  t.same(
    evidence.growingQueues.map(({ name }) => name),
    ['job'],
  );
  t.ok(evidence.replicas[0].residentBytes > 5 * evidence.replicas[1].residentBytes, 'the standby is small');
});

t.test('hourly restarts neither hide the leak nor split it into many findings', async (t) => {
  const restarts = Array.from({ length: 12 }, (_, hour) => hour * HOUR);
  const cluster = story({ controllerManagers: [leaking({ restarts })], churn: { podsPerHour: 1000 } });
  t.same(causesOf(cluster.until(3 * HOUR)), ['churn-leak']);
  t.same(causesOf(cluster.until(12 * HOUR)), ['churn-leak']);
  t.same(
    story({ controllerManagers: [{ name: 'cp-1', restarts }], churn: { podsPerHour: 1000 } }).until(
      12 * HOUR,
    ),
    [],
  );
});

t.test('hourly restarts do not delay it, at whatever minute they come', async (t) => {
  for (let first = -HOUR; first < 0; first += 300) {
    const restarts = Array.from({ length: 4 }, (_, hour) => first + hour * HOUR);
    const cluster = story({ controllerManagers: [leaking({ restarts })], churn: { podsPerHour: 1000 } });
    t.same(causesOf(cluster.until(3 * HOUR)), ['churn-leak'], `from ${first} s`);
  }
});

t.test('a standby that takes the lead between hourly restarts does not leak', async (t) => {
  const restarts = Array.from({ length: 5 }, (_, hour) => hour * HOUR);
  const change = withVitals(() => ({ leader: undefined }));
  for (let at = 90 * MINUTE; at < 2 * HOUR; at += 5 * MINUTE) {
    const controllerManagers = [
      { name: 'cp-1', restarts, events: [{ kind: 'lead', at, size: 0 }] },
      { name: 'cp-2', restarts, events: [{ kind: 'lead', at }] },
    ];
    t.same(story({ controllerManagers, interval: 45 }, { change }).until(4 * HOUR), [], `at ${at} s`);
  }
});

t.test('without real churn, or with too much growth for it, the same growth is a heap leak', async (t) => {
  t.same(causesOf(story({ controllerManagers: [leaking()], churn: { podsPerHour: 70 } }).until(8 * HOUR)), [
    'heap-leak',
  ]);
  const faults = [{ cause: 'churn-leak', at: 0, perHour: 300 * MiB }];
  t.same(
    causesOf(
      story({ controllerManagers: [leaking({ faults })], churn: { podsPerHour: 150 } }).until(8 * HOUR),
    ),
    ['heap-leak'],
  );
});

t.test('a controller-manager that cannot be reached is judged by its static pod, once', async (t) => {
  const pod = {
    namespace: 'kube-system',
    workload: 'kcm',
    name: 'kube-controller-manager',
    baseBytes: 150 * MiB,
    limitBytes: 600 * MiB,
  };
  const containers = [{ ...pod, leak: { at: 0, bytesPerHour: 60 * MiB } }];
  const findings = story({
    nodes: [{ name: 'cp-1', containers, podsInSummary: 1 }],
    churn: { podsPerHour: 1000 },
  }).until(6 * HOUR);
  t.match(findings, {
    length: 1,
    0: {
      cause: 'churn-leak',
      subject: { node: 'cp-1', component: 'controller-manager' },
      room: { endsAt: 'limit' },
    },
  });
});

t.test('pods that may not be listed are not zero pods', async (t) => {
  const counted = withVitals(({ runningPods }, time) => ({ runningPods: runningPods && 500 + time / 12 }));
  const change = (snapshot, time) => (snapshot.kind === 'pod' ? undefined : counted(snapshot, time));
  const cluster = story(
    {
      nodes: [{ name: 'n', podsInSummary: 1 }],
      controllerManagers: [{ name: 'cp-1' }],
      otherPods: { count: 500, perHour: 300 },
    },
    { change },
  );
  cluster.monitor.ingest({
    kind: 'source',
    time: START,
    source: 'pods',
    problem: { reason: 'forbidden', detail: '403' },
  });
  t.same(cluster.until(14 * HOUR), []);
  t.equal(cluster.doubt('churn-leak'), 'forbidden');
});

t.test('it is unknown with no controller-manager, and with no pod events', async (t) => {
  for (const scenario of [{ nodes: [{ name: 'n' }] }, { controllerManagers: [{ name: 'cp-1' }] }]) {
    const cluster = story(scenario);
    cluster.until(4 * HOUR);
    t.equal(cluster.doubt('churn-leak'), 'no-signal');
  }
});
