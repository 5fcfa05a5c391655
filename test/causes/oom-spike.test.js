import t from '#tap';
import { app, nodeWith } from '../support/dying-containers.js';
import { causesOf, DAY, HOUR, MiB, MINUTE } from '../support/story.js';
import { running } from '../support/workload.js';

t.test('the Kubeapps kill is a spike at the next poll, with a limit that would have done', async (t) => {
  const node = running({ startsAt: 10 * MINUTE, spikes: [12 * MINUTE] });
  t.match(node.until(13 * MINUTE), [
    {
      cause: 'oom-spike',
      subject: { workload: 'api', container: 'app' },
      suggestedLimitBytes: 256 * MiB,
      evidence: { ageSeconds: 120, limitBytes: 128 * MiB, highestBytes: Number },
    },
  ]);
  t.same(causesOf(node.until(70 * MINUTE)), ['oom-spike']);
  t.same(causesOf(node.until(74 * MINUTE)), ['oom-spike (ended)']);
});

t.test('a spike that the last samples caught is still a spike', async (t) => {
  const change = (snapshot, time) => {
    const sample = snapshot.summary?.pods[0]?.containers[0];
    if (sample && time > HOUR - 150 && time < HOUR)
      sample.rssBytes = 127 * MiB - ((HOUR - time) / 150) * 80 * MiB;
    return snapshot;
  };
  t.same(causesOf(running({ spikes: [HOUR] }, { change }).until(HOUR + MINUTE)), ['oom-spike']);
});

t.test('a kill from before the start raises nothing, unless every kill is asked for', async (t) => {
  const old = { startsAt: -DAY, spikes: [-DAY + MINUTE] };
  t.same(running(old).until(10 * MINUTE), []);
  t.same(causesOf(running(old, { killsSince: -Infinity }).until(10 * MINUTE)), ['oom-spike']);
});

t.test('only a calm history is called "not a leak"', async (t) => {
  const [calm] = nodeWith({ ...app, spikes: [HOUR] }).until(62 * MINUTE);
  const [short] = nodeWith({ ...app, startsAt: 10 * MINUTE + 1, spikes: [10 * MINUTE + 2] }).until(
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

t.test('tmpfs that fills the limit is no spike, and cache that sits there is nothing', async (t) => {
  const cached = { ...app, cacheBytesPerHour: 200 * MiB };
  t.strictSame(
    nodeWith({ ...cached, spikes: [2 * HOUR] })
      .until(2.1 * HOUR)
      .map(({ cause, culprit }) => [cause, culprit]),
    [['container-leak', 'kernel memory or tmpfs']],
  );
  t.strictSame(nodeWith(cached).until(5 * HOUR), []);
});
