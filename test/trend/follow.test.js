import t from '#tap';
import { DAY, HOUR, MINUTE } from '#src/model/units.js';
import { followGrowth } from '#src/trend/follow.js';
import { processSearches } from '#src/trend/searches.js';
import { findGrowth } from '#src/trend/trend.js';
import { seriesOf, T0 } from '../support/series.js';

const searches = processSearches(
  { window: 5 * HOUR, minGrowth: 50, fastWindow: 2 * HOUR, fastGrowth: 200, minPerHour: 0, minShare: 0.1 },
  1,
);

function statesOf(seconds, shape, starts = []) {
  const states = [];
  let growth;
  const onSample = (series, time) => {
    if (states.at(-1) === 'flat') return;
    const input = {
      series,
      restarts: { starts: starts.filter((at) => at <= time).map((at) => T0 + at), warmUp: 0 },
    };
    const next = growth
      ? followGrowth(input, growth)
      : { state: 'growing', growth: findGrowth(input, searches) };
    growth = next.growth ?? growth;
    if (growth && states.at(-1) !== next.state) states.push(next.state);
  };
  seriesOf(seconds, shape, { step: 10 * MINUTE, onSample });
  return states;
}

const leaked = (seconds) => 100 + (10 * seconds) / HOUR;

t.test('a steady leak is followed through a pause and a restart, and ends when it stops', async (t) => {
  const after = (shape, starts) => statesOf(2 * DAY, shape, starts);
  t.same(
    after((time) => leaked(time - Math.min(HOUR, Math.max(0, time - DAY)))),
    ['growing'],
    'a pause',
  );
  t.same(
    after((time) => leaked(Math.min(time, DAY))),
    ['growing', 'flat'],
    'it stops',
  );
  t.same(
    after((time) => leaked(time % (DAY + 1)), [DAY + 1]),
    ['growing', 'recovering', 'growing'],
    'it is back',
  );
  t.same(
    after((time) => leaked(time <= DAY ? time : 0), [DAY + 1]),
    ['growing', 'recovering', 'flat'],
    'it is cured',
  );
});

t.test('a leak in bursts is one episode over a long weekend, and ends after a longer rest', async (t) => {
  const bursts = (days) => (time) => 1000 + 200 * days.filter((day) => day * DAY <= time).length;
  t.same(statesOf(14 * DAY, bursts([4, 5, 6, 7, 10.5, 11, 13])), ['growing']);
  t.same(statesOf(17 * DAY, bursts([4, 5, 6, 7])), ['growing', 'flat']);
});

t.test('memory that is given back ends it at once', async (t) => {
  t.same(
    statesOf(DAY + 3 * HOUR, (time) => leaked(time < DAY ? time : 0)),
    ['growing', 'flat'],
  );
});
