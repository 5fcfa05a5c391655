import { numberOf } from '../json.js';
import type { BadLines } from '../lines.js';
import { withPlace } from './names.js';
import { inTimeOrder } from './points.js';

/** Numbers over time, as a file has them. Whether they are memory, and in which unit, is yet to be decided. */
export interface Measurement {
  /** Tells it from the others in its file. */
  name: string;
  /** The header, legend or metric that says what is measured. Many series may share one. */
  heading: string;
  labels: Record<string, string>;
  times: Float64Array;
  values: Float64Array;
  /** Where the values themselves carry one. */
  unit?: 'bytes' | 'percent' | 'other';
  /** The bytes in a bare number, by the habit of the tool that seems to have written it. */
  toolUnit?: number;
  limitBytes?: number;
  /** What was lost of it, which matters only if it is memory. */
  badCells?: BadLines;
  overwritten?: BadLines;
  /** Points with no time. */
  untimed?: number;
}

/** A series that a query gave, with its points in any order. */
export function measurementOf(
  name: string,
  labels: Measurement['labels'],
  times: Float64Array,
  numbers: Float64Array,
): Measurement {
  const ordered = inTimeOrder(times);
  const { values } = ordered.arrange(numbers.map((value) => numberOf(value) ?? NaN));
  // Labels alone say whose it is, and not what.
  const heading = labels.__name__ ?? (name.startsWith('{') ? 'value' : name);
  return { name, heading, labels: withPlace(labels), times: ordered.times, values };
}
