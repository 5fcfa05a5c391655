// Whether two runs grew at different rates.
import type { Change, Judged } from '../model/report.js';

/** One program's rate differs by this share from run to run, however even each run is. */
const RUN_TO_RUN = 0.25;

export type MeasuredRun = Required<Pick<Judged, 'rate' | 'smallestVisibleBytesPerSecond'>>;

/** A fall is no better than no growth, and growth too slow to be seen as a leak is no worse. */
function boundsOf({ rate, smallestVisibleBytesPerSecond }: MeasuredRun): [low: number, high: number] {
  const [low, high] = rate.range.map((bound) => Math.max(0, bound)) as [number, number];
  return [low * (1 - RUN_TO_RUN), Math.max(high * (1 + RUN_TO_RUN), smallestVisibleBytesPerSecond / 2)];
}

/** `load` is how many times the earlier run's load the later one had, where both are known. */
export function changeBetween(before: MeasuredRun, after: MeasuredRun, load = 1): Change {
  const [[lowBefore, highBefore], [lowAfter, highAfter]] = [boundsOf(before), boundsOf(after)];
  // A leak may follow the requests or the clock, so the runs must differ by both measures.
  if (highAfter < lowBefore * Math.min(1, load)) return 'better';
  if (lowAfter > highBefore * Math.max(1, load)) return 'worse';
  const [slower, faster] = [before, after].toSorted(
    (a, b) => a.rate.bytesPerSecond - b.rate.bytesPerSecond,
  ) as [MeasuredRun, MeasuredRun];
  const alike = Math.max(
    slower.rate.bytesPerSecond / (1 - RUN_TO_RUN) ** 2,
    faster.smallestVisibleBytesPerSecond,
  );
  return faster.rate.bytesPerSecond <= alike ? 'same' : 'unknown';
}
