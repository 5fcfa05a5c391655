// A heap is measured truly only just after a collection. Between them Go's figure stands still, and that of Node
// or .NET climbs with garbage just as it would with a leak.
import { lowest, read, record, type Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { soakSearch } from '../../trend/soak.js';
import type { Growth } from '../../trend/trend.js';
import { LEAST_IN_SOAK } from './growth.js';

type Signals = TargetHistory['signals'];

/** Two stretches between collections, since one that rises may be the end of the warm-up. */
const LEAST_COLLECTIONS = 3;
const POINTS = 120;

interface Collection {
  time: number;
  liveBytes: number;
}

/** A climb in a heap that holds garbage counts only if a full collection has run well into it, and left most of it. */
export function survivesCollection(
  { fullCollections, heapBytes }: Signals,
  { from, perSecond }: Growth,
): boolean {
  if (!fullCollections || !heapBytes) return true;
  const { times, values } = read(fullCollections, from);
  const collected = times[values.indexOf(fullCollections.value)] ?? fullCollections.time;
  const seconds = heapBytes.time - from;
  const left =
    Math.min(heapBytes.value, lowest(heapBytes, collected)) - lowest(heapBytes, from, from + seconds / 10);
  return collected - from >= seconds / 5 && left >= (perSecond * (collected - from)) / 2;
}

/** Those of a soak test, from the middle of its warm-up on. */
function collectionsOf(heap: Series, counter = heap): Collection[] {
  const { times, values, width } = read(counter, heap.since + (heap.time - heap.since) / 8);
  return times.flatMap((time, index) =>
    index > 0 && values[index] !== values[index - 1]
      ? { time, liveBytes: lowest(heap, counter === heap ? time : time - width, time) }
      : [],
  );
}

/** A soak test may have few collections, and so a heap in steps or teeth. This is the line through them. */
export function lineThroughCollections({ heapBytes: heap, fullCollections }: Signals): Series | undefined {
  const collections = heap ? collectionsOf(heap, fullCollections) : [];
  if (!heap || collections.length < LEAST_COLLECTIONS) return undefined;
  let line: Series | undefined;
  for (let point = 0, next = 1; point <= POINTS; point++) {
    const time = point === POINTS ? heap.time : heap.since + ((heap.time - heap.since) * point) / POINTS;
    while (next < collections.length - 1 && (collections[next]?.time ?? Infinity) < time) next++;
    const [a, b] = [collections[next - 1], collections[next]];
    if (!a || !b) break;
    // The last stretch is carried on for as long again as the next collection may be expected to take.
    const progress = Math.min(2.5, (time - a.time) / (b.time - a.time));
    line = record(line, time, a.liveBytes + Math.max(0, progress) * (b.liveBytes - a.liveBytes));
  }
  return line && { ...line, samples: heap.samples };
}

/** Whether a heap that holds garbage has risen in a soak test, with too few collections to say what by. */
export function awaitsCollections({ heapBytes: heap, fullCollections }: Signals): boolean {
  const search = heap && fullCollections && soakSearch(heap, LEAST_IN_SOAK.bytes);
  if (!search) return false;
  const level = lowest(heap, search.notBefore);
  const rose = (bytes: number): boolean => bytes - level >= search.required(0, level);
  const collections = collectionsOf(heap, fullCollections);
  if (collections.length >= LEAST_COLLECTIONS) return false;
  const last = collections.at(-1);
  return rose(last && last.time > heap.time - search.shortest ? last.liveBytes : heap.value);
}
