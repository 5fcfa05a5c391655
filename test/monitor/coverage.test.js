import t from '#tap';
import { createRandom } from '#src/simulate/random.js';
import { checkFiles } from '../support/check.js';
import { asCsv } from '../support/series-forms.js';
import { daily, T0 } from '../support/series.js';
import { DAY, HOUR, MiB, near, nodeStory } from '../support/story.js';

const check = (points, flags) => checkFiles({ 'memory.csv': asCsv(points) }, flags);

/** A healthy container, of any age from two hours to two weeks. */
function healthy(seed) {
  const random = createRandom(seed);
  const seconds = 2 * HOUR * 168 ** random.between(0, 1);
  const [swing, noise] = [random.pick([0, 50, 200]), random.pick([1, 10, 40])];
  const stepAt = random.pick([Infinity, random.between(0, seconds)]);
  return Array.from({ length: 301 }, (_, index) => {
    const time = Math.round((index * seconds) / 300);
    const mib = 400 + daily(swing, time) + noise * random.between(0, 1) + (time > stepAt ? 80 : 0);
    return [T0 + time, Math.round(mib * MiB)];
  });
}

t.test('a leak of twice the slowest visible rate, added to the same data, is named', async (t) => {
  for (let seed = 1; seed <= 25; seed++) {
    const points = healthy(seed);
    const { findings, judged } = (await check(points)).report;
    t.same([findings.length, judged.length], [0, 1], `seed ${seed} passes`);
    const rate = 2 * judged[0].smallestVisibleBytesPerSecond;
    const leaking = points.map(([time, bytes]) => [time, Math.round(bytes + rate * (time - T0))]);
    t.equal((await check(leaking)).status, 1, `seed ${seed} leaks`);
  }
});

t.test(
  "the figure follows the user's thresholds, and nothing is claimed of what is off or too young",
  async (t) => {
    const level = (seconds) =>
      Array.from({ length: 101 }, (_, index) => [T0 + (index * seconds) / 100, 400 * MiB]);
    const visible = async (seconds, settings = {}) => {
      const { report } = await check(level(seconds), { config: { causes: { 'container-leak': settings } } });
      return report.judged.map(
        ({ smallestVisibleBytesPerSecond }) => (smallestVisibleBytesPerSecond * DAY) / MiB,
      );
    };
    near(t, (await visible(6 * DAY))[0], 20, 0.05, 'three tenths in six days');
    near(t, (await visible(6 * DAY, { thresholds: { minGrowth: '600Mi' } }))[0], 100, 0.05, 'minGrowth');
    t.same(await visible(6 * DAY, { enabled: false }), []);
    t.same(await visible(1000), []);
  },
);

t.test('a process is listed once it has been judged, and with its rate if it has a finding', async (t) => {
  const node = nodeStory(
    { faults: [{ cause: 'heap-leak', at: 6 * HOUR, perHour: 30 * MiB }] },
    { interval: 300 },
  );
  const judged = (seconds) => {
    node.until(seconds);
    return node.monitor.report().judged.find(({ subject }) => subject.component === 'kubelet');
  };
  t.equal(judged(HOUR), undefined);
  const { rate: before } = judged(6 * HOUR);
  const { rate: after } = judged(14 * HOUR);
  near(t, after.bytesPerSecond * HOUR, 30 * MiB, 0.2, 'rate');
  t.ok(after.range[0] > before.range[1], 'the ranges are apart');
});
