import t from '#tap';
import { checkFiles } from '../support/check.js';
import { asCsv } from '../support/series-forms.js';
import { jitter, T0 } from '../support/series.js';
import { HOUR, MiB } from '../support/story.js';

/** Five minutes of a process whose `shape` is in MiB. */
function soak(shape, flags) {
  const noise = jitter(5);
  const points = Array.from({ length: 301 }, (_, time) => [
    T0 + time,
    Math.round(MiB * (shape(time) + noise() / 2)),
  ]);
  return checkFiles({ 'run.csv': asCsv(points, 'rss_bytes') }, { soak: true, ...flags });
}

t.test('what is still rising, in whatever shape, is a finding or cannot be told', async (t) => {
  const shapes = {
    'a line': [1, (time) => 100 + time],
    'a rise with restarts': [3, (time) => 100 + 9 * (time % 100)],
    'a rise with short runs': [3, (time) => 100 + 9 * (time % 40)],
    'a rise to a ceiling': [3, (time) => 100 + 3 * Math.min(time, 170)],
    'a fivefold rise with one dip': [3, (time) => 100 + 1.7 * time - (time > 210 ? 130 : 0)],
    'one late step': [3, (time) => (time > 230 ? 200 : 100)],
  };
  for (const [name, [status, shape]] of Object.entries(shapes))
    t.equal((await soak(shape)).status, status, name);
  const early = (time) => 100 + 4 * Math.min(time, 100);
  t.equal((await soak(early, { limit: '512Mi' })).status, 3, 'a rise that stops at its limit');
});

t.test('what has come to rest passes, and no large rate stands beside the pass', async (t) => {
  const shapes = {
    level: () => 100,
    'a cache that fills': (time) => 100 + 4 * Math.min(time, 100),
    'a warm-up': (time) => 300 - 200 * Math.exp(-time / 30),
    'a quick sawtooth': (time) => 100 + 5 * (time % 10),
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const { status, report } = await soak(shape);
    t.equal(status, 0, name);
    const [{ rate, smallestVisibleBytesPerSecond }] = report.judged;
    for (const { bytesPerSecond } of [rate, ...report.growing])
      t.ok(
        bytesPerSecond < Math.min(smallestVisibleBytesPerSecond, (50 * MiB) / HOUR),
        `the rate of ${name}`,
      );
  }
});
