// Leaks that come as production's do, added to real traces. Each doubles a series in about nine days.
import { createHash } from 'node:crypto';
import { DAY, HOUR } from '#src/model/units.js';
import { createRandom } from '#src/simulate/random.js';
import { quantile } from '#src/trend/statistics.js';

const DAYS = 10;
const SHARE_A_DAY = 0.12;
const SIGMA = 0.8;

const exponential = (random) => -Math.log(1 - random.between(0, 1));
const normal = (random) => Math.sqrt(2 * exponential(random)) * Math.cos(random.between(0, 2 * Math.PI));

const inBursts = (perDay) => (random) => (_, step) =>
  random.chance((perDay * step) / DAY) ? exponential(random) / perDay : 0;

/** Each gives what leaks in the `step` seconds from `time`, in average days' worth. */
export const PATTERNS = {
  evenly: () => (_, step) => step / DAY,
  'in office hours': () => (time, step) => {
    const date = new Date(1000 * time);
    const isOpen = date.getUTCDay() % 6 !== 0 && date.getUTCHours() >= 9 && date.getUTCHours() < 17;
    return isOpen ? (7 * step) / (5 * 8 * HOUR) : 0;
  },
  'in one step each night': () => (time, step) => ((time - 2 * HOUR) % DAY < step ? 1 : 0),
  'in four bursts a day': inBursts(4),
  'in one burst a day': inBursts(1),
  'at a new rate each day': (random) => {
    const rates = [];
    return (time, step) =>
      ((rates[Math.floor(time / DAY) % (DAYS + 1)] ??= Math.exp(SIGMA * normal(random) - SIGMA ** 2 / 2)) *
        step) /
      DAY;
  },
};

export const isLongEnough = ({ values, step }) => values.length * step >= DAYS * DAY;

/** The first ten days of a trace, which leaks from its second. The same trace and seed give the same leak. */
export function withUnevenLeak(trace, pattern, seed = 0) {
  const { id, start, step } = trace;
  const random = createRandom(
    createHash('sha256').update(`${id} ${pattern} ${seed}`).digest().readUInt32BE() >>> 1,
  );
  const background = trace.values.subarray(0, (DAYS * DAY) / step);
  const perDay = SHARE_A_DAY * quantile([...background].filter(Number.isFinite), 0.9);
  const leak = PATTERNS[pattern](random);
  let leaked = 0;
  const values = background.map((value, index) => {
    if (index * step >= DAY) leaked += perDay * leak(start + index * step, step);
    return value + leaked;
  });
  return { ...trace, values, limit: undefined, leakAt: start + DAY };
}
