// The public memory traces, read in place.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DAY } from '#src/model/units.js';

export const BACKGROUND = [
  'google-2011-jobs',
  'bitbrains-vms',
  'nezha-pods',
  'alibaba-2018-hosts',
  'kruize-openshift',
];

export function readTraces(set) {
  const folder = process.env.KUBELEAK_DATA;
  if (!folder) throw new Error('Set KUBELEAK_DATA to the folder that holds traces/.');
  return gunzipSync(readFileSync(join(folder, 'traces', `${set}.jsonl.gz`)))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(({ id, start, stepSeconds, bytes, limitBytes, label }) => {
      const peak = bytes.reduce((most, value) => Math.max(most, value ?? 0), 0);
      return {
        id: `${set}/${id}`,
        start: Date.parse(start) / 1000,
        step: stepSeconds,
        values: Float64Array.from(bytes, (value) => value ?? NaN),
        peak,
        label,
        limit: limitBytes ?? 1.5 * peak,
      };
    });
}

export const daysOf = ({ values, step }) => (values.length * step) / DAY;

export function scaledTo(trace, bytes) {
  const middle = trace.values.filter(Number.isFinite).sort();
  const factor = bytes / middle[middle.length >> 1];
  return { ...trace, values: trace.values.map((value) => value * factor), limit: undefined };
}
