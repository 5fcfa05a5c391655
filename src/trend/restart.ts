import type { Life } from '../history/container.js';
import { lowest } from '../history/series.js';
import { HOUR } from '../model/units.js';

/** A restart shows as a fall by this share. */
const MIN_FALL = 0.15;

/** Where the input does not say when a process started, memory that falls back to where it began does. */
export function hasFallenBack({ memory, lowest: start, startTime }: Life, bytes: number): boolean {
  if (startTime !== undefined || bytes > (1 - MIN_FALL) * memory.value) return false;
  const floor = lowest(memory, memory.time - HOUR);
  return bytes <= Math.min((1 - MIN_FALL) * floor, (floor + start) / 2);
}
