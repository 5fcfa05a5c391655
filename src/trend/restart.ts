import type { Life } from '../history/container.js';
import { lowest } from '../history/series.js';
import { HOUR } from '../model/units.js';
import { runOf } from './replicas.js';

/** A fall by less than this share from one sample to the next is noise. */
const MIN_FALL = 0.15;

/** Where the input does not say when a process started, steady growth that falls back to where it began does. */
export function hasRestarted(life: Life, bytes: number): boolean {
  const { memory, lowest: start, startTime } = life;
  if (startTime !== undefined || bytes > (1 - MIN_FALL) * memory.value) return false;
  const floor = lowest(memory, memory.time - HOUR);
  return (
    bytes <= Math.min((1 - MIN_FALL) * floor, (floor + start) / 2) && runOf('', life)?.perSecond !== undefined
  );
}
