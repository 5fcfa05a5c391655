import t from '#tap';
import { read } from '#src/history/series.js';
import { DAY, HOUR, MINUTE } from '#src/model/units.js';
import { swingOf } from '#src/trend/cycle.js';
import { claimed, withoutLoads } from '#src/trend/load.js';
import { pacesIn } from '#src/trend/paces.js';
import { isLasting, rateOf } from '#src/trend/rise.js';
import { NO_RESTARTS, runsOf, warmUpTails } from '#src/trend/runs.js';
import { medianSlope } from '#src/trend/statistics.js';
import { paceOf, windowOf } from '#src/trend/window.js';
import { daily, seriesOf, T0 } from '../support/series.js';
import { near } from '../support/story.js';

const whole = (series) => windowOf(series, T0, NO_RESTARTS);
const hourly = (hours, warmUp) => ({
  starts: Array.from({ length: hours }, (_, hour) => T0 + hour * HOUR),
  warmUp,
});

t.test('runs: a pace carries across restarts, and leaves out warm-ups', async (t) => {
  const series = seriesOf(3 * HOUR - 1, (time) => (time % HOUR < 600 ? 0 : 5000 + (time % HOUR)), {
    step: 60,
  });
  near(t, paceOf(series, T0, hourly(3, 900)), 1, 0.01, 'pace');
});

t.test('runs: warm-ups that run long are not added up into a rise', async (t) => {
  const shareLeft = (shape) => {
    const series = seriesOf(6 * HOUR - 1, (time) => 1000 + shape(time % HOUR), { step: 60 });
    const { levels } = windowOf(series, T0, hourly(6, 600));
    return 1 - warmUpTails(runsOf(read(series, T0), hourly(6, 600))) / (levels.at(-1) - levels[0]);
  };
  t.ok(shareLeft((age) => 1000 * (1 - Math.exp(-age / 1000))) < 0.15);
  t.ok(shareLeft((age) => age / 10) > 0.85);
});

t.test('floor: a sawtooth, spikes and one low outlier do not move it', async (t) => {
  const shape = (time) => (time === 2 * HOUR ? 1 : 100 + (time % 240) + (time % 1500 === 0 ? 5000 : 0));
  t.same(
    [...new Set(whole(seriesOf(6 * HOUR - 1, shape, { step: 60 })).levels)].map((level) => level <= 160),
    [true],
  );
});

t.test('load: what follows it is taken out, and its lasting rise is allowed the most', async (t) => {
  const pods = (time) => 20 + 10 * (Math.floor(time / HOUR) % 3);
  const window = whole(seriesOf(13 * HOUR - 1, (time) => 500 + 3 * pods(time)));
  const { levels } = withoutLoads(window, [{ series: seriesOf(13 * HOUR, pods), each: 8 }]);
  t.same([...new Set(levels)], [560]);

  const rising = seriesOf(13 * HOUR, (time) => time / HOUR);
  near(
    t,
    withoutLoads(whole(seriesOf(13 * HOUR, () => 5)), [{ series: rising, each: 8 }]).byLoads * HOUR,
    8,
    0.05,
    'allowed',
  );
});

t.test(
  'load: other causes claim the largest of their shares, and nothing below their own thresholds',
  async (t) => {
    const series = seriesOf(6 * HOUR, (time) => time);
    const window = whole(series);
    const claim = (each, leastPerSecond) => ({ series, each, leastPerSecond });
    near(
      t,
      claimed(window, pacesIn(window, 0.25), [claim(2, 0), claim(5, 0), claim(90, 1.5)]),
      5,
      1e-6,
      'claimed',
    );
  },
);

t.test('cycle: days are set against days, and weeks against weeks', async (t) => {
  const weekdays = (time) => (Math.floor(time / DAY) % 7 < 5 ? 400 : 0);
  for (const [days, cycle] of [
    [5, (time) => daily(400, time)],
    [22, (time) => daily(400, time) + weekdays(time)],
  ]) {
    const window = whole(
      seriesOf(days * DAY - 1, (time) => 1000 + cycle(time) + (10 * time) / DAY, { step: HOUR }),
    );
    const { low, high } = rateOf(pacesIn(window, 0.25)(window.levels));
    near(t, low * DAY, 10, 0.01, `slowest over ${days} days`);
    near(t, high * DAY, 10, 0.01, `fastest over ${days} days`);
  }
});

t.test("cycle: yesterday's fall is a swing, unless a restart made it", async (t) => {
  const series = seriesOf(1.5 * DAY, (time) => 100 + daily(60, time));
  near(t, swingOf(series, 6 * HOUR, NO_RESTARTS), 60, 0.05, 'swing');
  const reset = seriesOf(1.5 * DAY, (time) => 100 + (time % (0.6 * DAY)) / 1000);
  t.equal(swingOf(reset, 6 * HOUR, { starts: [T0 + 0.6 * DAY, T0 + 1.2 * DAY], warmUp: 0 }), 0);
});

t.test(
  'rise: a line and three even steps last; fewer steps, a burst and a filling cache do not',
  async (t) => {
    const lasts = (shape) => {
      const window = whole(seriesOf(390 * MINUTE - 1, (time) => shape(time / (390 * MINUTE)), { step: 60 }));
      return isLasting(window.levels, pacesIn(window, 0.4)(window.levels));
    };
    const steps =
      (...at) =>
      (share) =>
        at.filter((step) => share >= step).length;
    const shapes = {
      line: (share) => share,
      threeSteps: steps(0.25, 0.55, 0.85),
      twoSteps: steps(0.35, 0.7),
      oneStep: steps(0.5),
      burst: (share) => Math.max(0, share - 0.7),
      filled: (share) => Math.min(share, 0.6),
      settling: (share) => 1 - Math.exp(-2 * share),
      falling: (share) => 1 - share,
    };
    t.same(
      Object.keys(shapes).filter((name) => lasts(shapes[name])),
      ['line', 'threeSteps'],
    );
  },
);

t.test('the median slope ignores an outlier', async (t) => {
  t.equal(medianSlope([0, 1, 2, 3, 4], [0, 2, 1000, 6, 8]), 2);
});
