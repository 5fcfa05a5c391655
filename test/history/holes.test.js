import t from '#tap';
import { createHistory } from '#src/history/cluster.js';
import { findHoles } from '#src/history/holes.js';
import { record } from '#src/history/series.js';
import { DAY, HOUR, MINUTE } from '#src/model/units.js';

const NOW = 20_000 * DAY;

/** The holes, in hours ago, of an exporter that ran during each [from, until] of hours ago. */
function holesOf(runs, margin = 0) {
  let residentBytes;
  for (const [from, until] of runs)
    for (let time = NOW - from * HOUR; time <= NOW - until * HOUR; time += 2 * MINUTE)
      residentBytes = record(residentBytes, time, 1);
  const cluster = createHistory();
  cluster.targets.set('a', { signals: { residentBytes } });
  return findHoles(cluster, NOW, margin).map((hole) =>
    [hole.from, hole.until].map((time) => Math.round((NOW - time) / HOUR)),
  );
}

t.test('a history lacks the time before it began, and each time that the exporter was away', async (t) => {
  t.strictSame(holesOf([]), [[720, 0]]);
  t.strictSame(holesOf([[800, 0]]), []);
  t.strictSame(holesOf([[800, 0.1]]), [], 'an ordinary restart');
  t.strictSame(holesOf([[800, 70]]), [[70, 0]]);
  t.strictSame(
    holesOf([
      [72, 70],
      [0, 0],
    ]),
    [
      [720, 72],
      [69, 0],
    ],
  );
  t.strictSame(
    holesOf([
      [800, 481],
      [408, 5],
      [4, 0],
    ]),
    [
      [480, 408],
      [5, 4],
    ],
    'holes that earlier starts left',
  );
});

t.test('holes that their margins join are read as one', async (t) => {
  t.strictSame(
    holesOf(
      [
        [800, 7],
        [6, 5],
        [4, 0],
      ],
      HOUR,
    ),
    [[8, 3]],
  );
});
