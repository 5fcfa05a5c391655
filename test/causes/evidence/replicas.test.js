import t from '#tap';
import { T0 } from '../../support/series.js';
import { causesOf, HOUR, MiB, near } from '../../support/story.js';
import { climbing, flat, play, rollouts } from '../../support/workload.js';

t.test(
  'a leak that rollouts hide is one finding, with its pods and the image that it began with',
  async (t) => {
    for (const replicas of [1, 3]) {
      const { findings } = play(rollouts([flat, flat, ...Array(5).fill(climbing)], replicas), 55 * HOUR);
      t.same(causesOf(findings), ['container-leak']);
      const [{ subject, since, replicas: shared, bytesPerSecond }] = findings;
      t.same(
        [shared.firstImage, shared.earlierImage, shared.pods.length],
        ['quotes:2', 'quotes:1', 4 * replicas + 1],
      );
      t.match(subject.pod, /^quotes-6-/, 'it is about the pod that runs now');
      t.ok(since - T0 < 40 * HOUR, 'from the third pod that climbs');
      near(t, bytesPerSecond * HOUR, 10 * MiB, 0.05, 'rate');
    }
  },
);

t.test('a rollout that cures it leaves it recovering, and then ends it', async (t) => {
  const pods = rollouts([...Array(4).fill(climbing), flat]);
  t.match(play(pods, 33 * HOUR).findings, { length: 1, 0: { recovering: true, exhaustion: undefined } });
  t.same(causesOf(play(pods, 39 * HOUR).findings), ['container-leak (ended)']);
  t.same(
    causesOf(play(pods.slice(0, 4), 33 * HOUR).findings),
    ['container-leak (ended)'],
    'as does deleting it',
  );
});

t.test('pods that warm up, replicas on one day of traffic and Jobs are no evidence of a leak', async (t) => {
  t.same(
    play(rollouts(Array(6).fill((age) => 600 - 300 * Math.exp(-age / (2 * HOUR)))), 47 * HOUR).findings,
    [],
  );
  t.same(play(rollouts([climbing, climbing], 8), 15 * HOUR).findings, []);
  t.same(play(rollouts(Array(6).fill(climbing)), 47 * HOUR, { kind: 'CronJob' }).findings, []);
});

t.test('a young replica is named early once an older one has shown the leak', async (t) => {
  const pods = [
    { name: 'old', from: 0, mib: climbing },
    { name: 'young', from: 20 * HOUR, mib: climbing },
    { name: 'calm', from: 20 * HOUR, mib: flat },
  ];
  const { findings } = play(pods, 24 * HOUR);
  t.same(
    findings.map(({ subject, replicas }) => [subject.pod, replicas.pods.length]),
    [
      ['old', 2],
      ['young', 2],
    ],
  );
});
