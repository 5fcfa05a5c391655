// Follows growth that was found earlier. It takes much less to go on than to begin, so findings do not flap.
import { DAY, HOUR } from '../model/units.js';
import { swingOf } from './cycle.js';
import { claimed, withoutLoads } from './load.js';
import { pacesIn } from './paces.js';
import { rateOf, type Rate } from './rise.js';
import { at } from './statistics.js';
import { lagShare, MIN_SETTLED_SHARE, type Growth, type Search, type Watch } from './trend.js';
import { DAYS_FROM, SLICES, windowOf } from './window.js';

/** `recovering`: it has restarted or let go of what it held, and it is too soon to say that the leak is over. */
export type Followed =
  { state: 'growing'; growth: Growth } | { state: 'flat' | 'recovering' | 'insufficient' };

/** Growth has stopped when it falls below this share of its first pace. */
const STOPPED = 0.25;
/** However slow the leak was, a new run that stays flat this long has lost it. */
const LONGEST_RECOVERY = 2 * DAY;

interface Stretch extends Rate {
  /** The pace that could still be the leak's: the best case for it. */
  mostPerSecond: number;
  seconds: number;
  /** How far it rose, and how much of that its floor and its latest sample have given back. */
  piledUp: number;
  givenBack: number;
  dropped: number;
}

function stretchOf(watch: Watch, from: number): Stretch | undefined {
  const window = windowOf(watch.series, from, watch.restarts);
  if (!window || window.levels.length < SLICES / 2) return undefined;
  const pacesOf = pacesIn(window, lagShare(watch, window.seconds));
  const { levels, byLoads } = withoutLoads(window, watch.loads?.());
  const rate = rateOf(pacesOf(levels));
  const seconds = at(window.clock, -1) - at(window.clock, 0);
  const [top, freed] = [Math.max(...levels), Math.max(0, -byLoads)];
  const recent = window.runs.values.slice(-Math.ceil(window.runs.values.length / SLICES));
  const givenBack = top - at(levels, -1) - freed * seconds;
  // The median misses a single step, and the ends are fooled by a single fall.
  const pace = Math.max(rate.perSecond, window.byDay ? 0 : (at(levels, -1) - at(levels, 0)) / seconds);
  return {
    ...rate,
    perSecond: rate.perSecond > 0 ? rate.perSecond : pace,
    mostPerSecond: pace + freed - claimed(window, pacesOf, watch.claims?.()),
    seconds,
    piledUp: top - at(levels, 0),
    givenBack,
    dropped: givenBack + Math.max(0, Math.min(at(recent, 0), at(recent, -1)) - watch.series.value),
  };
}

export function followGrowth(watch: Watch, growth: Growth, search: Search): Followed {
  const { series, restarts } = watch;
  const needed = Math.max(search.shortest, 0.75 * growth.seconds);
  // A leak that comes in bursts must not end at every pause.
  let seconds = Math.max(HOUR, needed, growth.seconds >= DAYS_FROM ? DAYS_FROM : 0);
  const least = Math.min(STOPPED * growth.firstPerSecond, search.required(seconds, 0) / seconds);
  const starts = [series.since, ...restarts.starts].filter(
    (start) => start > growth.from && start + restarts.warmUp > series.time - seconds,
  );
  // After a single restart only the new run can tell. Many short runs tell together.
  const runStart = starts.length === 1 ? at(starts, 0) : -Infinity;
  let recent = stretchOf(watch, Math.max(runStart, series.time - seconds));
  if (runStart > -Infinity) {
    const seen = (recent?.seconds ?? 0) / Math.min(needed, LONGEST_RECOVERY);
    const resumed = recent && seen >= STOPPED && recent.low > 0 && recent.mostPerSecond >= 2 * least;
    if (!resumed && (seen < 0.85 || !recent)) return { state: 'recovering' };
  }
  if (!recent || (runStart === -Infinity && recent.seconds < MIN_SETTLED_SHARE * needed))
    return { state: 'insufficient' };

  // The downswing of a cycle is no recovery, so under one the leak is followed over whole days.
  const swing = recent.mostPerSecond < least && seconds < DAYS_FROM ? swingOf(series, seconds, restarts) : 0;
  if (swing > STOPPED * growth.firstPerSecond * seconds && series.time - growth.from >= DAY)
    recent = stretchOf(watch, series.time - (seconds = DAYS_FROM)) ?? recent;

  const much = Math.max(search.required(growth.seconds, 0), (1 - STOPPED) * recent.piledUp);
  if (recent.givenBack >= much && seconds < DAYS_FROM) return { state: 'flat' };
  if (recent.dropped >= much && seconds < DAYS_FROM) return { state: 'recovering' };
  const from = Math.max(growth.from, runStart, series.time - Math.max(growth.seconds, 2 * seconds));
  const whole = stretchOf(watch, from) ?? recent;
  if (recent.mostPerSecond < least) return { state: 'flat' };
  const { perSecond, low, high } = [whole, recent].find((rate) => rate.perSecond >= least) ?? growth;
  return { state: 'growing', growth: { ...growth, from, perSecond, low, high } };
}
