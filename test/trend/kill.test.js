import t from '#tap';
import { HOUR, MINUTE } from '#src/model/units.js';
import { growthBeforeKill } from '#src/trend/kill.js';
import { seriesOf } from '../support/series.js';

/** Memory goes in a straight line from one share of the limit to another, and is then killed. */
function ledToKill(from, to, seconds) {
  const series = seriesOf(seconds, (time) => 1000 * (from + ((to - from) * time) / seconds));
  return growthBeforeKill(series, series.time, { limit: 1000, room: 1000 - series.value }) !== undefined;
}

t.test('growth led to a kill if it covered half the way, and came near the limit', async (t) => {
  t.ok(ledToKill(0.4, 0.8, HOUR));
  t.notOk(ledToKill(0.75, 0.8, HOUR), 'a little growth');
  t.notOk(ledToKill(0.1, 0.5, HOUR), 'growth that stayed far below');
});

t.test('six samples can show it', async (t) => {
  t.ok(ledToKill(0.3, 0.95, 25 * MINUTE));
  t.notOk(ledToKill(0.3, 0.95, 15 * MINUTE), 'four cannot');
});
