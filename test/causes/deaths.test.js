import fc from 'fast-check';
import t from '#tap';
import { causesOf, DAY, GiB, HOUR, MiB, MINUTE, near, nodeStory, START } from '../support/story.js';

const app = { namespace: 'shop', workload: 'api', name: 'app', limitBytes: 512 * MiB, baseBytes: 100 * MiB };
const neighbour = {
  namespace: 'data',
  workload: 'import',
  name: 'load',
  baseBytes: 50 * MiB,
  fillsNode: true,
};
const running = (containers, options, node) =>
  nodeStory(
    { pods: 2, memoryBytes: 4 * GiB, containers: [containers].flat(), ...node },
    { interval: 60, ...options },
  );

/** Changes the container in each pod event. */
const inStatus = (change) => (snapshot, time) =>
  snapshot.kind === 'pod'
    ? {
        ...snapshot,
        pod: {
          ...snapshot.pod,
          containers: snapshot.pod.containers.map((each) => ({ ...each, ...change(each, time) })),
        },
      }
    : snapshot;
const inKills = (change) =>
  inStatus(({ kills }) => ({ kills: kills.map((kill) => ({ ...kill, ...change(kill) })) }));
const commandsOf = ({ advice }) => advice.flatMap(({ commands }) => commands.map(({ run }) => run));
const changesOf = (finding) => commandsOf(finding).filter((run) => / (?:set resources|patch) /.test(run));

t.test('the victims of a full node are one finding, which names what grew and no limit', async (t) => {
  const hog = { ...neighbour, fills: [{ at: HOUR, bytes: 3 * GiB, seconds: 5 * MINUTE }] };
  const node = running([
    { ...app, spikes: [70 * MINUTE] },
    { ...app, workload: 'cart', spikes: [72 * MINUTE] },
    hog,
  ]);
  const findings = node.until(80 * MINUTE);
  t.strictSame(
    findings.map(({ cause, subject }) => [cause, subject.node]),
    [['node-pressure', 'worker-1']],
  );
  const [{ evidence, culprit, suggestedLimitBytes }] = findings;
  t.strictSame([evidence.victimCount, evidence.growers.length, suggestedLimitBytes], [2, 1, undefined]);
  t.match(culprit, /^data\/import-/);
  near(t, evidence.growers[0].grewBytes, 3 * GiB, 0.15, 'most of what it gained');
  t.strictSame(causesOf(node.until(135 * MINUTE)), ['node-pressure (ended)']);
  t.equal(node.monitor.state.cluster.shortages.size, 0);
});

t.test('a leaking kubelet or runtime is named as what filled the node', async (t) => {
  for (const [cause, culprit] of [
    ['heap-leak', 'the kubelet'],
    ['runtime-leak', 'the container runtime'],
  ]) {
    const faults = [{ cause, at: 0, perHour: GiB }];
    const findings = running({ ...app, spikes: [3 * HOUR] }, {}, { faults }).until(3 * HOUR + 2 * MINUTE);
    t.strictSame(causesOf(findings).sort(), [cause, 'node-pressure'].sort());
    t.equal(findings.find((finding) => finding.cause === 'node-pressure').culprit, culprit);
  }
});

t.test(
  'a full node does not take the blame for a container that had the room to reach its limit',
  async (t) => {
    const hog = { ...neighbour, baseBytes: 2400 * MiB };
    t.strictSame(causesOf(running([{ ...app, spikes: [HOUR] }, hog]).until(HOUR + 2 * MINUTE)), [
      'oom-spike',
    ]);
  },
);

t.test(
  'an eviction, or a kill with no limit, is the node running out, unless its own leak did that',
  async (t) => {
    const evicted = { change: inKills(() => ({ evicted: true })) };
    const leaky = { ...neighbour, leak: { at: 0, bytesPerHour: GiB }, spikes: [2.7 * HOUR] };
    const cases = [
      [running({ ...app, spikes: [2.7 * HOUR] }, evicted), 'node-pressure'],
      [running({ ...app, limitBytes: undefined, spikes: [2.7 * HOUR] }), 'node-pressure'],
      [running(leaky, evicted), 'container-leak'],
      [running(leaky), 'container-leak'],
    ];
    for (const [node, cause] of cases) t.strictSame(causesOf(node.until(2.8 * HOUR)), [cause]);
  },
);

t.test('a kill that shows neither a climb nor a calm is told as that, with no limit suggested', async (t) => {
  const unseen = running(
    { ...app, spikes: [HOUR] },
    { change: (snapshot) => (snapshot.summary ? undefined : snapshot) },
  );
  const seenOnlyAtTheTop = running({ ...app, baseBytes: 500 * MiB, spikes: [20 * MINUTE] });
  for (const node of [unseen, seenOnlyAtTheTop]) {
    const findings = node.until(HOUR + 5 * MINUTE);
    t.strictSame(
      findings.map(({ cause, suggestedLimitBytes }) => [cause, suggestedLimitBytes]),
      [['oom-kill', undefined]],
    );
  }
  t.strictSame(causesOf(unseen.until(2.1 * HOUR)), ['oom-kill (ended)']);
});

t.test('only a calm history is called "not a leak"', async (t) => {
  const [calm] = running({ ...app, spikes: [HOUR] }).until(62 * MINUTE);
  const [short] = running({ ...app, startsAt: 10 * MINUTE + 1, spikes: [10 * MINUTE + 2] }).until(
    12 * MINUTE,
  );
  t.strictSame(
    [calm, short].map(({ cause, summary }) => [cause, summary.includes('not a leak')]),
    [
      ['oom-spike', true],
      ['oom-spike', false],
    ],
  );
  t.match(short.culprit, /how soon it was killed/, 'which its alert quotes');
});

t.test("a runtime's full heap is never cured by the container's limit", async (t) => {
  const calm = running({ ...app, spikes: [HOUR], heapOf: 'V8' }).until(62 * MINUTE);
  const climbed = running({
    ...app,
    leak: { at: 0, bytesPerHour: 150 * MiB },
    spikes: [HOUR],
    heapOf: 'JVM',
  }).until(62 * MINUTE);
  t.strictSame(
    [...calm, ...climbed].map((finding) => [
      finding.cause,
      changesOf(finding),
      /limit (?:was|is) not/.test(finding.summary),
    ]),
    [
      ['oom-kill', [], true],
      ['container-leak', [], true],
    ],
  );
});

t.test('a heap that does not fit its limit is named, whatever the cause', async (t) => {
  const fitOf = (heapLimit, more = { spikes: [HOUR] }) => {
    const [finding] = running(
      { ...app, ...more },
      { change: inStatus(() => ({ setup: { heapLimit } })) },
    ).until(62 * MINUTE);
    return [
      finding.cause,
      /set `(.*)`/.exec(finding.advice.map(({ text }) => text).join('\n'))?.[1],
      finding.suggestedLimitBytes / MiB,
    ];
  };
  t.strictSame(fitOf({ setting: '-Xmx', bytes: 3 * GiB }), ['oom-spike', '-Xmx384m', 4096]);
  t.strictSame(fitOf({ setting: '-Xmx', bytes: 300 * MiB }), ['oom-spike', undefined, 1024]);
  t.strictSame(fitOf({ setting: 'MaxRAMPercentage', percent: 100 }), [
    'oom-spike',
    '-XX:MaxRAMPercentage=75.0',
    1024,
  ]);
  t.strictSame(fitOf({ setting: 'GOMEMLIMIT', bytes: 480 * MiB }), ['oom-spike', undefined, 1024]);
  t.strictSame(fitOf({ setting: 'GOMEMLIMIT', bytes: GiB }), ['oom-spike', 'GOMEMLIMIT=460MiB', 1152]);
  const climbing = { leak: { at: 0, bytesPerHour: 450 * MiB } };
  t.strictSame(fitOf({ setting: '--max-old-space-size', bytes: GiB }, climbing).slice(0, 2), [
    'container-leak',
    '--max-old-space-size=384',
  ]);
});

t.test("under a pod's limit, a container's room is what the others leave", async (t) => {
  const change = (snapshot) => {
    const [pod] = snapshot.summary?.pods ?? [];
    if (pod?.containers[0])
      pod.containers.push({
        ...pod.containers[0],
        name: 'cache',
        rssBytes: 200 * MiB,
        workingSetBytes: 200 * MiB,
      });
    return inStatus(() => ({ setup: { sharesLimit: true, podLimitBytes: 512 * MiB } }))(snapshot);
  };
  const findings = running({ ...app, leak: { at: 0, bytesPerHour: 70 * MiB } }, { change }).until(2.7 * HOUR);
  t.strictSame(causesOf(findings), ['container-leak']);
  near(t, findings[0].exhaustion - START, (212 / 70) * HOUR, 0.08, 'the time of the kill');
  const full = running({ ...app, baseBytes: 290 * MiB, spikes: [2 * HOUR] }, { change });
  t.strictSame(causesOf(full.until(2.1 * HOUR)), ['oom-kill'], 'and either may have filled it');
});

t.test('tmpfs that fills the limit is no spike, and cache that sits there is nothing', async (t) => {
  const cached = { ...app, cacheBytesPerHour: 200 * MiB };
  t.strictSame(
    running({ ...cached, spikes: [2 * HOUR] })
      .until(2.1 * HOUR)
      .map(({ cause, culprit }) => [cause, culprit]),
    [['container-leak', 'tmpfs or shared memory']],
  );
  t.strictSame(running(cached).until(5 * HOUR), []);
});

t.test('a kill just before the start counts if the container is still failing', async (t) => {
  const before = (ago, more) => {
    const kills = [{ id: 'a', startedAt: START - ago - MINUTE, finishedAt: START - ago }];
    return causesOf(
      running(app, { change: inStatus(() => ({ kills, restarts: 1, ...more })) }).until(2 * MINUTE),
    );
  };
  t.strictSame(
    [
      before(MINUTE, { failing: true }),
      before(MINUTE, { restarts: 9 }),
      before(MINUTE),
      before(DAY, { restarts: 9 }),
    ],
    [['oom-spike'], ['oom-spike'], [], []],
  );
});

t.test('no finding of a death ends while the watch of pods is down', async (t) => {
  for (const [cause, more] of [
    ['oom-spike'],
    ['oom-kill', { heapOf: 'V8' }],
    ['node-pressure', { limitBytes: undefined }],
  ]) {
    const node = running({ ...app, spikes: [20 * MINUTE], ...more });
    const watch = (time, problem) =>
      node.monitor.ingest({ kind: 'source', time: START + time, source: 'pods', problem });
    node.until(30 * MINUTE);
    watch(30 * MINUTE, { reason: 'connection', detail: 'Down.' });
    t.strictSame(causesOf(node.until(2 * HOUR)), [cause]);
    watch(2 * HOUR);
    t.strictSame(causesOf(node.until(2.1 * HOUR)), [`${cause} (ended)`]);
  }
});

t.test('a kill stamped by a wrong clock is seen, and hides nothing after it', async (t) => {
  const skews = fc.oneof(fc.constantFrom(DAY, -2 * HOUR), fc.integer({ min: -400 * DAY, max: 400 * DAY }));
  const property = fc.property(skews, fc.boolean(), (skew, alsoStart) => {
    const isFirst = ({ finishedAt }) => finishedAt < START + HOUR;
    const stamp = (kill) =>
      isFirst(kill)
        ? { finishedAt: kill.finishedAt + skew, startedAt: kill.startedAt + (alsoStart ? skew : 0) }
        : {};
    const node = running(
      { ...app, spikes: [30 * MINUTE, 2 * HOUR] },
      { change: inKills(stamp), interval: 120 },
    );
    const seen = node.until(40 * MINUTE).length === 1;
    const [later] = node.until(2.1 * HOUR);
    return (
      seen && later.cause === 'oom-spike' && later.until === undefined && later.evidence.highestBytes > 0
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 25 }));
});

t.test('an old kill that a later status repeats is still no news', async (t) => {
  const node = running({ ...app, startsAt: -DAY, spikes: [-DAY + MINUTE] });
  node.until(5 * MINUTE);
  node.monitor.ingest({
    kind: 'pod',
    time: START + 5 * MINUTE,
    type: 'MODIFIED',
    pod: node.simulation.targets[0].pods[0].pod(),
  });
  t.strictSame(node.until(10 * MINUTE), []);
});
