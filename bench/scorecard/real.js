// kubeleak and the baselines on public memory traces. Every trace goes through the real monitor.
import { DAY, HOUR, MiB } from '#src/model/units.js';
import { BASELINES } from './baselines.js';
import { asContainer, asKubelet, asSeries } from './forms.js';
import { canDouble, COURSES, doubling, PATTERNS, withCourse, withLeak } from './leaks.js';
import { BACKGROUND, daysOf, readTraces, scaledTo } from './traces.js';

/** [share of the limit a day, whether the limit is known, the warning that counts as in time] */
export const LEAKS = [
  [0.02, true, 3 * DAY],
  [0.05, true, DAY],
  [0.05, false, DAY],
  [0.2, true, 4 * HOUR],
];
/** The share of the limit a day at which uneven leaks run until their kill. */
const UNEVEN_SHARE = 0.1;
/** A shorter trace would be mostly its own mirror image. */
const MIN_DAYS_FOR_LEAK = 3;

const withoutLimit = (trace) => ({ ...trace, limit: undefined });

const family = (name, series) => ({ name, type: 'gauge', series, labels: [] });

/** Slow leaks in a kubelet, over the noise of a Google job scaled to the signal's usual size. */
const SLOW = [
  [
    'heap-leak',
    '1 MiB an hour',
    150 * MiB,
    24 * MiB,
    (value) => ({ residentBytes: value, heapBytes: value / 2 }),
  ],
  ['goroutine-leak', '300 goroutines a day', 400, 300, (value) => ({ goroutines: value })],
  ['series-leak', '150 series a day', 1500, 150, (value) => ({ series: value })],
  [
    'series-leak',
    '150 series a day, in a family apart from the noise',
    1500,
    150,
    (value, leaked) => ({
      series: value,
      families: [family('noisy', Math.round(value - leaked)), family('leaking', 1 + Math.round(leaked))],
    }),
  ],
];

function slowLeaks(traces) {
  return SLOW.map(([cause, name, usual, perDay, signals]) => {
    const days = traces.map((trace) => {
      const { values, step, start } = scaledTo(trace, usual);
      const leaked = (seconds) => perDay * Math.max(0, seconds / DAY - 1);
      const leaking = values.slice(0, (8 * DAY) / step).map((value, index) => value + leaked(index * step));
      const found = asKubelet({ values: leaking, step, start }, (value, seconds) =>
        signals(value, leaked(seconds)),
      ).find((each) => each.cause === cause && each.at > start + DAY);
      return found ? (found.at - start) / DAY - 1 : Infinity;
    });
    return { name, days };
  });
}

/** How the findings on a trace with an added leak came out. */
function outcomeOf({ leakAt, killAt, mirrored }, all) {
  const found = all.filter(({ at, until = at }) => until >= leakAt);
  const named = found.filter(({ cause = 'container-leak' }) => cause === 'container-leak');
  const forecasts = named.flatMap(({ forecasts = [] }) => forecasts).filter(({ time }) => time < killAt);
  return {
    named: named.length > 0,
    lead: killAt - (named[0]?.at ?? Infinity),
    spike: found.some(({ cause }) => cause === 'oom-spike'),
    flapped: named.length > 1,
    inRange: forecasts.map(({ range: [soonest, latest] }) => soonest <= killAt && killAt <= latest),
    mirrored,
  };
}

/** Whether a finding lasts as long as its leak, and no longer. */
function followedOn({ leakAt, fixedAt, start, step, values }, all) {
  const found = all.filter(({ until }) => until >= leakAt);
  const until = found.at(-1)?.until;
  return {
    named: found.length > 0,
    flapped: found.length > 1,
    isOpen: until > start + values.length * step - DAY / 2,
    pastFix: until - fixedAt,
  };
}

/** Scores with kubeleak, in the form `own`, and with each baseline. */
function byDetector(score, own = asSeries) {
  const detectors = Object.entries({ kubeleak: own, ...BASELINES });
  return Object.fromEntries(detectors.map(([name, detect]) => [name, score(detect)]));
}

const findingsOn = (traces) => (detect) => traces.map((trace) => ({ id: trace.id, found: detect(trace) }));
const outcomesOn = (traces) => (detect) => traces.map((trace) => outcomeOf(trace, detect(trace)));

export function scoreLabelled() {
  const production = readTraces('huawei-precog-traced');
  const sets = [
    ['Labelled production leaks named', production.filter(({ label }) => label === 'leak')],
    ['Labelled healthy series with a finding', production.filter(({ label }) => label === 'healthy')],
    ["The WoSAR 2017 study's leak named", readTraces('wosar17-appln2')],
  ];
  return sets.flatMap(([name, traces]) =>
    [traces, traces.map(withoutLimit)].map((played, index) => ({
      name: index === 0 ? name : `${name}, with no limit known`,
      by: byDetector(findingsOn(played)),
      recorded: findingsOn(played)(asContainer),
    })),
  );
}

export function scoreBackground() {
  const traces = BACKGROUND.flatMap(readTraces);
  const scaled = traces.map((trace) => scaledTo(trace, 150 * MiB));
  return {
    series: traces.length,
    days: traces.reduce((sum, trace) => sum + daysOf(trace), 0),
    rows: [
      { name: 'with a limit', by: byDetector(findingsOn(traces)), recorded: findingsOn(traces)(asContainer) },
      { name: 'with no limit', by: byDetector(findingsOn(traces.map(withoutLimit))) },
      { name: "scaled to 150 MiB, as a kubelet's", by: byDetector(findingsOn(scaled), asKubelet) },
    ],
  };
}

/** `every` thins the traces that are played for long with a finding, which take longest. */
export function scoreAddedLeaks(every) {
  const traces = ['google-2011-jobs', 'bitbrains-vms'].flatMap(readTraces);
  const hosts = traces
    .filter((trace) => trace.peak < 0.9 * trace.limit && daysOf(trace) >= MIN_DAYS_FOR_LEAK)
    .filter((_, index) => index % every === 0);
  const toKill = (share, pattern) => hosts.map((host) => withLeak(host, share, pattern));
  const patterns = Object.keys(PATTERNS);
  return {
    doubling: patterns.map((pattern) => ({
      pattern,
      by: byDetector(outcomesOn(traces.filter(canDouble).map((trace) => doubling(trace, pattern))), (trace) =>
        asSeries(trace, trace.leakAt),
      ),
    })),
    courses: Object.keys(COURSES).map((course) => ({
      course,
      outcomes: traces
        .filter(canDouble)
        .filter((_, index) => index % every === 0)
        .map((trace) => withCourse(trace, course))
        .map((trace) => followedOn(trace, asSeries(trace))),
    })),
    even: LEAKS.map(([share, limited, warning]) => {
      const leaking = limited ? toKill(share) : toKill(share).map(withoutLimit);
      return {
        share,
        limited,
        warning,
        by: byDetector(outcomesOn(leaking), limited ? asContainer : asSeries),
      };
    }),
    uneven: patterns.slice(1).map((pattern) => ({
      share: UNEVEN_SHARE,
      pattern,
      outcomes: outcomesOn(toKill(UNEVEN_SHARE, pattern))(asContainer),
    })),
    slow: slowLeaks(hosts.filter((trace) => trace.id.startsWith('google') && daysOf(trace) >= 8)),
  };
}
