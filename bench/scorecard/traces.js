// The public memory traces, read in place, and the leaks that are added to them.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DAY } from '#src/model/units.js';

export const BACKGROUND = ['google-2011-jobs', 'bitbrains-vms', 'nezha-pods'];

export function readTraces(set) {
  const folder = process.env.KUBELEAK_DATA;
  if (!folder) throw new Error('Set KUBELEAK_DATA to the folder that holds traces/.');
  return gunzipSync(readFileSync(join(folder, 'traces', `${set}.jsonl.gz`)))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(({ id, start, stepSeconds, bytes, limitBytes }) => {
      const peak = bytes.reduce((most, value) => Math.max(most, value ?? 0), 0);
      return {
        id: `${set}/${id}`,
        start: Date.parse(start) / 1000,
        step: stepSeconds,
        values: Float64Array.from(bytes, (value) => value ?? NaN),
        peak,
        limit: limitBytes ?? 1.5 * peak,
      };
    });
}

/** `tuning` or `reported`, by a hash of the name. Stretches of one Google job stay together. */
export function halfOf({ id }) {
  const [byte] = createHash('sha256')
    .update(id.replace(/-d\d+$/, ''))
    .digest();
  return byte % 2 === 0 ? 'tuning' : 'reported';
}

export const daysOf = ({ values, step }) => (values.length * step) / DAY;

/**
 * The trace with a share of its limit added a day, from its second day until the sum reaches the limit. A trace
 * that is too short is played forwards and backwards in turn.
 */
export function withLeak(trace, sharePerDay) {
  const { values, step, limit } = trace;
  const sums = [];
  for (let index = 0; ; index++) {
    const turn = index % (2 * values.length);
    const background = values[turn < values.length ? turn : 2 * values.length - 1 - turn];
    const sum = background + (sharePerDay * limit * Math.max(0, index * step - DAY)) / DAY;
    if (sum >= limit) break;
    sums.push(sum);
  }
  return {
    ...trace,
    values: Float64Array.from(sums),
    leakAt: trace.start + DAY,
    killAt: trace.start + sums.length * step,
    mirrored: sums.length > values.length,
  };
}

export function scaledTo(trace, bytes) {
  const middle = trace.values.filter(Number.isFinite).sort();
  const factor = bytes / middle[middle.length >> 1];
  return { ...trace, values: trace.values.map((value) => value * factor), limit: undefined };
}
