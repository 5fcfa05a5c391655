import fc from 'fast-check';
import t from '#tap';
import { GiB, HOUR, MiB } from '#src/model/units.js';
import { timeTicks, valueTicks } from '#src/report/axes.js';
import { chartFigure, sparkline } from '#src/report/html/chart.js';
import { plot, scale } from '#src/report/html/plot.js';
import { formatBytes } from '#src/text/format.js';
import { NOW } from '../../support/status-server.js';

const moment = { now: NOW, skew: 0 };
const climb = [
  [NOW - HOUR, 100 * MiB],
  [NOW, 200 * MiB],
];
const draw = (chart, marks = {}, signal = 'containerBytes') =>
  chartFigure({ title: 'Memory', signal, chart, marks }, moment).markup.replace(/\s+/g, ' ');

t.test('axes have round ticks', async (t) => {
  t.strictSame(valueTicks(2.3 * GiB, 'bytes').map(formatBytes), ['0 B', '1 GiB', '2 GiB', '3 GiB']);
  t.strictSame(valueTicks(1.4 * GiB, 'bytes').map(formatBytes), ['0 B', '512 MiB', '1 GiB', '1.5 GiB']);
  t.strictSame(valueTicks(0, 'count'), [0, 1]);
  t.strictSame(
    timeTicks(NOW, NOW + 10 * HOUR).map(({ text }) => text),
    ['20:00', '22:00', '06 Jan', '02:00', '04:00'],
  );
});

t.test('the projection meets the limit at the time of exhaustion', async (t) => {
  const figure = draw(
    { points: climb, ceiling: 300 * MiB, isLimit: true, kills: [NOW - HOUR / 2] },
    { exhaustion: NOW + HOUR },
  );
  t.match(figure, '<line class="projection" x1="50%" y1="33.33%" x2="100%" y2="0%" />');
  t.match(figure, '<text class="kill" x="25%"');
  t.match(figure, /Runs out in 1 hour.*Limit 300 MiB/);
});

t.test('a distant end does not flatten the evidence', async (t) => {
  const figure = draw({ points: climb, ceiling: 64 * GiB }, { exhaustion: NOW + 650 * HOUR });
  t.match(figure, 'Runs out in 27 days');
  t.notMatch(figure, 'GiB</text>');
  t.match(figure, 'The node runs out at 64 GiB, above the chart');
});

t.test('an old reading is shown with its age', async (t) => {
  t.match(draw({ points: climb.slice(0, 1) }), /100 MiB<span>, <time.*>1 hour ago.*No reading/);
  t.notOk(draw({ points: climb }).includes('No reading'));
});

t.test('a line breaks at an outage, not where history gets coarser', async (t) => {
  const pieces = (times) =>
    plot(
      times.map((time) => [time, 1]),
      scale(0, 100),
      scale(2, 0),
      100,
    ).line.split('M').length - 1;
  t.equal(pieces([0, 1, 2, 50, 51, 52]), 2);
  t.equal(pieces([0, 30, 60, 61, 62, 63]), 1);
});

t.test('thinning keeps a spike', async (t) => {
  const points = Array.from({ length: 10_000 }, (_, time) => [time, time === 4321 ? 10 : 5]);
  const { line } = plot(points, scale(0, 10_000), scale(10, 0), 20);
  t.match(line, ' 43.21,0 ');
  t.ok(line.split(' ').length <= 42);
});

t.test('any history draws within its frame', async (t) => {
  const values = fc.array(fc.oneof(fc.constant(0), fc.double({ min: 0, max: 1e13, noNaN: true })), {
    minLength: 1,
  });
  const drawsInside = fc.property(
    values,
    fc.nat(1e6),
    fc.option(fc.nat(), { nil: undefined }),
    (list, left, ceiling) => {
      const points = list.map((value, index) => [NOW - (list.length - index) * 30, value]);
      const markup =
        draw({ points, ceiling }, { exhaustion: NOW + left, bytesPerSecond: 1 }) +
        sparkline({ points }).markup;
      return (
        !/NaN|Infinity/.test(markup) &&
        [...markup.matchAll(/"([-\d.e]+)%"/g)].every(([, at]) => at >= 0 && at <= 100)
      );
    },
  );
  t.doesNotThrow(() => fc.assert(drawsInside, { seed: 1, numRuns: 200 }));
});

t.test('a hang is charted as one, while it lasts and after it has ended', async (t) => {
  const points = [-60, -50, -40, -20, -10, 0].map((minutes) => [NOW + 60 * minutes, 0.05]);
  const ended = draw({ points }, { hangs: [[NOW - 2400, NOW - 1200]] }, 'statsSeconds');
  t.match(ended, />50 ms<\/strong.*<rect class="hang" x="33.33%" width="33.34%".*Requests hung/);
  t.match(
    draw({ points: points.slice(0, 3) }, { hangs: [[NOW - 2400, Infinity]] }, 'statsSeconds'),
    /no answer.*class="hang"/,
  );
});

t.test("the forecast's range lies between the earliest and the latest end", async (t) => {
  const chart = { points: climb, ceiling: 300 * MiB };
  const wedge = (latest) =>
    /class="range" d="(.*?)"/.exec(draw(chart, { exhaustion: NOW + HOUR, timeLeftRange: [0.5, latest] }))[1];
  t.equal(wedge(2), 'M50,33.33 75,0 100,0 100,16.67Z');
  t.equal(wedge(Infinity), 'M50,33.33 75,0 100,0 100,33.33Z');
});

t.test('slow growth is not drawn flat, and the legend says that the scale is cut', async (t) => {
  const chart = {
    points: climb.map(([time], at) => [time, 2 * GiB + at * 40 * MiB]),
    ceiling: 4 * GiB,
    isLimit: true,
  };
  t.match(
    draw(chart, { bytesPerSecond: 1 }),
    /2,040 MiB.*2,090 MiB.*Limit 4 GiB, above the chart.*does not start at 0/,
  );
  t.notMatch(draw(chart), 'does not start at 0');
});

t.test("what a node has left runs out at the bottom, and is no container's limit", async (t) => {
  const falling = { points: climb.map(([time, value]) => [time, 300 * MiB - value]) };
  t.match(
    draw(falling, { exhaustion: NOW + HOUR }, 'availableBytes'),
    /class="projection"[^>]*x2="100%" y2="100%"/,
  );
  t.notMatch(draw({ points: climb, ceiling: 300 * MiB }), 'Limit');
});
