// Series from formulas, with noise of their own, so that the detector is tested apart from the simulator.
import fc from 'fast-check';
import { record } from '#src/history/series.js';
import { DAY, MINUTE } from '#src/model/units.js';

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
