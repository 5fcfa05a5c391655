// Replicas and successive pods are evidence for each other: a leak that each pod dies too young to prove shows in all.
import type { Life } from '../history/container.js';
import { lowest } from '../history/series.js';
import type { Run } from '../history/workloads.js';
import { HOUR, MINUTE } from '../model/units.js';
import { NO_RESTARTS } from './runs.js';
import { requiredShare, UNREST } from './searches.js';
import { STEADY } from './shape.js';
import { median, sum } from './statistics.js';
import { findGrowth, type Growth, type Search, type TrendInput } from './trend.js';

/** What a container gains this soon after its start says nothing. */
const START_UP = 15 * MINUTE;
/** Rates within this factor of each other are the same leak. */
const ALIKE = 2.5;

type GrownRun = Run & { perSecond: number };

function growthIn(
  input: Omit<TrendInput, 'restarts'>,
  shortest: number,
  minimum: number,
  all: boolean,
): Growth | undefined {
  const required = (_: number, level: number): number => Math.max(minimum, UNREST * level);
  const search: Search = { ground: 'replicas', shape: STEADY, shortest, required };
  const notBefore = Math.max(input.notBefore ?? -Infinity, input.series.since + START_UP);
  return findGrowth({ ...input, restarts: NO_RESTARTS, notBefore }, [search], all);
}

/** What a run that has ended showed, if it lasted an hour. It grew if it did so for most of its length, to its end. */
export function runOf(pod: string, { memory, image }: Life): Run | undefined {
  const [began, ended] = [memory.since + START_UP, memory.time];
  if (ended - began < HOUR) return undefined;
  const growth = growthIn({ series: memory }, (2 * (ended - began)) / 3, 0, true);
  return {
    pod,
    image,
    began,
    ended,
    level: lowest(memory, began, began + HOUR),
    perSecond: growth?.perSecond,
  };
}

/** The latest runs that grew. Noise may hide the growth of one, but not of two in a row. */
export function grownRuns(runs: readonly Run[] = []): GrownRun[] {
  const isFlat = (run: Run | undefined): boolean => run?.perSecond === undefined;
  const last = runs.findLastIndex((run, index) => isFlat(run) && isFlat(runs[index - 1]));
  return runs.slice(last + 1).filter((run): run is GrownRun => !isFlat(run));
}

/** The rate of successive runs that together have gained what one container must. */
export function rateOfRuns(runs: readonly Run[] | undefined, minShare: number): number | undefined {
  const grown = grownRuns(runs).sort((a, b) => a.began - b.began);
  if (grown.length < 2) return undefined;
  // Replicas that ran side by side saw the same traffic, so their time counts once.
  let reached = -Infinity;
  const spans = grown.map(({ began, ended }) => {
    const span = Math.max(0, ended - Math.max(began, reached));
    reached = Math.max(reached, ended);
    return span;
  });
  const [seconds, rate] = [sum(spans), median(grown.map(({ perSecond }) => perSecond))];
  const isSuccessive = spans.filter((span) => span >= seconds / grown.length / 2).length > 1;
  // Each run has shown it again, so their time counts double.
  const required = requiredShare(2 * seconds, minShare) * median(grown.map(({ level }) => level));
  return isSuccessive && rate * seconds >= required ? rate : undefined;
}

/** Growth at about the rate at which other pods of the workload have been shown to leak. */
export function growthLike(
  rate: number,
  input: TrendInput,
  shortest: number,
  minimum: number,
): Growth | undefined {
  const accept = ({ perSecond }: Growth): boolean => perSecond >= rate / ALIKE && perSecond <= rate * ALIKE;
  return growthIn({ ...input, accept }, shortest, minimum, false);
}
