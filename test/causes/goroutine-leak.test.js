import t from '#tap';
import { testLeakStory } from '../support/leak-story.js';
import { causesOf, HOUR, MiB, nodeStory } from '../support/story.js';

testLeakStory(t, 'goroutine-leak', { perHour: 100, deadline: 6 * HOUR, rate: 'goroutinesPerHour' });

t.test('goroutines that each hold much memory are never first called a heap leak', async (t) => {
  const faults = [
    { cause: 'goroutine-leak', at: 0, perHour: 100 },
    { cause: 'heap-leak', at: 0, perHour: 35 * MiB },
  ];
  t.same(causesOf(nodeStory({ faults }).until(9 * HOUR)), ['goroutine-leak']);
});
