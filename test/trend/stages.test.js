import t from '#tap';
import { DAY, HOUR } from '#src/model/units.js';
import { explainedByClaims, explainedByLoads } from '#src/trend/load.js';
import { noiseIn, pastOf } from '#src/trend/movement.js';
import { rateSince } from '#src/trend/rate.js';
import { NO_RESTARTS } from '#src/trend/runs.js';
import { NOT_SLOWING, shortfall, STEADY, STRAIGHT, UNEVEN } from '#src/trend/shape.js';
import { windowOf } from '#src/trend/window.js';
import { daily, jitter, seriesOf, T0 } from '../support/series.js';
import { near } from '../support/story.js';

const whole = (series, parts) => windowOf(series, T0, NO_RESTARTS, { parts });

t.test('floors: a sawtooth and spikes do not move them', async (t) => {
  const shape = (time) => 100 + (time % 240) + (time % 1500 === 0 ? 5000 : 0);
  t.ok(
    whole(seriesOf(6 * HOUR - 1, shape, { step: 60 })).floors.every((floor) => floor >= 100 && floor <= 160),
  );
});

t.test('shapes: each takes what it is for', async (t) => {
  const shapes = { UNEVEN, STEADY, NOT_SLOWING, STRAIGHT };
  const fitting = (curve) => {
    const series = seriesOf(12 * HOUR, (time) => 100 + 100 * curve(time / (12 * HOUR)));
    return Object.keys(shapes).filter(
      (name) => shortfall(whole(series, shapes[name].parts), shapes[name]) <= 0,
    );
  };
  t.same(
    fitting((x) => x),
    Object.keys(shapes),
    'a line',
  );
  t.same(
    fitting((x) => (x > 0.2) + 2 * (x > 0.45) + (x > 0.85)),
    ['UNEVEN'],
    'bursts',
  );
  t.same(
    fitting((x) => 1 - Math.exp(-x)),
    ['UNEVEN', 'STEADY'],
    'a slow warm-up',
  );
  t.notOk(fitting((x) => 1 - Math.cos(Math.PI * (0.08 + 0.84 * x))).includes('STRAIGHT'), 'an upswing');
  t.same(
    fitting((x) => Math.min(x, 0.6)),
    [],
    'a cache that has filled',
  );
  t.same(
    fitting((x) => 0.1 * x + (x > 0.5)),
    [],
    'one step in a drift',
  );
  t.same(
    fitting((x) => 1.2 * Math.max(0, Math.min(x, 0.75) - 0.45) + (x > 0.3) + (x > 0.8)),
    [],
    'two steps, with some drift between them',
  );
});

t.test('movement: a swing is what rose and came back, and a restart forgets it', async (t) => {
  const pastBefore = (shape, starts = []) => {
    const [series, restarts] = [seriesOf(2.5 * DAY, shape), { starts, warmUp: 0 }];
    return pastOf(series, restarts, windowOf(series, T0 + 2 * DAY, restarts));
  };
  const cycle = (time) => 100 + daily(60, time);
  near(t, pastBefore(cycle).swing, 60, 0.05, 'a cycle');
  t.match(
    pastBefore((time) => (time < DAY ? 300 : 100)),
    { swing: 0, record: 200, seconds: 2 * DAY },
    'a fall',
  );
  t.ok(pastBefore(cycle, [T0 + 1.9 * DAY]).swing < 1, 'a restart');
});

t.test('movement: a cycle that repeats is no noise', async (t) => {
  const noise = jitter(3);
  t.ok(noiseIn(whole(seriesOf(6 * DAY, (time) => 100 + daily(60, time)))) < 0.1);
  t.ok(noiseIn(whole(seriesOf(6 * DAY, () => 100 + 30 * noise(), { step: 3 * HOUR }))) > 8);
});

t.test('load: its rise is allowed the most that it could cost, and its fall nothing', async (t) => {
  const allowed = (pods) =>
    explainedByLoads(whole(seriesOf(13 * HOUR, () => 5)), [{ series: seriesOf(13 * HOUR, pods), each: 8 }]);
  near(t, allowed((time) => time / HOUR) * HOUR, 8, 0.05, 'allowed');
  t.equal(
    allowed((time) => 20 - time / HOUR),
    0,
  );
  t.equal(
    allowed((time) => (time < HOUR / 2 ? 0 : 30)),
    0,
    'nor a step as the window opens',
  );
});

t.test(
  'load: other causes claim the largest of their shares, and nothing below their own thresholds',
  async (t) => {
    const series = seriesOf(6 * HOUR, (time) => time);
    const claim = (each, minPerSecond) => ({ series, each, minPerSecond });
    near(t, explainedByClaims(whole(series), [claim(2, 0), claim(5, 0), claim(90, 1.5)]), 5, 0.01, 'claimed');
  },
);

t.test('rate: its range holds the true rate nine times in ten, under noise that wanders', async (t) => {
  const noise = jitter(4, 30_000);
  const hits = Array.from({ length: 200 }, () => {
    let wander = 0;
    const series = seriesOf(12 * HOUR, (time) => 1000 + time / HOUR + (wander += noise()));
    const { low, high } = rateSince(series, T0, NO_RESTARTS);
    return low <= 1 / HOUR && 1 / HOUR <= high;
  });
  t.ok(hits.filter(Boolean).length >= 180, `${hits.filter(Boolean).length} of 200`);
});
