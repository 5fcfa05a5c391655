// Follows growth that was found earlier. It takes much less to go on than to begin, so one leak is one finding.
import { DAY, HOUR } from '../model/units.js';
import { explainedByClaims } from './load.js';
import { meanRate, rateIn } from './rate.js';
import { at } from './statistics.js';
import { isDue, MIN_SETTLED_SHARE, type Growth, type TrendInput } from './trend.js';
import { FEW_PARTS, MAX_PARTS, windowOf, type Window } from './window.js';

/** `recovering`: it has restarted, and it is too soon to say that the leak is over. */
export type Followed =
  { state: 'growing'; growth: Growth } | { state: 'flat' | 'recovering' | 'insufficient' };

/** A leak goes on while it adds this share of the rise that it was found by, in as long a time or in its longest pause. */
const MIN_GOING_ON = 0.25;
/** A leak that follows the work may rest over a long weekend. */
const MAX_PAUSE = 4 * DAY;

export function followGrowth(input: TrendInput, growth: Growth): Followed {
  const { series, restarts } = input;
  const since = (from: number, parts?: number): Window | undefined =>
    windowOf(series, from, restarts, { parts });
  const gain = MIN_GOING_ON * growth.firstPerSecond * growth.seconds;
  const pause = growth.mayPause ? growth.seconds + MAX_PAUSE : Math.max(growth.seconds, HOUR);
  const starts = [series.since, ...restarts.starts].filter(
    (start) => start > growth.from && start + restarts.warmUp > series.time - pause,
  );
  // After a single restart only the new run can tell. Many short runs tell together.
  if (starts.length === 1) return followNewRun(since(at(starts, 0)), growth, at(starts, 0), gain / pause);
  if (!isDue(series, growth.seconds / 2)) return { state: 'growing', growth };

  const whole = since(growth.from, FEW_PARTS);
  if (!whole || whole.floors.length < FEW_PARTS || whole.settled < MIN_SETTLED_SHARE)
    return { state: 'insufficient' };
  const recent = series.time - pause > growth.from ? since(series.time - pause) : whole;
  if (!recent || recent.floors.length < FEW_PARTS) return { state: 'insufficient' };
  const gained = (window: Window): number =>
    (meanRate(window) - explainedByClaims(window, input.claims?.())) * window.seconds;
  const kept = Math.max(at(whole.floors, -1), at(whole.values, -1)) - at(whole.floors, 0);
  const inPart = (window: Window): number => gain * Math.min(1, window.seconds / pause);
  // Noise alone can flatten one window, so the longer one must have slowed too.
  const hasSlowed =
    gained(recent) < inPart(recent) && gained(whole) < (growth.firstPerSecond * whole.seconds) / 2;
  if (kept < inPart(whole) || hasSlowed) return { state: 'flat' };
  // The rate is told over a longer time than the one that decides, since that is steadier.
  // Restarts that only the series shows would be lost in the coarser history of a longer one.
  const from = Math.max(
    growth.from,
    series.time - (growth.basis?.ground === 'restarts' ? growth.seconds : 2 * pause),
  );
  return goingOn(growth, from, since(from));
}

function followNewRun(run: Window | undefined, growth: Growth, start: number, minRate: number): Followed {
  if (!run || run.floors.length < MAX_PARTS / 2) return { state: 'recovering' };
  const { perSecond, low } = rateIn(run);
  const isBack =
    run.seconds >= Math.min(HOUR, growth.seconds / 4) && low > 0 && perSecond >= growth.firstPerSecond / 2;
  if (!isBack && run.seconds < (1 - MIN_GOING_ON) * Math.min(growth.seconds, MAX_PAUSE))
    return { state: 'recovering' };
  return perSecond >= minRate ? goingOn(growth, start, run) : { state: 'flat' };
}

function goingOn(growth: Growth, from: number, window: Window | undefined): Followed {
  const rate = window && rateIn(window);
  return { state: 'growing', growth: { ...growth, ...(rate && rate.perSecond > 0 && rate), from } };
}
