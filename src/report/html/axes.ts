import { DAY, HOUR, MINUTE } from '../../model/units.js';
import { formatTime } from '../../text/format.js';
import type { Unit } from '../../model/signals.js';

export interface Tick {
  at: number;
  text: string;
}

const MAX_STEPS = 4;
const TIME_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
];

/** Round values from zero to the first that is at least `max`. */
export function valueTicks(max: number, unit: Unit): number[] {
  const least = Math.max(max / MAX_STEPS, unit === 'seconds' ? 0.001 : 1);
  const scale = unit === 'bytes' ? 1024 ** Math.floor(Math.log2(least) / 10) : 1;
  const decade = scale * 10 ** Math.floor(Math.log10(least / scale));
  const round = [1, 2, 5].map((times) => times * decade).find((step) => step >= least) ?? 10 * decade;
  // In bytes, steps of 500 and 1,000 MiB would read as "1,000 MiB" and "1.5 GiB".
  const step = unit === 'bytes' && round >= 500 * scale ? round * 1.024 : round;
  return Array.from({ length: Math.max(1, Math.ceil(max / step)) + 1 }, (_, index) => index * step);
}

export function clockTime(time: number): string {
  return formatTime(time).slice(11, 16);
}

/** Round times in UTC. Midnight is named by its date. */
export function timeTicks(from: number, to: number): Tick[] {
  const least = (to - from) / (MAX_STEPS + 1);
  const step = TIME_STEPS.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY) * DAY;
  const ticks = [];
  for (let at = Math.ceil(from / step) * step; at <= to; at += step) {
    const text = at % DAY ? clockTime(at) : new Date(at * 1000).toUTCString().slice(5, 11);
    ticks.push({ at, text });
  }
  return ticks;
}
