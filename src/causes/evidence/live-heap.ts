// Whether the live heap of a process grows.
import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import type { Diagnosis } from '../../model/report.js';
import { rateSince } from '../../trend/rate.js';
import type { Restarts } from '../../trend/runs.js';
import type { Growth } from '../../trend/trend.js';
import { unknown, type Context, type Verdict } from '../cause.js';
import { collectionsOf, holdsGarbage, lineThrough, survivesCollection } from './collections.js';
import { hasGrown, judgeGrowth, restartsOf, type Candidate } from './growth.js';
import { HEAP_SCALE, memoryCandidates } from './memory.js';
import type { Amount } from './parts.js';
import { residentFollowsHeap } from './runtimes.js';
import type { GrowthOptions } from './thresholds.js';

/** The heap is to blame for up to this many times what it usually keeps resident. */
export const MAX_RESIDENT_MARGIN = 2.5;
/** Two stretches between collections, since one that rises may be the end of the warm-up. */
const MIN_COLLECTIONS = 3;
/** In a soak test, the collections in this first share of it only show the warm-up. */
const WARM_UP_SHARE = 1 / 8;

export interface LiveHeap extends Amount {
  restarts: Restarts;
}

function uncollected({ vitals }: TargetHistory, { policy }: Context): Verdict {
  const remedy =
    vitals.runtime === 'jvm'
      ? `Force one with \`jcmd PID GC.run\`, ${policy.steadyLoad ? 'every 20 seconds of the test' : 'and see how much it frees'}.`
      : 'It takes more time, or more load.';
  return unknown(
    'ambiguous',
    `Its heap grows, but too few full collections have run to show whether that is garbage or a leak. ${remedy}`,
  );
}

export function judgeHeap<Facts>(
  target: TargetHistory,
  options: GrowthOptions,
  context: Context,
  diagnose: (heap: LiveHeap, growth: Growth) => Diagnosis<Facts>,
): Verdict<Facts> {
  const { heapBytes, heapAfterGcBytes } = target.signals;
  const restarts = restartsOf(target, options, context);
  const residentPerByte = residentFollowsHeap(target) ? 1 / HEAP_SCALE : 1;
  const heapRate = (growth: Growth, signal?: string): number =>
    signal === 'resident'
      ? Math.max(0, rateSince(heapBytes, growth.from, restarts)?.perSecond ?? 0)
      : growth.perSecond;
  const ask = (...candidates: Candidate[]): Verdict<Facts> =>
    judgeGrowth(target, options, context, {
      candidates,
      missing: 'The page does not say what is on its heap.',
      needs: (growth, signal) => residentPerByte * heapRate(growth, signal),
      diagnose: (growth, signal) =>
        diagnose({ bytes: liveBytes(target, growth), perSecond: heapRate(growth, signal), restarts }, growth),
    });

  const { heap, resident } = memoryCandidates(target, context);
  const afterGc = (series: Series | undefined): Candidate => ({ ...heap, signal: 'after-gc', series });
  const confirmed = { ...heap, accept: (growth: Growth) => survivesCollection(target, growth) };
  const byResident = {
    ...resident,
    series: residentFollowsHeap(target) ? resident.series : undefined,
    source: residentFollowsHeap(target) ? resident.source : undefined,
    accept: (growth: Growth) =>
      MAX_RESIDENT_MARGIN * residentPerByte * heapRate(growth, 'resident') >= growth.perSecond,
  };
  const series = heapBytes ?? heapAfterGcBytes;
  if (!series || !context.policy.steadyLoad) {
    const verdict = ask(afterGc(heapAfterGcBytes), confirmed, byResident);
    const inDoubt = verdict.state === 'clear' && growsUncollected(target, heap, options, context);
    return inDoubt ? uncollected(target, context) : verdict;
  }

  const { line, collections, isRecent } = lineOf(target, series);
  const leak = ask(...(collections >= MIN_COLLECTIONS ? [afterGc(line)] : []), confirmed, byResident);
  if (leak.state === 'detected') return leak;
  // A pass takes a heap that is level with its garbage, or level from one collection to another late in the run.
  const withGarbage = ask({ ...heap, series });
  const byLine = line && isRecent ? ask(afterGc(line)) : undefined;
  const verdict = byLine && (heapAfterGcBytes ?? withGarbage.state !== 'clear') ? byLine : withGarbage;
  const inDoubt =
    verdict.state === 'detected' ||
    (!byLine && verdict.state === 'unknown' && verdict.reason === 'ambiguous');
  return inDoubt ? uncollected(target, context) : verdict;
}

/** The live heap over a soak test, by so many collections. It `isRecent` if one of them is in the second half. */
function lineOf(
  target: TargetHistory,
  heap: Series,
): { line?: Series; collections: number; isRecent: boolean } {
  const length = heap.time - heap.since;
  const collections = collectionsOf(target, heap.since + WARM_UP_SHARE * length);
  const isRecent = (collections.at(-1)?.time ?? -Infinity) > heap.time - length / 2;
  return { line: lineThrough(collections, heap), collections: collections.length, isRecent };
}

/** The history that comes nearest to the live heap. */
export function liveHeapCandidate(target: TargetHistory, context: Context): Candidate {
  const { heapBytes, heapAfterGcBytes } = target.signals;
  const series = heapBytes ?? heapAfterGcBytes;
  const soaked = series && context.policy.steadyLoad ? lineOf(target, series) : undefined;
  return {
    ...memoryCandidates(target, context).heap,
    series: (soaked?.isRecent ? soaked.line : undefined) ?? series,
  };
}

/** What the last collection left, where the heap holds garbage too. */
function liveBytes(target: TargetHistory, { from }: Growth): number {
  const { heapBytes, heapAfterGcBytes } = target.signals;
  const last = holdsGarbage(target) ? collectionsOf(target, from).at(-1) : undefined;
  return last?.liveBytes ?? (heapAfterGcBytes ?? heapBytes)?.value ?? 0;
}

/** Whether the heap has grown as a leak would, over a time in which it was not collected. */
function growsUncollected(
  target: TargetHistory,
  heap: Candidate,
  options: GrowthOptions,
  context: Context,
): boolean {
  const accept = ({ from, seconds }: Growth): boolean =>
    collectionsOf(target, from + seconds / 5).length === 0;
  return holdsGarbage(target) && hasGrown(target, { ...heap, accept }, options, context);
}
