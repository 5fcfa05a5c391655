// One fault, one finding; two faults, two. A cause takes the growth that it explains, and what is left is judged again.
import type { TargetHistory } from '../../history/target.js';
import { KINDS } from '../../model/kinds.js';
import type { Claim, Load } from '../../trend/load.js';
import type { Context, Counted, Quantity } from '../cause.js';

/** Costs vary from program to program, so growth is a second leak only beyond this many times the usual. */
const MARGIN = 6;
/** A second leak that has been found is not explained away so easily. */
const MARGIN_ONCE_OPEN = 2;

/** What the load on a kind of target may cost. `perPod` is the cause's own bound for a pod. */
export function loadsOn(target: TargetHistory, cost: Quantity, perPod: number, { cluster }: Context): Load[] {
  return KINDS[target.component].load.map(({ signal, maxEach, unless }) => {
    const each = unless?.(target.vitals) ? 0 : ((maxEach as Counted['usual'])[cost] ?? 0);
    if (signal === 'clusterPods') return { series: cluster.churn.liveSeries, each: Math.min(perPod, each) };
    return { series: target.signals[signal], each: signal === 'pods' ? perPod : each };
  });
}

/** What the things that earlier causes count may cost, of a signal at `scale`. */
export function claimsOn(cost: Quantity, scale: number, { counted, open }: Context): Claim[] {
  return counted().map(({ series, usual, minPerSecond, margin = MARGIN }) => ({
    series,
    minPerSecond,
    each: (usual[cost] ?? 0) * scale * (open ? Math.min(margin, MARGIN_ONCE_OPEN) : margin),
  }));
}

/**
 * A cause's share of the growth of memory. `needs` is what the things that it counts usually cost; a cause that
 * counts nothing takes what the others leave.
 */
export function shareOf(bytesPerSecond: number, needs: number | undefined, { others }: Context): number {
  const open = others();
  const left = Math.max(
    0,
    open.reduce((rest, other) => rest - (other.needs ?? 0), bytesPerSecond),
  );
  if (needs === undefined) return left;
  const alone = !open.some((other) => other.growth && (other.needs ?? Infinity) > needs);
  return alone && left <= MARGIN * needs ? left : Math.min(needs, bytesPerSecond);
}
