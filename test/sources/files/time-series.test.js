import t from '#tap';
import { pointsInOrder, tracksOf } from '#src/sources/files/time-series.js';
import { growingSentence } from '#src/report/growing.js';
import { checkFiles } from '../../support/check.js';
import { asCsv } from '../../support/series-forms.js';
import { HOUR, MiB, START } from '../../support/story.js';

const series = (pod, times, values, measures) => ({
  name: `${pod} ${measures}`,
  labels: { namespace: 'shop', pod, container: 'api' },
  times: Float64Array.from(times),
  values: Float64Array.from(values),
  measures,
});

t.test('points come in time order, a working set joins its RSS, and a pod that stops is gone', async (t) => {
  const tracks = tracksOf([
    series('cart-0', [0, 60, 120], [1, NaN, 3], 'rss'),
    series('cart-0', [0, 120], [10, 30], 'working-set'),
    series('cart-1', [30, 3000], [5, 6], 'working-set'),
  ]);
  t.strictSame(
    [...pointsInOrder(tracks)].map(({ time, id, memory, end }) => [
      time,
      id.subject.pod,
      memory.rssBytes,
      memory.workingSetBytes,
      end,
    ]),
    [
      [0, 'cart-0', 1, 10, undefined],
      [30, 'cart-1', undefined, 5, undefined],
      [120, 'cart-0', 3, 30, 'last'],
      [720, 'cart-0', undefined, undefined, 'gone'],
      [3000, 'cart-1', undefined, 6, 'last'],
    ],
  );
});

t.test('free memory with no total is shown as it was given', async (t) => {
  const points = Array.from({ length: 61 }, (_, step) => [
    START + (step * HOUR) / 12,
    (4000 - 5 * step) * MiB,
  ]);
  const { growing } = (await checkFiles({ csv: asCsv(points, 'MemAvailable_bytes') })).report;
  t.match(growingSentence(growing[0]), /^\+(59|60)(\.\d)? MiB an hour .* now with 3\.6 GiB free\.$/);
});
