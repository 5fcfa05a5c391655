// What people use today, and two simple rules, for comparison. Each gives the times at which it begins to fire on a trace.
import { DAY, HOUR, MINUTE } from '#src/model/units.js';
import { differences, fitLine, median, quantile } from '#src/trend/statistics.js';

/** An alert that has been quiet for less than this is the same one. */
const SAME_ALERT = 3 * HOUR;

function episodes({ values, start, step }, isFiring, every = 1) {
  const found = [];
  let last = -Infinity;
  for (let index = every - 1; index < values.length; index += every) {
    if (!isFiring(index)) continue;
    const time = start + index * step;
    if (time - last > SAME_ALERT) found.push({ at: time });
    last = time;
  }
  return found;
}

const lastOf = ({ values, step }, index, seconds) =>
  [...values.subarray(Math.max(0, index - seconds / step), index + 1)].filter(Number.isFinite);

function nearLimit(trace) {
  return episodes(trace, (index) => {
    const recent = trace.values[index] > 0.9 * trace.limit ? lastOf(trace, index, 15 * MINUTE) : [0];
    return index * trace.step >= 15 * MINUTE && Math.min(...recent) > 0.9 * trace.limit;
  });
}

function predictLinear(trace) {
  return episodes(trace, (index) => {
    const hour = trace.limit === undefined ? [] : lastOf(trace, index, HOUR);
    if (hour.length < 2) return false;
    const times = hour.map((_, at) => (at - hour.length + 1) * trace.step);
    return fitLine(times, hour).valueAt(4 * HOUR) > trace.limit;
  });
}

/** The 10th percentile of each 3 hours, compared between days over windows of 4 to 21 days. It knows no limit. */
function plainRule(trace) {
  const [size, perDay] = [(3 * HOUR) / trace.step, DAY / (3 * HOUR)];
  const floors = Array.from({ length: Math.floor(trace.values.length / size) }, (_, bucket) =>
    quantile([...trace.values.subarray(bucket * size, (bucket + 1) * size)].filter(Number.isFinite), 0.1),
  );
  const leaksOver = (days, end) => {
    if (end < days * perDay) return false;
    const window = floors.slice(end - days * perDay, end);
    const lagDays = Math.round(days / 4);
    const gains = window
      .slice(lagDays * perDay)
      .map((floor, at) => floor - window[at])
      .filter(Number.isFinite);
    const pace = median(gains);
    return (
      gains.filter((gain) => gain > 0).length >= 0.95 * gains.length &&
      (pace * days) / lagDays >= 0.2 * median(window.slice(0, perDay).filter(Number.isFinite)) &&
      median(gains.slice(-perDay)) >= pace / 2
    );
  };
  return episodes(
    trace,
    (index) => [4, 6, 9, 14, 21].some((days) => leaksOver(days, (index + 1) / size)),
    size,
  );
}

const RATCHET_HOURS = [5, 10, 15, 20, 30, 45, 70, 100, 140, 200, 280];

/** Five floors of a window that rise in turn, beyond the series' earlier record. It knows no limit and no restart. */
function ratchet(trace) {
  const size = HOUR / trace.step;
  const quantileOf = (values, share) => quantile([...values].filter(Number.isFinite), share);
  const hours = Array.from({ length: Math.floor(trace.values.length / size) }, (_, hour) =>
    quantileOf(trace.values.subarray(hour * size, (hour + 1) * size), 0.25),
  );
  const leaksOver = (length, end) => {
    const start = end - length;
    if (start < (length >= 100 ? 0 : 72)) return false;
    const floorOf = (part) =>
      quantileOf(hours.slice(start + (part * length) / 5, start + ((part + 1) * length) / 5), 0.1);
    const [first, rise] = [floorOf(0), floorOf(4) - floorOf(0)];
    if (!(rise >= 0.1 * first)) return false;
    const steps = differences([0, 1, 2, 3, 4].map(floorOf));
    if (!(steps.every((step) => step >= 0 && step <= rise / 2) && steps[3] >= 0.075 * rise)) return false;
    const above = Math.max(...hours.slice(0, start).filter(Number.isFinite)) - first;
    return (length >= 100 && rise >= 0.3 * first && above <= rise / 2) || (start >= 72 && above <= rise / 10);
  };
  return episodes(
    trace,
    (index) => RATCHET_HOURS.some((length) => leaksOver(length, (index + 1) / size)),
    size,
  );
}

export const BASELINES = {
  Ratchet: ratchet,
  'Over 90% of the limit': nearLimit,
  '`predict_linear`': predictLinear,
  'Plain rule': plainRule,
};
