import t from '#tap';
import { changeBetween } from '#src/trend/compare.js';

const run = (bytesPerSecond, low, high, smallestVisibleBytesPerSecond = 10) => ({
  rate: { bytesPerSecond, range: [low, high] },
  smallestVisibleBytesPerSecond,
});
const [LEAK, FIXED] = [run(114, 90, 130), run(0, -2, 3)];

t.test('two runs differ only where their ranges lie well apart', async (t) => {
  t.equal(changeBetween(LEAK, FIXED), 'better');
  t.equal(changeBetween(FIXED, LEAK), 'worse');
  t.equal(changeBetween(run(100, 99, 101), run(130, 129, 131)), 'same', 'runs of one program vary');
  t.equal(changeBetween(LEAK, run(20, -100, 140)), 'unknown', 'a noisy run proves no fix');
  t.equal(changeBetween(LEAK, run(0, -2, 3, 500)), 'unknown', 'nor does one too short to show the leak');
  t.equal(changeBetween(run(-50, -60, -40), FIXED), 'same', 'a fall is no better than a level');
  t.equal(changeBetween(run(0, 0, 0), run(2, 2, 2)), 'same', 'growth too slow to be a leak is no worse');
});

t.test('a change of load is not taken for a change of the leak', async (t) => {
  t.equal(changeBetween(LEAK, run(11, 9, 13), 0.1), 'unknown');
  t.equal(changeBetween(LEAK, run(1140, 900, 1300), 10), 'unknown');
  t.equal(changeBetween(LEAK, FIXED, 10), 'better');
});
