import t from '#tap';
import { timeLeftRange } from '#src/trend/forecast.js';

const rate = (margin) => ({ perSecond: 1, low: 1 - margin, high: 1 + margin });

t.test('the range is narrow for a straight line, and widens as the rate is less sure', async (t) => {
  const [straight, uneven, wild] = [0, 0.5, 1e6].map((margin) => timeLeftRange(rate(margin)));
  t.ok(straight[0] > 0.8 && straight[0] < 1 && straight[1] > 1 && straight[1] < 1.2);
  t.ok(uneven[0] < 0.5 && uneven[1] > 2);
  t.ok(wild[0] > 0 && wild[1] <= 10, 'up to a bound');
});

t.test('a burst brings the soonest end nearer, and leaves the latest', async (t) => {
  const [calm, half, whole] = [0, 0.5, 2].map((burst) => timeLeftRange(rate(0.1), burst));
  t.same(half, [calm[0] / 2, calm[1]]);
  t.same(whole, [0, calm[1]]);
});
