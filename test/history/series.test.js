import fc from 'fast-check';
import t from '#tap';
import { lowest, prepend, read, record } from '#src/history/series.js';
import { DAY, GiB, HOUR } from '#src/model/units.js';
import { seriesOf, T0 } from '../support/series.js';

t.test("a read gives each bucket's lowest sample, whatever the gaps", async (t) => {
  const gap = fc.oneof(fc.nat(10), fc.nat(200), fc.nat(3 * DAY));
  const samples = fc.array(fc.tuple(gap, fc.nat(1e6)), { minLength: 1, maxLength: 200 });
  const property = fc.property(samples, fc.nat(30 * DAY), (steps, back) => {
    let [time, series] = [T0, undefined];
    const taken = steps.map(([seconds, value]) => [(time += seconds), value]);
    for (const sample of taken) series = record(series, ...sample);
    const { values, width } = read(series, time - back);
    const floors = new Map();
    for (const [at, value] of taken) {
      const bucket = Math.floor(at / width);
      if (bucket >= Math.floor((time - back) / width))
        floors.set(bucket, Math.min(value, floors.get(bucket) ?? Infinity));
    }
    return (
      values.join() === [...floors.values()].join() && lowest(series, time - back) === Math.min(...values)
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test('30 days are held in a fixed size, coarser with age', async (t) => {
  const series = seriesOf(45 * DAY, (time) => time, { step: HOUR });
  const widths = [HOUR, DAY, 7 * DAY, 60 * DAY].map((back) => read(series, series.time - back).width);
  t.same(widths, [60, HOUR, 3 * HOUR, 12 * HOUR]);
  t.equal(read(series, -Infinity).values[0], 15 * DAY);
  t.equal(series.floors.length, record(undefined, T0, 1).floors.length);
});

t.test('a small series is exact to a part in 4,000', async (t) => {
  for (const value of [1, 143, 8e6, 230 * GiB]) {
    const [floor] = read(record(undefined, T0, value, 'small'), T0).values;
    t.ok(Math.abs(floor - value) <= (value + 1) / 4000, `${floor} for ${value}`);
  }
});

t.test('samples that come every few seconds are kept at that pace', async (t) => {
  t.equal(
    read(
      seriesOf(120, (time) => time, { step: 2 }),
      T0,
    ).values.length,
    41,
  );
});

t.test('older history goes under a series without moving its end', async (t) => {
  const live = record(record(undefined, T0 + 5 * DAY, 700), T0 + 5 * DAY + 60, 701);
  prepend(
    live,
    seriesOf(5 * DAY - 1, (time) => 100 + Math.floor(time / DAY)),
  );
  t.same([live.since, live.value], [T0, 701]);
  t.same([...new Set(read(live, T0).values)], [100, 101, 102, 103, 104, 700]);
});
