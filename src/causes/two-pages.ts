// Two saved pages of one process have no times, so no trend. Only growth far beyond their load is a finding.
import { createHistory } from '../history/cluster.js';
import type { Series } from '../history/series.js';
import type { TargetHistory } from '../history/target.js';
import type { Diagnosis } from '../model/report.js';
import type { PageSignal } from '../model/signals.js';
import { PATHS } from '../model/target.js';
import { MiB } from '../model/units.js';
import { sum } from '../trend/statistics.js';
import type { Cause, Counted, Quantity } from './cause.js';
import { pageFacts } from './series-leak.js';
import { groupName, heaviestGroup } from './evidence/family-groups.js';
import { isWithinHeap, runsThreads, traitsOf } from './evidence/runtimes.js';
import { seriesForResources } from './evidence/served-resources.js';
import { claimsOn, loadsOn } from './evidence/shares.js';

interface Rule {
  cause: string;
  signal: PageSignal | 'series' | 'streams';
  cost: Quantity;
  /** What is left after load must be at least this, and this many times the earlier figure. */
  least: number;
  times: number;
  applies?: (target: TargetHistory) => boolean;
}

// The earlier page may be from before the process had warmed up, which adds more to memory than to counts.
const RULES: Rule[] = [
  { cause: 'stream-leak', signal: 'streams', cost: 'streams', least: 100, times: 1 },
  { cause: 'stream-leak', signal: 'watches', cost: 'watches', least: 1000, times: 1 },
  {
    cause: 'series-leak',
    signal: 'series',
    cost: 'series',
    least: 5000,
    times: 1,
    applies: isBeyondResources,
  },
  { cause: 'connection-leak', signal: 'openFds', cost: 'openFds', least: 500, times: 1 },
  { cause: 'goroutine-leak', signal: 'goroutines', cost: 'goroutines', least: 1000, times: 1 },
  {
    cause: 'goroutine-leak',
    signal: 'threads',
    cost: 'threads',
    least: 250,
    times: 1,
    applies: ({ vitals }) => runsThreads(vitals),
  },
  { cause: 'heap-leak', signal: 'heapBytes', cost: 'bytes', least: 128 * MiB, times: 2 },
  {
    cause: 'unexplained-growth',
    signal: 'residentBytes',
    cost: 'bytes',
    least: 256 * MiB,
    times: 2,
    applies: (target) => !isWithinHeap(target),
  },
];

function isBeyondResources({ pages }: TargetHistory): boolean {
  const page = pages.get(PATHS.metrics);
  return page !== undefined && page.total.value > seriesForResources(page);
}

function valueOf({ pages, signals }: TargetHistory, signal: Rule['signal']): number | undefined {
  return (signal === 'series' ? pages.get(PATHS.metrics)?.total : signals[signal])?.value;
}

export interface CauseWithOptions {
  cause: Cause;
  options: Record<string, number>;
}

/** What grew. `causes` are those that apply to the process, in their order. */
export function comparePages(
  before: TargetHistory,
  after: TargetHistory,
  causes: CauseWithOptions[],
): (Diagnosis & { cause: string })[] {
  const cluster = createHistory();
  return causes.flatMap(({ cause, options }, index) => {
    function explainers(target: TargetHistory, cost: Quantity): { series?: Series; each: number }[] {
      const counted = (): Counted[] =>
        causes
          .slice(0, index)
          .flatMap((earlier) => earlier.cause.counts?.(target, earlier.options, { cluster }) ?? []);
      const context = {
        now: 0,
        notBefore: 0,
        soak: false,
        run: 'two-moments' as const,
        cluster,
        counted,
        others: () => [],
      };
      return [...loadsOn(target, cost, options.perPod ?? 0, context), ...claimsOn(cost, 1, context)];
    }
    const grown = RULES.filter((rule) => rule.cause === cause.id && rule.applies?.(after) !== false).flatMap(
      ({ signal, cost, least, times }) => {
        const [first, last] = [valueOf(before, signal), valueOf(after, signal)];
        if (first === undefined || last === undefined) return [];
        const earlier = explainers(before, cost);
        const explained = explainers(after, cost).map(
          ({ series, each }, at) =>
            each * Math.max(0, (series?.value ?? 0) - (earlier[at]?.series?.value ?? 0)),
        );
        if (last - first - sum(explained) < Math.max(least, times * first)) return [];
        const found = {
          cause: cause.id,
          signal,
          compared: { before: first, after: last },
          traits: traitsOf(after),
        };
        return signal === 'series' ? { ...found, ...blameFamilies(before, after) } : found;
      },
    );
    return grown.slice(0, 1);
  });
}

function blameFamilies(before: TargetHistory, after: TargetHistory): Diagnosis {
  const [first, last] = [before.pages.get(PATHS.metrics), after.pages.get(PATHS.metrics)];
  const gains = [...(last?.counts ?? [])].map(([name, count]): [string, number] => [
    name,
    count - (first?.counts.get(name) ?? 0),
  ]);
  const group =
    last &&
    heaviestGroup(
      last,
      gains.filter(([, gain]) => gain > 0),
    );
  return { facts: pageFacts(PATHS.metrics, last, group), culprit: group && groupName(group.families) };
}
