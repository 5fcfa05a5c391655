import { groupBy } from '../model/collections.js';
import type { Stack } from '../model/profile.js';
import { totalOf } from './figures.js';
import { isHelper, isRuntime } from './names.js';

/** A bar that is narrower than this share of the graph could not be seen. */
const MIN_WIDTH = 0.005;
const MAX_ROWS = 24;

/** One bar of a flame graph. `start` and `width` are shares of the whole. */
export interface Bar {
  name: string;
  value: number;
  row: number;
  start: number;
  width: number;
  /** The part of its value that ends in it. */
  own: number;
}

/** Outermost first, without the helpers in between. A stack that is too deep loses its middle. */
function pathOf(functions: string[]): string[] {
  const shown = [(name: string) => !isHelper(name), (name: string) => !isRuntime(name)]
    .map((keep) => functions.filter(keep))
    .find((kept) => kept.length > 0);
  const path = (shown ?? functions.slice(0, 1)).toReversed();
  return path.length > MAX_ROWS ? path.toSpliced(MAX_ROWS / 2, path.length - MAX_ROWS + 1, '…') : path;
}

/** Lays out the stacks that hold or gained something, callers above what they call, the widest on the left. */
export function flameBars(stacks: Stack[]): Bar[] {
  const paths = stacks
    .filter(({ value }) => value > 0)
    .map(({ functions, value }) => ({ functions: pathOf(functions), value }));
  const whole = totalOf(paths);
  const bars: Bar[] = [];
  function layOut(under: Stack[], row: number, from: number): void {
    const deeper = under.filter(({ functions }) => functions.length > row);
    const groups = groupBy(deeper, ({ functions }) => functions[row] ?? '');
    let start = from;
    for (const [name, group] of [...groups].sort(([, a], [, b]) => totalOf(b) - totalOf(a))) {
      const value = totalOf(group);
      if (value / whole < MIN_WIDTH) break;
      const own = totalOf(group.filter(({ functions }) => functions.length === row + 1));
      bars.push({ name, value, row, start, width: value / whole, own });
      layOut(group, row + 1, start);
      start += value / whole;
    }
  }
  layOut(paths, 0, 0);
  return bars;
}
