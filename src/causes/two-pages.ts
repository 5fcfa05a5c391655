// What two saved pages of one process show of each cause.
import { gainOf } from '../history/page.js';
import { lowest } from '../history/series.js';
import type { TargetHistory } from '../history/target.js';
import type { Diagnosis } from '../model/report.js';
import type { PageSignal } from '../model/signals.js';
import { PATHS } from '../model/target.js';
import { MiB } from '../model/units.js';
import { growthBetween } from '../trend/two-moments.js';
import { type Cause, type Context, detected, type Quantity, type Verdict } from './cause.js';
import { holdsGarbage } from './evidence/collections.js';
import { groupName, heaviestGroup } from './evidence/family-groups.js';
import { isWithinHeap, residentFollowsHeap, runsThreads } from './evidence/runtimes.js';
import { seriesForResources } from './evidence/served-resources.js';
import { claimsOn, loadsOn } from './evidence/shares.js';
import { pageFacts } from './series-leak.js';

interface Rule {
  cause: string;
  signal: PageSignal | 'series' | 'streams' | 'nativeBytes';
  cost: Quantity;
  /** What is left after load must be at least this much, and this share of the earlier figure. */
  minGrowth: number;
  minShare: number;
  applies?: (target: TargetHistory) => boolean;
}

const HEAP = { cause: 'heap-leak', cost: 'bytes', minGrowth: 128 * MiB, minShare: 2 } as const;
const OUTSIDE_HEAP = {
  cause: 'unexplained-growth',
  cost: 'bytes',
  minGrowth: 256 * MiB,
  minShare: 2,
} as const;

// The earlier page may be from before the process had warmed up, which adds more to memory than to counts.
const RULES: Rule[] = [
  { cause: 'stream-leak', signal: 'streams', cost: 'streams', minGrowth: 100, minShare: 1 },
  { cause: 'stream-leak', signal: 'watches', cost: 'watches', minGrowth: 1000, minShare: 1 },
  {
    cause: 'series-leak',
    signal: 'series',
    cost: 'series',
    minGrowth: 5000,
    minShare: 1,
    applies: isBeyondResources,
  },
  { cause: 'connection-leak', signal: 'openFds', cost: 'openFds', minGrowth: 500, minShare: 1 },
  { cause: 'goroutine-leak', signal: 'goroutines', cost: 'goroutines', minGrowth: 1000, minShare: 1 },
  {
    cause: 'goroutine-leak',
    signal: 'threads',
    cost: 'threads',
    minGrowth: 250,
    minShare: 1,
    applies: ({ vitals }) => runsThreads(vitals),
  },
  { ...HEAP, signal: 'heapAfterGcBytes' },
  { ...HEAP, signal: 'heapBytes', applies: isHeapCollected },
  { ...OUTSIDE_HEAP, signal: 'bufferBytes' },
  {
    ...OUTSIDE_HEAP,
    signal: 'nativeBytes',
    applies: (target) => showsNative(target) && !isWithinHeap(target),
  },
  {
    ...OUTSIDE_HEAP,
    signal: 'residentBytes',
    applies: (target) => !showsNative(target) && !isWithinHeap(target),
  },
];

function showsNative(target: TargetHistory): boolean {
  return target.signals.nativeBytes !== undefined && !residentFollowsHeap(target);
}

/** A heap that has not been collected between the two pages may have gained only garbage. */
function isHeapCollected(target: TargetHistory): boolean {
  const { fullCollections: count } = target.signals;
  return !holdsGarbage(target) || (count !== undefined && count.value > lowest(count, count.since));
}

function isBeyondResources({ pages }: TargetHistory): boolean {
  const page = pages.get(PATHS.metrics);
  return page !== undefined && page.total.value > seriesForResources(page);
}

/** Detects what grew far beyond its load. A user's `minGrowth` moves the threshold in proportion. */
export function judgeTwoPages(
  cause: Cause,
  target: TargetHistory,
  options: Record<string, number>,
  context: Context,
): Verdict<unknown> | undefined {
  const scale = (options.minGrowth ?? 1) / (cause.options.minGrowth?.default ?? 1);
  for (const { signal, cost, minGrowth, minShare, ...rule } of RULES) {
    if (rule.cause !== cause.id || rule.applies?.(target) === false) continue;
    const compared = growthBetween(
      signal === 'series' ? target.pages.get(PATHS.metrics)?.total : target.signals[signal],
      [...loadsOn(target, cost, options.perPod ?? 0, context), ...claimsOn(cost, 1, context)],
      { minGrowth: minGrowth * scale, minShare: Math.max(minShare, options.minShare ?? 0) },
    );
    if (compared) return detected({ signal, compared, ...(signal === 'series' && blameFamilies(target)) });
  }
  return undefined;
}

function blameFamilies({ pages }: TargetHistory): Diagnosis {
  const page = pages.get(PATHS.metrics);
  const gains = [...(page?.counts ?? [])]
    .map(([name, count]): [string, number] => [
      name,
      page?.newcomers.has(name) ? count : gainOf(page?.grown.get(name)),
    ])
    .filter(([, gain]) => gain > 0);
  const group = page && heaviestGroup(page, gains);
  return { facts: pageFacts(PATHS.metrics, page, group), culprit: group && groupName(group.families) };
}
