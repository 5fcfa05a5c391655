// Only a collection shows what is live on a heap. Between two, Go's figure stands still, and the old generation of a
// JVM, Node or .NET grows with garbage just as it would with a leak.
import { lowest, read, record, valuesAt, type Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import type { Growth } from '../../trend/trend.js';

/** G1 starts to mark its old generation when that fills this share of the heap. */
const MARKING_SHARE = 0.45;
/** An old generation that shrinks by this share has been collected. */
const MIN_FALL = 0.1;
const POINTS = 120;

export interface Collection {
  time: number;
  liveBytes: number;
}

/** Its `heapBytes` has garbage in it until the next collection. */
export function holdsGarbage({ vitals: { runtime }, signals }: TargetHistory): boolean {
  if (runtime === 'jvm') return signals.heapBytes !== undefined;
  return signals.fullCollections !== undefined;
}

/** The times since `from` at which a series went from one value to another in the way that `test` asks for. */
function changes(
  series: Series | undefined,
  from: number,
  test: (before: number, after: number, time: number) => boolean = (before, after) => before !== after,
): number[] {
  if (!series) return [];
  const { times, values } = read(series, from);
  return times.filter(
    (time, index) => index > 0 && test(values[index - 1] ?? NaN, values[index] ?? NaN, time),
  );
}

/** A JVM counts no collection that is sure to have marked its old generation, but leaves three signs of one. */
function jvmCollections({ signals, vitals }: TargetHistory, heap: Series, from: number): Collection[] {
  const { heapAfterGcBytes: gauge, committedHeapBytes } = signals;
  const valueAt = (series: Series, time: number): number => valuesAt(series, [from, time])[1] ?? NaN;
  const falls = changes(heap, from, (before, after) => after < (1 - MIN_FALL) * before);
  // The gauge has no sample until the first collection.
  const told = [
    ...(gauge && gauge.since > Math.max(from, heap.since) ? [gauge.since] : []),
    ...changes(gauge, from),
  ];
  // ZGC has one generation and sets the gauge at every cycle, though in steps so coarse that it may not move.
  if (gauge && vitals.usedHeapBytes === vitals.heapBytes)
    return [...new Set([...told, ...falls])].map((time) => ({ time, liveBytes: lowest(gauge, time, time) }));
  // G1 sets the gauge only if it finds garbage. If it finds none, it enlarges the heap.
  const enlarged = changes(
    committedHeapBytes,
    from,
    (before, after, time) => after > before && valueAt(heap, time) >= MARKING_SHARE * before,
  );
  const times = new Set([...told, ...enlarged, ...(gauge ? [] : falls)]);
  return [...times].map((time) => ({ time, liveBytes: lowest(heap, time) }));
}

/** The collections of the whole heap since `from`, oldest first, each with what it left. */
export function collectionsOf(target: TargetHistory, from: number): Collection[] {
  const { heapBytes: heap, heapAfterGcBytes, fullCollections } = target.signals;
  if (heap && target.vitals.runtime === 'jvm')
    return jvmCollections(target, heap, from).sort((a, b) => a.time - b.time);
  if (heap && fullCollections) {
    // A bucket keeps its lowest sample, so the count rises in the one after the collection's.
    const { width } = read(fullCollections, from);
    return changes(fullCollections, from).map((time, index, times) => ({
      time,
      liveBytes: lowest(heap, time - width, Math.max(time, (times[index + 1] ?? Infinity) - 2 * width)),
    }));
  }
  const live = heapAfterGcBytes ?? heap;
  return live ? changes(live, from).map((time) => ({ time, liveBytes: lowest(live, time, time) })) : [];
}

/** Growth of a heap that holds garbage counts only if a collection has run well into it, and left most of it. */
export function survivesCollection(target: TargetHistory, { from, perSecond }: Growth): boolean {
  const { heapBytes } = target.signals;
  if (!heapBytes || !holdsGarbage(target)) return true;
  const last = collectionsOf(target, from).at(-1);
  const seconds = heapBytes.time - from;
  if (!last || last.time - from < seconds / 5) return false;
  return (
    last.liveBytes - lowest(heapBytes, from, from + seconds / 10) >= (perSecond * (last.time - from)) / 2
  );
}

/** A soak test may have few collections, and so a heap in steps or teeth. This is the line through them. */
export function lineThrough(collections: Collection[], heap: Series): Series | undefined {
  let line: Series | undefined;
  for (let point = 0, next = 1; point <= POINTS; point++) {
    const time = point === POINTS ? heap.time : heap.since + ((heap.time - heap.since) * point) / POINTS;
    while (next < collections.length - 1 && (collections[next]?.time ?? Infinity) < time) next++;
    const [a, b] = [collections[next - 1], collections[next]];
    if (!a || !b) return undefined;
    // The last stretch is carried on for as long again as the next collection may be expected to take.
    const progress = Math.min(2.5, (time - a.time) / (b.time - a.time));
    line = record(line, time, a.liveBytes + Math.max(0, progress) * (b.liveBytes - a.liveBytes));
  }
  return line && { ...line, samples: heap.samples };
}
