import t from '#tap';
import { DAY, HOUR, MINUTE } from '#src/model/units.js';
import { followGrowth } from '#src/trend/follow.js';
import { pacesIn } from '#src/trend/paces.js';
import { isLasting } from '#src/trend/rise.js';
import { NO_RESTARTS } from '#src/trend/runs.js';
import { findGrowth } from '#src/trend/trend.js';
import { daily, jitter, seriesOf, T0 } from '../support/series.js';
import { near } from '../support/story.js';

const search = { shortest: 2 * HOUR, required: () => 50 };
const judge = (series) => findGrowth({ series, restarts: NO_RESTARTS }, search, true);

t.test('it answers growing, flat, cyclic or insufficient', async (t) => {
  const noise = jitter(1);
  const { state, growth } = judge(seriesOf(6 * DAY, (time) => 500 + (20 * time) / DAY + 5 * noise()));
  t.equal(state, 'growing');
  near(t, growth.perSecond * DAY, 20, 0.1, 'rate');
  t.ok(growth.low <= growth.perSecond && growth.perSecond <= growth.high && growth.low > 0);
  t.equal(judge(seriesOf(6 * DAY, () => 500 + 100 * noise())).state, 'flat');
  t.equal(judge(seriesOf(2.4 * DAY, (time) => 500 + daily(200, time))).state, 'cyclic');
  t.equal(judge(seriesOf(HOUR, (time) => time)).state, 'insufficient');
  t.equal(judge(seriesOf(3 * DAY, (time) => time, { step: 12 * HOUR })).state, 'insufficient');
});

t.test(
  'a daily or weekly cycle that has been seen raises nothing, and a leak under it is named',
  async (t) => {
    const workWeek = (time) => 100 * (time % (7 * DAY) < 5 * DAY ? (time % (7 * DAY)) / DAY : 0);
    const cycles = [
      ['daily', DAY, 9 * DAY, (time) => daily(300, time), 6 * DAY],
      ['a nightly batch', DAY, 9 * DAY, (time) => (time % DAY < 5 * HOUR ? (time % DAY) / 50 : 0), 6 * DAY],
      ['weekly', 7 * DAY, 29 * DAY, workWeek, 29 * DAY],
    ];
    for (const [name, period, length, cycle, deadline] of cycles) {
      const firstFound = (perDay) => {
        let found;
        seriesOf(length, (time) => 500 + cycle(time) + (perDay * time) / DAY, {
          step: 15 * MINUTE,
          onSample(series, time) {
            if (time > period && findGrowth({ series, restarts: NO_RESTARTS }, search).state === 'growing')
              found ??= time;
          },
        });
        return found;
      };
      t.equal(firstFound(0), undefined, name);
      t.ok(firstFound(25) <= deadline, `${name} with a leak`);
    }
  },
);

t.test(
  'a random walk passes for a lasting rise in under 1.5% of windows, or 4% if steps count',
  async (t) => {
    const noise = jitter(2, 3000 * 13);
    const times = Array.from({ length: 13 }, (_, index) => index);
    const passed = (share) => {
      const pacesOf = pacesIn({ times, clock: times, seconds: 12, byDay: false }, share);
      const walks = Array.from({ length: 3000 }, () => {
        let level = 0;
        return times.map(() => (level += noise()));
      });
      return walks.filter((levels) => isLasting(levels, pacesOf(levels))).length / walks.length;
    };
    const [even, inSteps] = [0.25, 0.4].map(passed);
    t.ok(even < 0.015, String(even));
    t.ok(inSteps < 0.04, String(inSteps));
  },
);

t.test('growth is followed through a pause and a restart, and ends when it stops', async (t) => {
  const statesOf = (shape, starts = []) => {
    const states = [];
    let growth;
    seriesOf(2 * DAY, shape, {
      onSample(series, time) {
        const watch = {
          series,
          restarts: { starts: starts.filter((at) => at <= time).map((at) => T0 + at), warmUp: 0 },
        };
        if (states.at(-1) === 'flat') return;
        const trend = growth ? followGrowth(watch, growth, search) : findGrowth(watch, search);
        growth = trend.growth ?? growth;
        if (growth && states.at(-1) !== trend.state) states.push(trend.state);
      },
    });
    return states;
  };
  const leaked = (seconds) => 100 + (10 * seconds) / HOUR;
  t.same(
    statesOf((time) => leaked(time - Math.min(HOUR, Math.max(0, time - DAY)))),
    ['growing'],
    'a pause',
  );
  t.same(
    statesOf((time) => leaked(Math.min(time, DAY))),
    ['growing', 'flat'],
    'it stops',
  );
  t.same(
    statesOf((time) => leaked(time % (DAY + 1)), [DAY + 1]),
    ['growing', 'recovering', 'growing'],
    'it is back',
  );
  t.same(
    statesOf((time) => leaked(time <= DAY ? time : 0), [DAY + 1]),
    ['growing', 'recovering', 'flat'],
    'it is cured',
  );
});
