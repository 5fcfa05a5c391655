import t from '#tap';
import { causesOf, HOUR, MiB, MINUTE, near, nodeStory, START } from '../support/story.js';
import { only } from '../support/only.js';

const hang = { cause: 'stats-hang', at: 10 * MINUTE, perHour: 240 };
const every45 = { interval: 45 };

t.test(
  'a hung summary is named in two minutes, hides other growth, and clears on an answer in time',
  async (t) => {
    const node = nodeStory({ version: 'v1.25.3', faults: [{ ...hang, until: 9 * HOUR }] }, every45);
    const { facts, knownBug } = only(t, node.until(12 * MINUTE), 'stats-hang');
    t.strictSame([facts.paths, knownBug.issue], [['/stats/summary'], 'kubernetes/kubernetes#115192']);
    t.equal(only(t, node.until(8 * HOUR), 'stats-hang').facts.stuckRequests, 1878);
    t.equal(node.doubt('goroutine-leak'), 'timeout');
    t.same(causesOf(node.until(14 * HOUR)), ['stats-hang (ended)']);
    t.same(
      node.monitor.target({ node: 'worker-1', component: 'kubelet' }).paths.map(({ path }) => path),
      ['/metrics', '/stats/summary'],
    );
  },
);

t.test("when /metrics hangs too, memory comes from cAdvisor's page", async (t) => {
  const cadvisor = (snapshot, time) =>
    snapshot.path === '/metrics/probes'
      ? {
          ...snapshot,
          path: '/metrics/cadvisor',
          page: { ...snapshot.page, vitals: { residentBytes: (100 + time / 60) * MiB } },
        }
      : snapshot;
  const findings = nodeStory(
    { faults: [{ ...hang, metricsToo: true }] },
    { ...every45, change: cadvisor },
  ).until(HOUR);
  const { facts, bytesPerSecond, exhaustion } = only(t, findings, 'stats-hang');
  t.strictSame(facts.paths, ['/stats/summary', '/metrics']);
  near(t, facts.cgroupBytes, 160 * MiB, 0.1, 'memory');
  near(t, bytesPerSecond * HOUR, 60 * MiB, 0.15, 'growth');
  t.ok(exhaustion > START + HOUR);
});

t.test('time left runs down though the summary, which tells what is available, hangs', async (t) => {
  const node = nodeStory({ faults: [{ ...hang, perHour: 2400 }] }, every45);
  const [early, late] = [1, 3].map((hours) => node.until(hours * HOUR)[0].exhaustion - START);
  near(t, late, early, 0.1, 'the moment that memory runs out');
});

t.test('an address is not passed off as the name of a node', async (t) => {
  const [{ advice }] = nodeStory({ name: '10.0.0.1:10250', faults: [hang] }).until(HOUR);
  t.strictSame(advice[0].commands[0].variables, ['NODE']);
});

t.test('brief hangs do not hide a slow leak', async (t) => {
  const hangs = [3, 7, 11].map((hour) => ({ ...hang, at: hour * HOUR, until: hour * HOUR + 5 * MINUTE }));
  const faults = [{ cause: 'heap-leak', at: 0, perHour: 10 * MiB }, ...hangs];
  t.ok(causesOf(nodeStory({ faults }).until(12 * HOUR)).includes('heap-leak'));
});

t.test('a hang that has cleared is remembered with both its paths', async (t) => {
  const node = nodeStory({ faults: [{ ...hang, metricsToo: true, until: HOUR }] }, every45);
  t.equal(only(t, node.until(2 * HOUR), 'stats-hang (ended)').culprit, '/stats/summary and /metrics');
});

t.test('a node that is down, cut off or shut to us has no hang, during or after', async (t) => {
  for (const [kind, reason] of [
    ['down', 'connection'],
    ['cut-off', 'timeout'],
    ['forbidden', 'forbidden'],
    ['gap', 'stale'],
  ]) {
    const node = nodeStory({ events: [{ kind, at: 10 * MINUTE, until: 30 * MINUTE }] }, every45);
    node.until(25 * MINUTE);
    t.equal(node.doubt('stats-hang'), reason);
    t.same(node.until(HOUR), []);
    t.equal(node.doubt('stats-hang'), undefined);
  }
});

t.test('one lost request is no hang, at any interval', async (t) => {
  for (const interval of [15, 45, 120, 300]) {
    t.same(
      nodeStory({ events: [{ kind: 'lost-request', at: HOUR, until: HOUR + interval }] }, { interval }).until(
        2 * HOUR,
      ),
      [],
    );
  }
});

t.test('the very first request: lost, it is no hang; hung, it is one in two minutes', async (t) => {
  for (const interval of [45, 120, 300]) {
    t.same(
      nodeStory({ events: [{ kind: 'lost-request', at: 0, until: interval }] }, { interval }).until(HOUR),
      [],
    );
  }
  for (const metricsToo of [false, true]) {
    t.same(causesOf(nodeStory({ faults: [{ ...hang, at: 0, metricsToo }] }, every45).until(2 * MINUTE)), [
      'stats-hang',
    ]);
  }
});

t.test('late answers are slowness if they are whole, and a hang that gave up if not', async (t) => {
  const whole = { summary: { system: [], pods: [] } };
  for (const [seconds, answer, expected] of [
    [14, whole, []],
    [72, whole, []],
    [125, whole, []],
    [120, { status: 500, failure: 'http-error' }, ['stats-hang']],
  ]) {
    const { monitor } = nodeStory({});
    const poll = (path, time, more) => ({
      kind: 'poll',
      node: 'n',
      component: 'kubelet',
      path,
      time: START + time,
      seconds: 0.1,
      status: 200,
      ...more,
    });
    const polls = Array.from({ length: 60 }, (_, index) => poll('/metrics', 30 * index));
    for (let sent = 0; sent < 1600; sent += 30 * Math.ceil(seconds / 30 + 0.1)) {
      polls.push(
        poll('/stats/summary', sent + 10, { seconds: 10, status: undefined, failure: 'timeout' }),
        poll('/stats/summary', sent + seconds, { seconds, late: true, ...answer }),
      );
    }
    polls.sort((a, b) => a.time - b.time).forEach((snapshot) => monitor.ingest(snapshot));
    t.same(causesOf(monitor.report().findings), expected, `after ${seconds} s`);
  }
});

t.test('a hung node that then goes down keeps its finding', async (t) => {
  const node = nodeStory({ faults: [hang], events: [{ kind: 'down', at: 20 * MINUTE }] }, every45);
  t.same(causesOf(node.until(3 * HOUR)), ['stats-hang']);
  const [{ unconfirmed, seenAt }] = node.until(3 * HOUR);
  t.equal(unconfirmed.reason, 'connection');
  near(t, seenAt - START, 20 * MINUTE, 0.1, 'when it was last seen');
});
