import t from '#tap';
import { daily } from '../support/series.js';
import { causesOf, DAY, HOUR } from '../support/story.js';
import { play } from '../support/workload.js';

const findings = (mib, seconds) => play([{ name: 'a', from: 0, mib }], seconds).findings;

t.test('runs that each grow too little are one leak, though the start time never changes', async (t) => {
  for (const [hours, mib] of [
    [3, 200],
    [8, 80],
  ]) {
    const found = findings((age) => 300 + (mib * (age % (hours * HOUR))) / (hours * HOUR), 3 * DAY);
    t.same(causesOf(found), ['container-leak'], `every ${hours} hours`);
    t.equal(found[0].basis.ground, 'restarts');
  }
});

t.test('an evening that falls quickly, and a nightly batch, are no restarts', async (t) => {
  const busyDay = (age) =>
    age % DAY < 18 * HOUR ? daily(100, ((age % DAY) * 2) / 3) : (100 * (DAY - (age % DAY))) / (6 * HOUR);
  t.same(
    findings((age) => 300 + busyDay(age), 6 * DAY),
    [],
  );
  t.same(
    findings((age) => 300 + (age % DAY < 5 * HOUR ? (40 * (age % DAY)) / HOUR : 0), 6 * DAY),
    [],
  );
});
