import { DAY, HOUR, MiB, MINUTE } from '../model/units.js';
import { formatCount, formatTime } from '../text/format.js';
import type { Unit } from '../model/signals.js';

export interface Tick {
  at: number;
  text: string;
}

const MAX_STEPS = 4;
const TIME_STEPS = [
  ...[5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
];

/** Round values, from the last that is at most `min` to the first that is at least `max`. */
export function valueTicks(max: number, unit: Unit, min = 0): number[] {
  const finest = unit === 'seconds' ? 0.001 : unit === 'bytes' && min > 0 ? MiB : 1;
  const rough = Math.max((max - min) / MAX_STEPS, finest);
  const scale = unit === 'bytes' ? 1024 ** Math.floor(Math.log2(rough) / 10) : 1;
  const decade = scale * 10 ** Math.floor(Math.log10(rough / scale));
  const round = [1, 2, 5].map((times) => times * decade).find((step) => step >= rough) ?? 10 * decade;
  // In bytes, steps of 500 and 1,000 MiB would read as "1,000 MiB" and "1.5 GiB".
  const step = unit === 'bytes' && round >= 500 * scale ? round * 1.024 : round;
  const first = Math.floor(min / step);
  const steps = Math.max(1, Math.ceil(max / step) - first);
  return Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
}

/** Where GiB would round two ticks to the same figure, they are given in MiB. */
export function valueLabels(ticks: number[], unit: Unit, format: (value: number) => string): string[] {
  const labels = ticks.map((value) => (value === 0 ? '0' : format(value)));
  const [bottom = 0, next = 0] = ticks;
  const isFine = unit === 'bytes' && bottom > 0 && next - bottom < 512 * MiB;
  return isFine ? ticks.map((value) => `${formatCount(value / MiB)} MiB`) : labels;
}

/** Round times in UTC. Midnight is named by its date. */
export function timeTicks(from: number, to: number): Tick[] {
  const rough = (to - from) / (MAX_STEPS + 1);
  const step = TIME_STEPS.find((seconds) => seconds >= rough) ?? Math.ceil(rough / DAY) * DAY;
  const ticks = [];
  for (let at = Math.ceil(from / step) * step; at <= to; at += step) {
    const clock = formatTime(at).slice(11, step < MINUTE ? 19 : 16);
    const text = at % DAY || step < MINUTE ? clock : new Date(at * 1000).toUTCString().slice(5, 11);
    ticks.push({ at, text });
  }
  return ticks;
}
