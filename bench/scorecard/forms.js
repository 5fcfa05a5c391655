// The forms in which a trace reaches the monitor: as a file's series, as a container's polls, and as a kubelet's.
import { causes } from '#src/causes/index.js';
import { defaultSettings } from '#src/config/load.js';
import { DAY, GiB, HOUR, WEEK } from '#src/model/units.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { pointsInOrder, tracksOf } from '#src/sources/files/time-series.js';

const POD = { namespace: 'shop', name: 'api-0', uid: 'u', node: 'node' };
const FORECAST_EVERY = 6 * HOUR;

/** The causes that have nothing to judge in a trace are switched off, which halves the time. */
const only = (judge) => Object.fromEntries(causes.map((cause) => [cause.id, { enabled: judge in cause }]));

/**
 * Gives each finding with when it began, whether its kill was ever due within a week, and what it foretold. It stops
 * once one is open at `enoughFrom` or later.
 */
function play(judged, observations, enoughFrom = Infinity) {
  const episodes = new Map();
  const monitor = createMonitor({ ...defaultSettings(), causes: only(judged) });
  for (const observation of observations) {
    const { time } = observation;
    monitor.ingest(observation);
    for (const { byCause } of monitor.state.statuses.values()) {
      for (const [cause, { open }] of byCause) {
        if (!open) continue;
        const { since, exhaustion = Infinity, timeLeftRange } = open.finding;
        const episode = episodes.get(cause + since) ?? { cause, at: since, urgent: false, forecasts: [] };
        episode.until = time;
        episode.urgent ||= exhaustion - time < WEEK;
        if (
          timeLeftRange &&
          exhaustion < Infinity &&
          !(time - episode.forecasts.at(-1)?.time < FORECAST_EVERY)
        )
          episode.forecasts.push({
            time,
            range: timeLeftRange.map((share) => time + share * (exhaustion - time)),
          });
        episodes.set(cause + since, episode);
        if (time >= enoughFrom) return [...episodes.values()];
      }
    }
  }
  return [...episodes.values()];
}

function* samplesOf({ values, start, step }) {
  // A summary reads 0 for "no data".
  for (const [index, value] of values.entries()) if (value > 0) yield [start + index * step, value];
}

/** As a column of a CSV file, which states no start time. */
export function asSeries({ id, values, start, step, limit }, enoughFrom) {
  const labels = { namespace: POD.namespace, pod: POD.name, container: 'app' };
  const times = values.map((_, index) => start + index * step);
  return play(
    'judgeContainer',
    pointsInOrder(tracksOf([{ name: id, labels, times, values, limitBytes: limit }])),
    enoughFrom,
  );
}

/** As a recording, which also tells of the kill. */
export function asContainer(trace) {
  const { start, limit: limitBytes, killAt } = trace;
  const pod = (kills) => ({
    ...POD,
    workload: { kind: 'StatefulSet', name: 'api' },
    containers: [{ name: 'app', limitBytes, kills }],
  });
  function* observations() {
    yield { kind: 'pod', time: start, type: 'ADDED', pod: pod([]) };
    for (const [time, rssBytes] of samplesOf(trace)) {
      const containers = [{ name: 'app', time, startTime: start - DAY, rssBytes, limitBytes }];
      const summary = { availableBytes: 1024 * GiB, system: [], pods: [{ ...POD, containers }] };
      yield { kind: 'sample', time, node: POD.node, component: 'kubelet', path: '/stats/summary', summary };
    }
    const kills = [{ id: 'kill', startedAt: start - DAY, finishedAt: killAt }];
    if (killAt && limitBytes) yield { kind: 'pod', time: killAt, type: 'MODIFIED', pod: pod(kills) };
  }
  return play('judgeContainer', observations());
}

export function asKubelet(trace, signals = (value) => ({ residentBytes: value, heapBytes: value / 2 })) {
  function* observations() {
    for (const [time, value] of samplesOf(trace)) {
      const { series = 1000, families = [], ...vitals } = signals(value, time - trace.start);
      const page = { series, families, vitals: { startTime: trace.start - DAY, ...vitals } };
      yield { kind: 'sample', time, node: POD.node, component: 'kubelet', path: '/metrics', page };
    }
  }
  return play('judgeProcess', observations());
}
