import t from '#tap';
import { HOUR, MiB } from '../support/story.js';
import { climbing, flat, play } from '../support/workload.js';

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
