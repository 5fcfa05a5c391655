// Follows growth that was found earlier. It takes much less to go on than to begin, so findings do not flap.
import { DAY, HOUR } from '../model/units.js';
import { swingOf } from './cycle.js';
import { claimed, withoutLoads } from './load.js';
import { pacesIn } from './paces.js';
import { rateOf, type Rate } from './rise.js';
import { at } from './statistics.js';
import { isDue, lagShare, MIN_SETTLED_SHARE, type Growth, type Search, type Watch } from './trend.js';
import { DAYS_FROM, SLICES, windowOf } from './window.js';

/** `recovering`: it has restarted or let go of what it held, and it is too soon to say that the leak is over. */
export type Followed =
  { state: 'growing'; growth: Growth } | { state: 'flat' | 'recovering' | 'insufficient' };

/** Growth has stopped when it falls below this share of its first pace. */
const STOPPED = 0.25;
/** Noise grows with size, so a leak is followed for at least as long as it takes to add this share. */
const ABOVE_NOISE = 0.1;
/** It has let go of what it held when it falls to this share of its size. */
const EMPTIED = 0.6;
/** However slow the leak was, a new run that stays flat this long has lost it. */
const LONGEST_RECOVERY = 2 * DAY;

interface Stretch extends Rate {
  /** The most of its pace that could be the leak's. */
  mostPerSecond: number;
  seconds: number;
  /** How far it rose, and how much of that its floor, and its latest sample, have given back. */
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
  const lastSlice = window.runs.values.slice(-Math.ceil(window.runs.values.length / SLICES) - 1);
  const givenBack = top - at(levels, -1) - freed * seconds;
  // The median misses a single step, and the ends are fooled by a single fall.
  const pace = Math.max(rate.perSecond, (at(levels, -1) - at(levels, 0)) / seconds);
  return {
    ...rate,
    perSecond: rate.perSecond > 0 ? rate.perSecond : pace,
    mostPerSecond:
      Math.max(pace + freed, (at(window.levels, -1) - at(window.levels, 0)) / seconds) -
      claimed(window, pacesOf, watch.claims?.()),
    seconds,
    piledUp: top - at(levels, 0),
    givenBack,
    dropped: givenBack + Math.max(0, at(lastSlice, 0) - watch.series.value),
  };
}

export function followGrowth(watch: Watch, growth: Growth, search: Search): Followed {
  const { series, restarts } = watch;
  const needed = Math.max(search.shortest, (search.patience ?? 0.75) * growth.seconds);
  const audible = (ABOVE_NOISE * series.value) / growth.firstPerSecond;
  // A leak that comes in bursts must not end at every pause.
  const seconds = Math.max(
    HOUR,
    needed,
    Math.min(audible, series.time - growth.from),
    growth.seconds >= DAYS_FROM ? DAYS_FROM : 0,
  );
  const least = Math.min(STOPPED * growth.firstPerSecond, search.required(seconds, 0) / seconds);
  const starts = [series.since, ...restarts.starts].filter(
    (start) => start > growth.from && start + restarts.warmUp > series.time - seconds,
  );
  // After a single restart only the new run can tell. Many short runs tell together.
  if (starts.length === 1)
    return followNewRun(watch, growth, at(starts, 0), Math.min(needed, LONGEST_RECOVERY), least);
  const hasFallen = series.value < (1 - ABOVE_NOISE) * (growth.value ?? Infinity);
  if (!hasFallen && !isDue(series, seconds / 2)) return { state: 'growing', growth };

  let recent = stretchOf(watch, series.time - seconds);
  if (!recent || recent.seconds < MIN_SETTLED_SHARE * needed) return { state: 'insufficient' };
  const expected = growth.firstPerSecond * seconds;
  const much = Math.max(
    search.required(growth.seconds, 0),
    (1 - STOPPED) * Math.max(recent.piledUp, expected),
  );
  if (series.value < EMPTIED * (growth.value ?? 0) && recent.dropped >= much)
    return { state: recent.givenBack >= much ? 'flat' : 'recovering' };
  // Patience is for noise. What has been plainly level for most of a long window has stopped.
  const lately = growth.seconds >= DAY ? stretchOf(watch, series.time - 0.75 * growth.seconds) : undefined;
  if (lately && Math.max(lately.high, -lately.low, lately.mostPerSecond) < least) return { state: 'flat' };
  const earliest = series.time - 2 * seconds;
  if (recent.mostPerSecond >= least) return goingOn(watch, growth, recent, least, earliest);
  // Noise alone can flatten one stretch, so one twice as long must have slowed too.
  const longer = stretchOf(watch, Math.max(earliest, growth.from));
  if (longer && longer.mostPerSecond >= 2 * least && longer.mostPerSecond >= growth.perSecond / 2)
    return { state: 'growing', growth };
  // The downswing of a cycle is no recovery, so under one the leak is followed over whole days.
  const isCyclic =
    series.time - growth.from >= DAY && swingOf(series, seconds, restarts) > STOPPED * expected;
  recent = isCyclic && seconds < DAYS_FROM ? stretchOf(watch, series.time - DAYS_FROM) : undefined;
  return recent && recent.low >= least
    ? goingOn(watch, { ...growth, seconds: DAYS_FROM }, recent, least, series.time - DAYS_FROM)
    : { state: 'flat' };
}

function followNewRun(watch: Watch, growth: Growth, start: number, needed: number, least: number): Followed {
  const run = stretchOf(watch, start);
  const seen = (run?.seconds ?? 0) / needed;
  const isPlain =
    seen >= STOPPED && run && run.low > 0 && run.mostPerSecond >= 2 * STOPPED * growth.firstPerSecond;
  if (!run || (!isPlain && seen < 0.85)) return { state: 'recovering' };
  return run.mostPerSecond < least
    ? { state: 'flat' }
    : goingOn(watch, { ...growth, from: start }, run, least, start);
}

/** The rate is told over a longer stretch than the one that decides, since that one is steadier. */
function goingOn(watch: Watch, growth: Growth, recent: Stretch, least: number, earliest: number): Followed {
  const from = Math.max(growth.from, earliest);
  const rates = [stretchOf(watch, from), recent];
  const { perSecond, low, high } = rates.find((rate) => rate && rate.perSecond >= least) ?? growth;
  return { state: 'growing', growth: { ...growth, from, perSecond, low, high, value: watch.series.value } };
}
