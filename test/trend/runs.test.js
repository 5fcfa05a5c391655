import t from '#tap';
import { HOUR } from '#src/model/units.js';
import { warmUpTails } from '#src/trend/runs.js';
import { perSecondOf, windowOf } from '#src/trend/window.js';
import { seriesOf, T0 } from '../support/series.js';
import { near } from '../support/story.js';

const hourly = (hours, warmUp) => ({
  starts: Array.from({ length: hours }, (_, hour) => T0 + hour * HOUR),
  warmUp,
});

t.test('a rate carries across restarts, and leaves out warm-ups', async (t) => {
  const series = seriesOf(3 * HOUR - 1, (time) => (time % HOUR < 600 ? 0 : 5000 + (time % HOUR)), {
    step: 60,
  });
  near(t, perSecondOf(series, T0, hourly(3, 900)), 1, 0.01, 'rate');
});

t.test('warm-ups that run long are not added up into a rise', async (t) => {
  const shareLeft = (shape) => {
    const series = seriesOf(6 * HOUR - 1, (time) => 1000 + shape(time % HOUR), { step: 60 });
    const { floors, runs } = windowOf(series, T0, hourly(6, 600));
    return 1 - warmUpTails(runs) / (floors.at(-1) - floors[0]);
  };
  t.ok(shareLeft((age) => 1000 * (1 - Math.exp(-age / 1000))) < 0.15);
  t.ok(shareLeft((age) => age / 10) > 0.85);
});
