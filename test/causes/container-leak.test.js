import t from '#tap';
import { daily } from '../support/series.js';
import { causesOf, DAY, GiB, HOUR, MiB, MINUTE, near, START } from '../support/story.js';
import { leakFor, play, running } from '../support/workload.js';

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
  t.same(node.until(9 * HOUR), []);
  t.same(causesOf(node.until(14 * HOUR)), ['container-leak']);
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

t.test('a leak is named however far the limit; a first climb waits unless it is manyfold', async (t) => {
  const far = { limitBytes: 512 * GiB };
  const alone = (mib, seconds) => causesOf(play([{ name: 'a', from: 0, mib }], seconds, far).findings);
  t.same(
    alone((age) => 300 + (20 * age) / DAY, 6 * DAY),
    ['container-leak'],
  );
  t.same(
    alone((age) => 300 + daily(600, age), 4 * DAY),
    [],
  );
  t.same(
    alone((age) => 300 + (60 * age) / HOUR, 8 * HOUR),
    [],
  );
  t.same(
    alone((age) => 300 + (600 * age) / HOUR, 5 * HOUR),
    ['container-leak'],
  );
});

t.test('a rise that is smaller than what the container has given back before waits', async (t) => {
  const far = { limitBytes: 512 * GiB };
  const after = (burst, seconds) => {
    const isBusy = (age) => age > 4 * HOUR && age < 8 * HOUR;
    const mib = (age) => (isBusy(age) ? burst : 100) + (100 * Math.max(0, age - DAY)) / HOUR;
    return causesOf(play([{ name: 'a', from: 0, mib }], DAY + seconds, far).findings);
  };
  t.same(after(100, 6 * HOUR), ['container-leak']);
  t.same(after(1000, 6 * HOUR), []);
  t.same(after(1000, 20 * HOUR), ['container-leak']);
});

t.test(
  'a quarter gained in two days is a leak after a level day, and an eighth in one may be drift',
  async (t) => {
    const after = (before, days) => {
      const mib = (age) => (age < DAY ? before(age) : 1000 + (125 * (age - DAY)) / DAY);
      return causesOf(
        play([{ name: 'a', from: 0, mib }], (1 + days) * DAY, { limitBytes: 512 * GiB }).findings,
      );
    };
    const wandering = (age) => 1000 + 100 * Math.sin((Math.PI * age) / DAY) ** 8;
    t.same(
      after(() => 1000, 2.25),
      ['container-leak'],
    );
    t.same(after(wandering, 1), []);
    t.same(after(wandering, 4), ['container-leak']);
  },
);
