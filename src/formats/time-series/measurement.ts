import type { BadLines } from '../lines.js';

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
