import t from '#tap';
import { causesOf, DAY, HOUR, MiB, MINUTE, near, nodeStory, START } from '../support/story.js';

const app = { namespace: 'shop', workload: 'api', name: 'app', limitBytes: 128 * MiB, baseBytes: 40 * MiB };
const running = (more, options) =>
  nodeStory({ containers: [{ ...app, ...more }] }, { interval: 30, ...options });
const leakFor = (seconds, at = 0) => ({ at, bytesPerHour: (88 * MiB * HOUR) / seconds });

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

t.test(
  'a two-hour climb is named 30 minutes ahead, stays one finding through kills, and clears when fixed',
  async (t) => {
    const node = running({ leak: { ...leakFor(2 * HOUR), until: 7 * HOUR } });
    const [first] = node.until(90 * MINUTE);
    t.equal(first.cause, 'container-leak');
    near(t, first.exhaustion - START, 2 * HOUR, 0.06, 'the time of the kill');
    t.match(node.until(6.5 * HOUR), {
      length: 1,
      0: { until: undefined, evidence: { earlierLives: { length: 3 } } },
    });
    t.same(causesOf(node.until(10 * HOUR)), ['container-leak (ended)']);
  },
);

t.test('a quick leak is named at its kill, and never a spike', async (t) => {
  t.same(causesOf(running({ startsAt: 0, leak: leakFor(20 * MINUTE) }).until(3 * HOUR)), ['container-leak']);
});

t.test('without pod events a climb is still seen, and its workload is guessed', async (t) => {
  const node = running(
    { leak: leakFor(2 * HOUR) },
    { change: (snapshot) => (snapshot.kind === 'pod' ? undefined : snapshot) },
  );
  t.match(node.until(5 * HOUR), { length: 1, 0: { cause: 'container-leak', subject: { workload: 'api' } } });
  t.equal(node.doubt('oom-spike'), 'no-signal');
});

t.test('page cache, a heap that levels off and a daily cycle are no leaks', async (t) => {
  t.same(running({ cacheBytesPerHour: 30 * MiB }).until(5 * HOUR), []);
  t.same(running({ settles: { at: HOUR, bytes: 80 * MiB, seconds: 50 * MINUTE } }).until(6 * HOUR), []);
  t.same(running({ leak: { at: HOUR, until: 2 * HOUR, bytesPerHour: 75 * MiB } }).until(6 * HOUR), []);
  t.same(running({ daily: { bytes: 64 * MiB, peakAt: DAY / 2 } }, { interval: 300 }).until(2 * DAY), []);
});

t.test('a first day of traffic that peaks close to the limit is no leak', async (t) => {
  for (const peakAt of [8 * HOUR, 12 * HOUR, 18 * HOUR]) {
    const node = running({ daily: { bytes: 76 * MiB, peakAt }, sawBytes: 2 * MiB }, { interval: 120 });
    t.same(node.until(2 * DAY), [], `peak after ${peakAt / HOUR} hours`);
  }
});

t.test('a heap that levels off close to the limit is no leak, wherever its start falls', async (t) => {
  for (const at of [120, 134, 300, 314].map((minutes) => minutes * MINUTE)) {
    const settles = { at, bytes: 70 * MiB, seconds: HOUR };
    t.same(running({ settles, sawBytes: 8 * MiB }).until(at + 3 * HOUR), [], `from ${at} s`);
  }
});

t.test('a slow leak is named many hours ahead once it has outlasted a day of traffic', async (t) => {
  const node = running({ leak: leakFor(30 * HOUR) }, { interval: 120 });
  t.same(node.until(15 * HOUR), []);
  t.same(causesOf(node.until(18 * HOUR)), ['container-leak']);
});

t.test("a day's rise with a large step in it waits for more days, where an even one does not", async (t) => {
  const rising = (step) => {
    const change = (snapshot, time) => {
      const sample = snapshot.summary?.pods[0]?.containers[0];
      if (sample) sample.rssBytes = (40 + (16 * time) / DAY + (time > 19 * HOUR ? step : 0)) * MiB;
      return snapshot;
    };
    return running({ limitBytes: 1024 * MiB }, { change, interval: 300 });
  };
  t.same(causesOf(rising(0).until(28 * HOUR)), ['container-leak']);
  const stepped = rising(20);
  t.same(stepped.until(28 * HOUR), []);
  t.same(causesOf(stepped.until(4 * DAY)), ['container-leak']);
});
