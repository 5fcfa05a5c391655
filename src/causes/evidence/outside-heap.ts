// Which histories show growth outside the heap, and when resident memory may be no more than the heap filling.
import { lowest } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { KiB, MiB } from '../../model/units.js';
import { rateSince } from '../../trend/rate.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import type { Growth } from '../../trend/trend.js';
import { unknown, type Context } from '../cause.js';
import type { Candidate } from './growth.js';
import { memoryCandidates } from './memory.js';
import { isWithinHeap, residentFollowsHeap } from './runtimes.js';

/** Far more than garbage, mapped files and the runtime's own needs come to in a healthy process. */
const MAX_PER_HEAP_BYTE = 20;
const MAX_PER_GOROUTINE = 64 * KiB;
/** Go keeps up to a tenth more than its collector's goal. */
const GO_SLACK = 1.1;
/** A compiler that works while the program runs takes this much in a few steps, minutes after the start. */
const JIT_BYTES = 16 * MiB;

export const MAY_BE_HEAP = unknown(
  'ambiguous',
  'Its resident memory grows, but is still within what its heap may take, so this may be native memory or the heap being written to for the first time. To tell, run a JVM with `-Xms` equal to `-Xmx`, and `-XX:+AlwaysPreTouch`.',
);

/** In order of preference: what the page counts, then what it leaves over. */
export function outsideHeapCandidates(target: TargetHistory, context: Context): Candidate[] {
  const { bufferBytes, classBytes, nativeBytes } = target.signals;
  const { steadyLoad } = context.policy;
  const isGo = residentFollowsHeap(target);
  // Polls that are minutes apart miss the peaks of a JVM's heap, so then all that it has committed may be resident.
  const accept = (): boolean => steadyLoad || !isWithinHeap(target);
  const counted: Candidate[] = [
    { signal: 'bufferBytes', series: bufferBytes, cost: 'bytes' },
    { signal: 'classBytes', series: classBytes, cost: 'bytes' },
  ];
  const native: Candidate = { signal: 'nativeBytes', series: nativeBytes, cost: 'bytes', accept };
  if (nativeBytes && !isGo) return [...counted, { ...native, minInSoak: JIT_BYTES }];
  // Go's page does not count its stacks and free spans, so its resident memory is judged whole.
  const { resident } = memoryCandidates(target, context);
  if (isGo && steadyLoad)
    return [
      { ...native, unclaimed: true },
      { ...resident, accept: (growth) => !catchesUp(target, growth) },
    ];
  return [...counted, { ...resident, accept }];
}

/** The history that comes nearest to all that is outside the heap. */
export function outsideHeapCandidate(target: TargetHistory, context: Context): Candidate {
  const all = outsideHeapCandidates(target, context);
  const native = all.find(({ signal, series }) => series && signal === 'nativeBytes');
  return { ...(native ?? memoryCandidates(target, context).resident), accept: undefined };
}

/** Go's resident memory follows its collector's goal, but only as garbage fills the room below it. */
function catchesUp(
  { signals: { heapBytes }, vitals }: TargetHistory,
  { from, perSecond, seconds }: Growth,
): boolean {
  if (!heapBytes) return false;
  const goal = heapBytes.value * (1 + (vitals.gcPercent ?? 100) / 100);
  return perSecond * seconds <= GO_SLACK * goal - lowest(heapBytes, from);
}

/** Whether growth in a soak test may be no more than a JVM's heap becoming resident, because its page cannot tell. */
export function mayBeHeap(target: TargetHistory, signal: string | undefined, growth?: Growth): boolean {
  const { residentBytes } = target.signals;
  // Each of ZGC's three mappings becomes resident by itself, and the page does not say when.
  if (signal === 'nativeBytes' && residentBytes)
    return (
      lowest(residentBytes, growth?.from ?? residentBytes.since) < 3 * (target.vitals.tripleMappedBytes ?? 0)
    );
  if (signal !== 'resident' || !isWithinHeap(target)) return false;
  const heapRate = growth && rateSince(target.signals.heapBytes, growth.from, NO_RESTARTS)?.perSecond;
  return !growth || growth.perSecond < MAX_PER_HEAP_BYTE * (heapRate ?? Infinity);
}

/** The resident memory that nothing on the latest page could account for. */
export function beyondHeap(target: TargetHistory): number {
  const { residentBytes = 0, goroutines = 0, databaseBytes = 0, bufferBytes = 0 } = target.vitals;
  const heapBytes = target.vitals.heapBytes ?? target.vitals.heapAfterGcBytes;
  if (heapBytes === undefined || isWithinHeap(target)) return 0;
  return (
    residentBytes -
    MAX_PER_HEAP_BYTE * heapBytes -
    MAX_PER_GOROUTINE * goroutines -
    2 * databaseBytes -
    bufferBytes
  );
}
