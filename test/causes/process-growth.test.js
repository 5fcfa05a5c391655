import t from '#tap';
import { severityOf } from '#src/causes/urgency.js';
import { causesOf, DAY, HOUR, MiB, near, nodeStory, withVitals } from '../support/story.js';

const FAULTS = [
  ['connection-leak', 50, 6 * HOUR, 'fdsPerHour'],
  ['goroutine-leak', 100, 6 * HOUR, 'goroutinesPerHour'],
  ['heap-leak', 10 * MiB, 12 * HOUR, 'bytesPerHour'],
  ['unexplained-growth', 10 * MiB, 12 * HOUR, 'bytesPerHour'],
  ['runtime-leak', 20 * MiB, 12 * HOUR, 'bytesPerHour'],
];

for (const [cause, perHour, deadline, rate] of FAULTS) {
  t.test(`${cause} is named in time, lasts through a restart and a silence, and clears`, async (t) => {
    const events = [{ kind: 'down', at: 17 * HOUR, until: 19 * HOUR }];
    const node = nodeStory({
      faults: [{ cause, at: 0, until: DAY, perHour }],
      restarts: [14 * HOUR],
      events,
    });
    const findings = node.until(deadline);
    t.same(causesOf(findings), [cause]);
    near(t, findings[0].evidence[rate], perHour, 0.2, 'the rate');
    t.match(findings[0], { exhaustion: Number, room: { endsAt: 'node' } });
    t.same(causesOf(node.until(18 * HOUR)), [cause]);
    t.equal(node.doubt(cause), 'connection');
    t.same(causesOf(node.until(DAY)), [cause]);
    t.same(causesOf(node.until(DAY + deadline)), [`${cause} (ended)`]);
    near(t, node.until(DAY + deadline)[0].evidence[rate], perHour, 0.35, 'the rate that is remembered');
    t.equal(node.doubt(cause), undefined, 'it is clear, not warming up');
  });
}

t.test('goroutines that each hold much memory are never first called a heap leak', async (t) => {
  const faults = [
    { cause: 'goroutine-leak', at: 0, perHour: 100 },
    { cause: 'heap-leak', at: 0, perHour: 35 * MiB },
  ];
  t.same(causesOf(nodeStory({ faults }).until(9 * HOUR)), ['goroutine-leak']);
});

t.test('a small leak neither ends a large one nor inherits its memory', async (t) => {
  const faults = [
    { cause: 'heap-leak', at: 0, perHour: 120 * MiB },
    { cause: 'stream-leak', at: 5 * HOUR, perHour: 40 },
  ];
  const findings = nodeStory({ faults }).until(10 * HOUR);
  t.same(causesOf(findings), ['heap-leak', 'stream-leak']);
  near(t, findings[0].bytesPerSecond * HOUR, 120 * MiB, 0.1, "the heap's share");
  near(t, findings[1].bytesPerSecond * HOUR, 40 * 190 * 1024, 0.1, "the streams' share");
});

t.test('growth outside the heap stays on top of a small leak in it', async (t) => {
  const faults = [
    { cause: 'unexplained-growth', at: 0, perHour: 300 * MiB },
    { cause: 'heap-leak', at: 0, perHour: 14 * MiB },
  ];
  t.same(causesOf(nodeStory({ faults }).until(12 * HOUR)), ['unexplained-growth', 'heap-leak']);
});

t.test('after a restart that ended a leak, its finding is recovering and forecasts nothing', async (t) => {
  const faults = [{ cause: 'stream-leak', at: 0, until: HOUR, perHour: 1200 }];
  const node = nodeStory({ faults, restarts: [HOUR] }, { interval: 45 });
  const findings = node.until(HOUR + 240);
  t.same(causesOf(findings), ['stream-leak']);
  t.match(findings[0], { recovering: true, exhaustion: undefined });
  t.ok(findings[0].evidence.streams > 1000, 'its figures are those of its height');
  t.same(causesOf(node.until(2 * HOUR)), ['stream-leak (ended)']);
});

t.test('slow leaks are named within four days', async (t) => {
  for (const [cause, perHour] of [
    ['heap-leak', MiB],
    ['goroutine-leak', 300 / 24],
    ['series-leak', 150 / 24],
  ]) {
    const node = nodeStory({ faults: [{ cause, at: 0, perHour }] }, { interval: 900 });
    t.same(causesOf(node.until(4 * DAY + HOUR)), [cause]);
  }
});

t.test('a cause that is switched off does not hide the next for ever', async (t) => {
  const faults = [
    { cause: 'goroutine-leak', at: 0, perHour: 50 },
    { cause: 'heap-leak', at: 0, perHour: 100 * MiB },
  ];
  t.same(
    causesOf(nodeStory({ faults }, { causes: { 'goroutine-leak': { enabled: false } } }).until(14 * HOUR)),
    ['heap-leak'],
  );
});

t.test('a process that never gets past its warm-up is unknown', async (t) => {
  const node = nodeStory({ restarts: Array.from({ length: 20 }, (_, index) => index * 1500) });
  node.until(6 * HOUR);
  t.equal(node.doubt('heap-leak'), 'warming-up');
});

t.test('threads alone are unexplained growth', async (t) => {
  const change = withVitals(({ threads }, time) => ({ threads: threads + Math.floor((15 * time) / HOUR) }));
  const findings = nodeStory({}, { change }).until(12 * HOUR);
  t.same(
    findings.map(({ cause, culprit }) => [cause, culprit]),
    [['unexplained-growth', 'threads']],
  );
  t.equal(severityOf(findings[0], findings[0].seenAt), 'warning', 'they alert, however slow the memory');
});

t.test('a leak shows through a daily cycle of pods', async (t) => {
  const faults = [{ cause: 'heap-leak', at: 0, perHour: 10 * MiB }];
  t.same(causesOf(nodeStory({ pods: 60, dailySwing: 0.5, faults }).until(1.5 * DAY)), ['heap-leak']);
});

t.test('a filling node, a daily cycle and a step are no leaks', async (t) => {
  t.same(
    nodeStory({ events: [{ kind: 'pods', at: 0, size: 100, seconds: 12 * HOUR }] }).until(14 * HOUR),
    [],
  );
  t.same(nodeStory({ pods: 80, dailySwing: 0.7 }, { interval: 300 }).until(2 * DAY), []);
  t.same(nodeStory({ events: [{ kind: 'step', at: 5 * HOUR, size: 20 }] }).until(14 * HOUR), []);
});

t.test('too little history and a missing metric are unknown, never clear', async (t) => {
  const node = nodeStory({}, { change: withVitals(() => ({ goroutines: undefined })) });
  node.until(HOUR);
  t.same([node.doubt('heap-leak'), node.doubt('goroutine-leak')], ['warming-up', 'no-signal']);
  node.until(5 * HOUR);
  t.same([node.doubt('heap-leak'), node.doubt('goroutine-leak')], [undefined, 'no-signal']);
});
