import t from '#tap';
import { growingSentence } from '#src/report/growing.js';
import { HOUR, MiB, MINUTE, near } from '../support/story.js';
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

t.test('a fast rise shows its rate at once, however long the container had been level', async (t) => {
  const mib = (age) => 600 + (200 * Math.max(0, age - 30 * HOUR)) / HOUR;
  const { findings, growing } = play([{ name: 'a', from: 0, mib }], 30 * HOUR + 50 * MINUTE, {
    limitBytes: 1000 * MiB,
  });
  t.same(findings, []);
  near(t, growing[0].bytesPerSecond * HOUR, 200 * MiB, 0.1, 'rate');
  t.match(growingSentence(growing[0]), /^\+200 MiB an hour over the last .*, which leaves /);
});
