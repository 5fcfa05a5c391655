import t from '#tap';
import { causesOf, HOUR, MiB, MINUTE, nodeStory, withVitals } from '../support/story.js';

/** A kubelet that has just started. */
const young = (vitals) => nodeStory({ age: 0 }, { interval: 30, change: withVitals(vitals) });

t.test(
  'a young process that will run out of descriptors within the hour does not wait out its warm-up',
  async (t) => {
    const leaking = (maxFds) =>
      young(({ openFds }, time) => ({ maxFds, openFds: openFds + Math.round(time / 3) }));
    const node = leaking(1024);
    t.match(node.until(15 * MINUTE), {
      length: 1,
      0: { cause: 'connection-leak', basis: { ground: 'limit' } },
    });
    t.same(causesOf(node.until(45 * MINUTE)), ['connection-leak']);
    t.same(leaking(65_536).until(25 * MINUTE), [], 'far from its limit, it waits');
  },
);

t.test('nor does one that will run out of memory', async (t) => {
  const leaking = (limitBytes) => {
    const leak = withVitals(({ residentBytes }, time) => ({
      residentBytes: residentBytes + (1000 * MiB * time) / HOUR,
    }));
    const change = (snapshot, time) => snapshot.page && { ...leak(snapshot, time), limitBytes };
    return causesOf(nodeStory({ age: 0 }, { interval: 30, change }).until(20 * MINUTE));
  };
  t.same(leaking(1024 * MiB), ['unexplained-growth']);
  t.same(leaking(8192 * MiB), []);
});
