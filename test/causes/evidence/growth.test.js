import t from '#tap';
import { causesOf, DAY, HOUR, MiB, nodeStory, withVitals } from '../../support/story.js';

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

t.test('a process that never gets past its warm-up is unknown', async (t) => {
  const node = nodeStory({ restarts: Array.from({ length: 20 }, (_, index) => index * 1500) });
  node.until(6 * HOUR);
  t.equal(node.doubt('heap-leak'), 'warming-up');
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
