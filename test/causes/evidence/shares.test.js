import t from '#tap';
import { causesOf, HOUR, MiB, near, nodeStory } from '../../support/story.js';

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
