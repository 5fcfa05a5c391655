// kubeleak and three baselines on public memory traces. Every trace goes through the real monitor.
import { causes } from '#src/causes/index.js';
import { defaultSettings } from '#src/config/load.js';
import { DAY, GiB, HOUR, MiB } from '#src/model/units.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { BASELINES } from './baselines.js';
import { BACKGROUND, daysOf, halfOf, readTraces, scaledTo, withLeak } from './traces.js';

/** [share of the limit a day, whether the limit is known, the warning that counts as in time] */
export const LEAKS = [
  [0.02, true, 3 * DAY],
  [0.05, true, DAY],
  [0.05, false, DAY],
  [0.2, true, 4 * HOUR],
];
const ALERT_WITHIN = 7 * DAY;
/** A shorter trace would be mostly its own mirror image. */
const LEAST_DAYS_FOR_LEAK = 3;
const POD = { namespace: 'shop', name: 'api-0', uid: 'u', node: 'node' };

/** The causes that have nothing to judge in a trace are switched off, which halves the time. */
const only = (judge) => Object.fromEntries(causes.map((cause) => [cause.id, { enabled: judge in cause }]));

/** Plays a trace, and gives each finding with when it began and whether its kill was ever due within a week. */
function play(judged, observe) {
  const episodes = new Map();
  const monitor = createMonitor({ ...defaultSettings(), causes: only(judged) });
  const note = (time) => {
    for (const { byCause } of monitor.state.statuses.values()) {
      for (const [cause, { open }] of byCause) {
        if (!open) continue;
        const { since, exhaustion = Infinity } = open.finding;
        const episode = episodes.get(cause + since) ?? { cause, at: since, urgent: false };
        episode.urgent ||= exhaustion - time < ALERT_WITHIN;
        episodes.set(cause + since, episode);
      }
    }
  };
  observe((observation) => {
    monitor.ingest(observation);
    note(observation.time);
  });
  return [...episodes.values()];
}

function eachSample({ values, start, step }, take) {
  // A summary reads 0 for "no data".
  for (const [index, value] of values.entries()) if (value > 0) take(start + index * step, value);
}

export function asContainer(trace) {
  const { start, limit: limitBytes, killAt } = trace;
  const pod = (kills) => ({
    ...POD,
    workload: { kind: 'StatefulSet', name: 'api' },
    containers: [{ name: 'app', limitBytes, kills }],
  });
  return play('judgeContainer', (ingest) => {
    ingest({ kind: 'pod', time: start, type: 'ADDED', pod: pod([]) });
    eachSample(trace, (time, rssBytes) => {
      const containers = [{ name: 'app', time, startTime: start - DAY, rssBytes, limitBytes }];
      const summary = { availableBytes: 1024 * GiB, system: [], pods: [{ ...POD, containers }] };
      ingest({ kind: 'sample', time, node: POD.node, component: 'kubelet', path: '/stats/summary', summary });
    });
    if (killAt && limitBytes)
      ingest({
        kind: 'pod',
        time: killAt,
        type: 'MODIFIED',
        pod: pod([{ id: 'kill', startedAt: start - DAY, finishedAt: killAt }]),
      });
  });
}

export function asKubelet(trace, signals = (value) => ({ residentBytes: value, heapBytes: value / 2 })) {
  return play('judgeProcess', (ingest) =>
    eachSample(trace, (time, value) => {
      const { series = 1000, families = [], ...vitals } = signals(value, time - trace.start);
      const page = { series, families, vitals: { startTime: trace.start - DAY, ...vitals } };
      ingest({ kind: 'sample', time, node: POD.node, component: 'kubelet', path: '/metrics', page });
    }),
  );
}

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

/** `half` is `tuning` or `reported`. `every` thins the traces that get a leak, for a quick look. */
export function scoreTraces(half, { every = 1, baselines = true, onMistake = () => {} } = {}) {
  const traces = BACKGROUND.flatMap(readTraces).filter((trace) => halfOf(trace) === half);
  const hosts = traces
    .filter((trace) => trace.peak < 0.9 * trace.limit && daysOf(trace) >= LEAST_DAYS_FOR_LEAK)
    .filter((_, index) => index % every === 0);
  const detectors = { kubeleak: asContainer, ...(baselines && BASELINES) };
  const each = (score) =>
    Object.fromEntries(
      Object.entries(detectors).map(([name, detect]) => [name, score(detect, name === 'kubeleak')]),
    );
  const alarms = (name, shape, own = asContainer) => ({
    name,
    by: each((detect, isOurs) =>
      traces.map(shape).flatMap((trace) => {
        const found = (isOurs ? own : detect)(trace);
        if (isOurs && found.length > 0) onMistake(name, trace, found);
        return found;
      }),
    ),
  });
  const leaks = LEAKS.map(([share, limited, warning]) => {
    const leaking = hosts
      .map((host) => withLeak(host, share))
      .map((trace) => (limited ? trace : withoutLimit(trace)));
    const by = each((detect, isOurs) =>
      leaking.map((trace) => {
        const found = detect(trace).filter(({ at, until = at }) => until >= trace.leakAt);
        const named = found.filter(({ cause = 'container-leak' }) => cause === 'container-leak');
        const lead = trace.killAt - (named[0]?.at ?? Infinity);
        const spike = found.some(({ cause }) => cause === 'oom-spike');
        if (isOurs && (lead < warning || spike || named.length > 1)) onMistake(`${share}`, trace, found);
        return { inTime: lead >= warning, lead, spike, flapped: named.length > 1, mirrored: trace.mirrored };
      }),
    );
    return { share, limited, warning, by };
  });
  const labelled = withoutLimit(readTraces('wosar17-appln2')[0]);
  return {
    series: traces.length,
    days: traces.reduce((sum, trace) => sum + daysOf(trace), 0),
    leaks,
    background: [
      alarms('with a limit', (trace) => trace),
      alarms('with no limit', withoutLimit),
      alarms("scaled to 150 MiB, as a kubelet's", (trace) => scaledTo(trace, 150 * MiB), asKubelet),
    ],
    labelled: each((detect) => detect(labelled).length > 0),
    slow: slowLeaks(hosts.filter((trace) => trace.id.startsWith('google') && daysOf(trace) >= 8)),
  };
}
