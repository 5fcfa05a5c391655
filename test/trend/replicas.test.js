import t from '#tap';
import { HOUR, MINUTE } from '#src/model/units.js';
import { growthLike, runOf } from '#src/trend/replicas.js';
import { seriesOf } from '../support/series.js';
import { near } from '../support/story.js';

t.test("another pod's leak vouches only for growth at a like rate", async (t) => {
  const series = seriesOf(3 * HOUR, (time) => 1000 + (100 * time) / HOUR, { step: 10 * MINUTE });
  const isLike = (perHour) => growthLike(perHour / HOUR, { series }, 80 * MINUTE, 0) !== undefined;
  t.same([20, 60, 100, 200, 500].map(isLike), [false, true, true, true, false]);
});

t.test("a run's level is taken after its start-up", async (t) => {
  const memory = seriesOf(3 * HOUR, (time) => 10 + 990 * Math.min(1, time / (10 * MINUTE)));
  const { level, perSecond } = runOf('api-0', { memory });
  near(t, level, 1000, 0.01, 'level');
  t.equal(perSecond, undefined);
});
