import t from '#tap';
import { DAY, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { firstGrowth, daily, jitter } from '../support/series.js';
import { near } from '../support/story.js';

const days = (time) => time / DAY;
const after = (start, time) => Math.max(0, time - start);

t.test('a straight rise is found with its rate, its range and the reason', async (t) => {
  const noise = jitter(1);
  const { at, growth } = firstGrowth(12 * HOUR, (time) => 572 + (688 * time) / (12 * HOUR) + 4 * noise(), {
    limit: 2048,
  });
  t.ok(at >= 10 * HOUR, "not before it has outlasted a day's upswing");
  near(t, (growth.perSecond * HOUR) / MiB, 57.3, 0.03, 'rate');
  t.ok(growth.low > 0 && growth.low < growth.perSecond && growth.perSecond < growth.high);
  t.match(growth.basis, { ground: 'steady', stretches: 12, rose: 12 });
});

t.test('the longer and calmer the history, the less it takes', async (t) => {
  const leak = (calm) =>
    firstGrowth(calm + 5 * DAY, (time) => 1000 + 120 * days(after(calm, time))).at - calm;
  const [young, old] = [leak(0), leak(4 * DAY)];
  t.ok(young > 2 * DAY && young < 3 * DAY, `${days(young)} days`);
  t.ok(old < 1.2 * DAY, `${days(old)} days`);
  const restless = (time) => 1000 + (time < 4 * DAY ? daily(150, time) : 120 * days(after(4 * DAY, time)));
  t.ok(firstGrowth(9 * DAY, restless).at - 4 * DAY > 1.5 * old, 'and more after a restless one');
});

t.test('steps are a leak when there are several', async (t) => {
  const steps = (count) =>
    firstGrowth(10 * DAY, (time) => 1000 + 150 * Math.min(count, Math.floor(days(after(3 * DAY, time)))));
  t.equal(steps(1), undefined);
  t.equal(steps(2), undefined);
  t.match(steps(5).growth, { mayPause: true, basis: { ground: 'record' } });
});

t.test('a refill up to an earlier level is no leak, but a long straight rise after a fall is', async (t) => {
  const afterFall = (shape) =>
    firstGrowth(7 * DAY, (time) => (time < 5 * DAY ? 1100 : shape(time - 5 * DAY)));
  t.equal(
    afterFall((age) => 1100 - 600 * Math.exp(-age / (6 * HOUR))),
    undefined,
  );
  t.ok(afterFall((age) => 130 + (34 * age) / HOUR).at < 5 * DAY + 12 * HOUR);
});

t.test('a cycle that has been seen raises nothing, and a leak under it is named', async (t) => {
  const cycles = [
    ['daily', 10 * DAY, (time) => daily(300, time)],
    ['a nightly batch', 10 * DAY, (time) => (time % DAY < 5 * HOUR ? (time % DAY) / 50 : 0)],
    ['weekly', 29 * DAY, (time) => (time % (7 * DAY) < 5 * DAY ? daily(400, time) : 0)],
  ];
  for (const [name, length, cycle] of cycles) {
    const found = (perDay) =>
      firstGrowth(length, (time) => 500 + cycle(time) + perDay * days(time), { step: 15 * MINUTE });
    t.equal(found(0), undefined, name);
    t.ok(found(25).at <= 10 * DAY, `${name}, with a leak`);
  }
});

t.test('the same rise is a leak in a quiet series, and not yet in a noisy one', async (t) => {
  const noise = jitter(2);
  const found = (height) =>
    firstGrowth(4 * DAY, (time) => 500 + 60 * days(time) + height * Math.max(0, noise()), { step: 3 * HOUR });
  t.ok(found(10));
  t.equal(found(1000), undefined);
});
