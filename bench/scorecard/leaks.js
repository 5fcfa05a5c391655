// The leaks that are added to real traces, from their second day: even ones, and ones that come as production's do.
import { createHash } from 'node:crypto';
import { DAY, HOUR } from '#src/model/units.js';
import { createRandom } from '#src/simulate/random.js';
import { quantile } from '#src/trend/statistics.js';

const DOUBLING = { days: 10, shareADay: 0.12 };
const SIGMA = 0.8;

const inBursts = (perDay) => (random) => (_, step) =>
  random.chance((perDay * step) / DAY) ? -Math.log(1 - random.between(0, 1)) / perDay : 0;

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
    const rates = {};
    return (time, step) =>
      ((rates[Math.floor(time / DAY)] ??= Math.exp(SIGMA * random.normal() - SIGMA ** 2 / 2)) * step) / DAY;
  },
};

/** A trace that is too short is played forwards and backwards in turn. The same trace gets the same leak. */
function addLeak(trace, pattern, perDay, isOver) {
  const { id, values, start, step } = trace;
  const leak = PATTERNS[pattern](
    createRandom(
      createHash('sha256')
        .update(id + pattern)
        .digest()
        .readUInt32BE() >>> 1,
    ),
  );
  const sums = [];
  for (let index = 0, leaked = 0; ; index++) {
    const turn = index % (2 * values.length);
    if (index * step > DAY) leaked += perDay * leak(start + index * step, step);
    const sum = values[turn < values.length ? turn : 2 * values.length - 1 - turn] + leaked;
    if (isOver(sum, index * step)) break;
    sums.push(sum);
  }
  return {
    ...trace,
    values: Float64Array.from(sums),
    leakAt: start + DAY,
    mirrored: sums.length > values.length,
  };
}

/** The trace with a share of its limit added a day, until the sum reaches the limit. */
export function withLeak(trace, shareADay, pattern = 'evenly') {
  const leaking = addLeak(trace, pattern, shareADay * trace.limit, (sum) => sum >= trace.limit);
  return { ...leaking, killAt: trace.start + leaking.values.length * trace.step };
}

export const canDouble = ({ values, step }) => values.length * step >= DOUBLING.days * DAY;

/** What about doubles a trace in nine days. */
function doublingPerDay({ values, step }) {
  const background = values.subarray(0, (DOUBLING.days * DAY) / step).filter(Number.isFinite);
  return DOUBLING.shareADay * quantile([...background], 0.9);
}

/** The first ten days of a trace, with no limit known, and a leak that about doubles it. */
export function doubling(trace, pattern) {
  const isOver = (_, age) => age >= DOUBLING.days * DAY;
  return { ...addLeak(trace, pattern, doublingPerDay(trace), isOver), limit: undefined };
}

/** The age in days at which a leak is fixed, and at which its trace ends. */
const [FIXED_AT, FIXED_UNTIL] = [7, 16];

/** Each gives the days' worth of an even leak that are held at an age in days. */
export const COURSES = {
  'goes on': (age) => age - 1,
  'is restarted every four days': (age) => (age - 1) % 4,
  'is fixed, and its memory kept': (age) => Math.min(age, FIXED_AT) - 1,
  'is fixed, and its memory given back': (age) => (age < FIXED_AT ? age - 1 : 0),
};

/** Sixteen days of a trace, with no limit known, and an even leak that takes this course. */
export function withCourse(trace, course) {
  const background = addLeak(trace, 'evenly', 0, (_, age) => age >= FIXED_UNTIL * DAY);
  const perDay = doublingPerDay(trace);
  const held = (index) => COURSES[course](Math.max(1, (index * trace.step) / DAY));
  const values = background.values.map((value, index) => value + perDay * held(index));
  return { ...background, values, limit: undefined, fixedAt: trace.start + FIXED_AT * DAY };
}
