// Series from formulas, with noise of their own, so that the detector is tested apart from the simulator.
import fc from 'fast-check';
import { record } from '#src/history/series.js';
import { DAY, MiB, MINUTE } from '#src/model/units.js';
import { NO_RESTARTS } from '#src/trend/runs.js';
import { containerSearches } from '#src/trend/searches.js';
import { findGrowth } from '#src/trend/trend.js';

export const T0 = Date.parse('2026-02-02T00:00:00Z') / 1000;

/** `shape` gives the value at so many seconds from the start. */
export function seriesOf(seconds, shape, { step = 5 * MINUTE, onSample } = {}) {
  let series;
  for (let time = 0; time <= seconds; time += step) {
    series = record(series, T0 + time, shape(time));
    onSample?.(series, time);
  }
  return series;
}

/** A seeded source of numbers from -1 to 1. */
export function jitter(seed, length = 4096) {
  const values = fc.sample(fc.noBias(fc.integer({ min: -1000, max: 1000 })), { seed, numRuns: length });
  let index = 0;
  return () => values[index++ % values.length] / 1000;
}

export const daily = (height, time) => (height * (1 - Math.cos((2 * Math.PI * time) / DAY))) / 2;

const THRESHOLDS = { minClimb: 80 * MINUTE, minShare: 0.1, lookAhead: 1 };

/** How a container that holds `mib` under a limit is searched. */
export const searchesAt = (mib, limit = Infinity) =>
  containerSearches(
    { limit: MiB * (limit < Infinity ? limit : mib), room: MiB * (limit - mib), minimum: 8 * MiB },
    THRESHOLDS,
  );

/** Plays a container whose `shape` is in MiB into the detector, and gives the first growth with when it was found. */
export function firstGrowth(seconds, shape, { limit, step } = {}) {
  let found;
  seriesOf(seconds, (time) => MiB * shape(time), {
    step,
    onSample(series, at) {
      const growth =
        found ?? findGrowth({ series, restarts: NO_RESTARTS }, searchesAt(series.value / MiB, limit));
      found ??= growth && { at, growth };
    },
  });
  return found;
}
