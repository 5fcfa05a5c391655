// Which of a container's memory grows, as far as its cgroup and its spec can tell.
import type { Life } from '../../history/container.js';
import { HOUR } from '../../model/units.js';
import { formatBytes } from '../../text/format.js';
import { rateSince } from '../../trend/rate.js';
import { roughRate } from '../../trend/rising.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import type { ContainerThresholds } from '../../trend/searches.js';
import { findGrowth, type Growth } from '../../trend/trend.js';
import { unknown, type Container, type Context, type Verdict } from '../cause.js';
import { judgeContainerGrowth, searchesFor } from './container-growth.js';
import { maxWithHeap } from './runtimes.js';
import type { SetupFacts } from './setup.js';

export type MemoryKind =
  /** The application's, on its heap or not. */
  | 'anonymous'
  /** The working set, over an RSS that does not grow. */
  | 'kernel'
  /** The working set, with no RSS to set it against. */
  | 'working-set'
  /** Within what a heap flag allows. */
  | 'heap-or-garbage'
  /** Beyond that. */
  | 'native';

export const KERNEL_PARTS =
  'page cache, which gives way when memory is short, or tmpfs or kernel memory (slab), which do not';

export function kindOf({ kills }: Container, life: Life | undefined, setup: SetupFacts): MemoryKind {
  const { heapSetting, heapLimitBytes, heapTooLarge } = setup;
  // Page cache causes no kill.
  if (life?.hasCache && !kills) return 'working-set';
  // Go collects long before its limit, and a runtime that dies of a full heap has collected all that it could.
  if (!heapLimitBytes || (heapSetting === 'GOMEMLIMIT' && !heapTooLarge) || kills?.at(-1)?.heapOf)
    return 'anonymous';
  return (life?.peak ?? 0) > maxWithHeap(heapLimitBytes) ? 'native' : 'heap-or-garbage';
}

/** The container with its working set in place of its anonymous memory. */
export function inWorkingSet(container: Container): Container {
  const { life } = container;
  return {
    ...container,
    life: life?.workingSet ? { ...life, memory: life.workingSet, peak: life.workingSet.value } : life,
  };
}

/** Its anonymous memory runs out only once its share of swap is full too. */
export function withSwap(container: Container): Container {
  const { life, limitBytes } = container;
  const swap = life?.swapLimitBytes ?? life?.swap?.value;
  return swap && limitBytes ? { ...container, limitBytes: limitBytes + swap } : container;
}

function workingSetGrowth(
  container: Container,
  options: ContainerThresholds,
  context: Context,
): Growth | undefined {
  const whole = inWorkingSet(container);
  if (context.policy.steadyLoad) {
    const trend = judgeContainerGrowth(whole, options, context);
    return trend.state === 'growing' ? trend.growth : undefined;
  }
  if (!whole.life || !(roughRate(whole.life.memory) > 0)) return undefined;
  const input = { series: whole.life.memory, restarts: NO_RESTARTS };
  return findGrowth(input, searchesFor(whole, whole.life, options, context), true);
}

/** A working set that grows over a flat RSS is no leak in the application. Most often it is no leak at all. */
export function growsBesideRss(
  container: Container,
  options: ContainerThresholds,
  context: Context,
): Verdict | undefined {
  const { life } = container;
  const growth = life?.workingSet && workingSetGrowth(container, options, context);
  if (!growth || (rateSince(life.memory, growth.from, NO_RESTARTS)?.perSecond ?? 0) > growth.perSecond / 2)
    return undefined;
  return unknown(
    'ambiguous',
    `Its working set grows by ${formatBytes(growth.perSecond * HOUR)} an hour, but its RSS does not, and is ${formatBytes(life.memory.value)}. So the application's own memory does not leak. What grows is ${KERNEL_PARTS}. To tell which, save its /sys/fs/cgroup/memory.stat twice, an hour apart, and give both to \`kubeleak check\`.`,
  );
}
