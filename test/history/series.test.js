import fc from 'fast-check';
import t from '#tap';
import { read, record } from '#src/history/series.js';
import { shapeOf } from '#src/history/shape.js';
import { medianSlope, neverFalling } from '#src/history/statistics.js';
import { paceOf } from '#src/history/window.js';
import { DAY, HOUR, near, START } from '../support/story.js';

t.test("a read gives each bucket's lowest sample, whatever the gaps", async (t) => {
  const samples = fc.array(fc.tuple(fc.oneof(fc.nat(200), fc.nat(DAY)), fc.nat(1e6)), {
    minLength: 1,
    maxLength: 200,
  });
  const property = fc.property(samples, fc.nat(2 * DAY), (steps, back) => {
    let [time, series] = [START, undefined];
    const taken = steps.map(([gap, value]) => [(time += gap), value]);
    for (const sample of taken) series = record(series, ...sample);
    const { values, width } = read(series, time - back);
    const floors = new Map();
    for (const [at, value] of taken) {
      const bucket = Math.floor(at / width);
      if (bucket >= Math.floor((time - back) / width))
        floors.set(bucket, Math.min(value, floors.get(bucket) ?? Infinity));
    }
    return values.join() === [...floors.values()].join();
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test('a pace carries across restarts, and leaves out warm-ups', async (t) => {
  let series;
  for (let second = 0; second < 3 * HOUR; second += 60)
    series = record(series, START + second, second % HOUR < 600 ? 0 : 5000 + (second % HOUR));
  near(
    t,
    paceOf(series, START, { starts: [START, START + HOUR, START + 2 * HOUR], warmUp: 900 }),
    1,
    0.01,
    'pace',
  );
});

t.test('the statistics', async (t) => {
  t.same(neverFalling([1, 5, 3, 4, 9]), [1, 4, 4, 4, 9]);
  t.equal(medianSlope([0, 1, 2, 3, 4], [0, 2, 1000, 6, 8]), 2);
  const levels = (level) => Array.from({ length: 12 }, (_, index) => level(index));
  near(t, shapeOf(levels((index) => index)).spread, 7 / 11, 1e-9, 'a line');
  t.equal(shapeOf(levels((index) => Math.floor(index / 4))).spread, 0, 'two steps');
  near(t, shapeOf(levels((index) => Math.floor(index / 3))).spread, 1 / 3, 1e-9, 'three steps');
});
