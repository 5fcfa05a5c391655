import fc from 'fast-check';
import t from '#tap';
import { GiB, HOUR, MiB } from '#src/model/units.js';
import { textChart, textSparkline } from '#src/report/text-chart.js';
import { NOW } from '../support/status-server.js';

const hourly = (values) => values.map((value, at) => [NOW + at * HOUR, value]);
const draw = (chart, marks = {}, width = 52) =>
  textChart({ title: 'Memory', signal: 'containerBytes', chart, marks }, width);

t.test('a chart has the history under its limit, and a kill where it happened', async (t) => {
  const points = hourly([0, 100, 200, 300, 400, 0, 100, 200].map((mib) => mib * MiB));
  const [legend, lid, ...rows] = draw({ points, ceiling: 400 * MiB, isLimit: true, kills: [NOW + 4 * HOUR] });
  t.equal(legend, 'Memory   ╌ Limit 400 MiB   × Ran out of memory');
  t.match(lid, /^400 MiB ┤╌+×╌+$/);
  t.equal(rows[0].indexOf('█'), lid.indexOf('×'), 'it touches the limit at the kill');
  t.match(rows.at(-1), /^ +2026-01-05 19:00 +2026-01-06 02:00 UTC$/);
});

t.test('a slow leak far below its limit can be seen', async (t) => {
  const points = hourly(Array.from({ length: 50 }, (_, at) => 2 * GiB + at * MiB));
  const lines = draw({ points, ceiling: 16 * GiB, isLimit: true }, { bytesPerSecond: MiB / HOUR });
  t.match(lines[0], 'Limit 16 GiB, above the chart');
  t.match([lines[1], lines.at(-2)], [/^2,097 MiB ┤ {30,}\S+$/, /^2,040 MiB ┤\S+$/]);
});

t.test('a gap in the data is left blank', async (t) => {
  const points = [0, 1, 2, 3, 30, 31, 32, 33, 34].map((hour) => [NOW + hour * HOUR, (10 + hour) * MiB]);
  t.match(textSparkline({ points }), /^[▁▂]+ +[▇█]+$/);
});

t.test('any history keeps to its width', async (t) => {
  const values = fc.array(fc.double({ min: 0, max: 1e13, noNaN: true }), { minLength: 2 });
  const fits = fc.property(
    values,
    fc.option(fc.nat(), { nil: undefined }),
    fc.boolean(),
    (list, ceiling, grows) =>
      draw(
        { points: hourly(list), ceiling, isLimit: true },
        { bytesPerSecond: grows ? 1 : undefined },
        72,
      ).every((line) => line.length <= 72 && !/NaN|undefined/.test(line)),
  );
  t.doesNotThrow(() => fc.assert(fits, { seed: 1, numRuns: 200 }));
});
