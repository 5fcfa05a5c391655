import type { OomKill } from '../model/pod.js';
import { MiB } from '../model/units.js';
import { fullHeapIn } from './deaths.js';
import { timeIn } from './kernel/log.js';

/** One of V8's "Last few GCs", such as `81 ms: Mark-Compact 2040.1 (2083.5) -> 2039.0 (2084.0) MB`. */
const COLLECTION = /\d ms: [A-Z][\w ()-]{1,60} [\d.]+ \([\d.]+\) -> (\d{1,7}(?:\.\d+)?) \([\d.]+\) MB/;

/** Finds in a program's own log that its heap was full. A log may hold anything, so only a size is taken. */
export class HeapLog {
  fullHeap: OomKill | undefined;
  private heapBytes: number | undefined;

  read(line: string): void {
    const mebibytes = COLLECTION.exec(line)?.[1];
    if (mebibytes !== undefined) this.heapBytes = Math.round(Number(mebibytes) * MiB);
    const heapOf = fullHeapIn(line);
    if (!heapOf) return;
    const finishedAt = timeIn(line);
    this.fullHeap = { id: `log@${finishedAt ?? ''}`, finishedAt, heapOf, usedBytes: this.heapBytes };
  }
}
