import { setTimeout as sleep } from 'node:timers/promises';
import { shardOf } from '../sources/kubernetes/shard.js';
import type { Prometheus } from '../sources/prometheus/api.js';
import { findClusters } from '../sources/prometheus/clusters.js';
import { lookBack, nothingFound, type LookBack, type LookedBack } from '../sources/prometheus/look-back.js';
import type { Resolution } from '../sources/prometheus/steps.js';
import { causes } from '../causes/index.js';
import type { ClusterHistory } from '../history/cluster.js';
import { findHoles, type Span } from '../history/holes.js';
import { RequestFailure } from '../http/failure.js';
import { messageOf, UserError } from '../model/errors.js';
import type { Clock, Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';
import type { Observation } from '../model/snapshot.js';
import { DAY, HOUR, MINUTE } from '../model/units.js';
import { createMonitor, type Monitor } from '../monitor/monitor.js';
import { runInSlices, type Steps } from './slices.js';
import { requireMemory } from '../system/memory-left.js';
import { formatDuration, formatTime } from '../text/format.js';
import { openPrometheus, QUERY_TIMEOUT, scopeOf } from '../sources/prometheus/connect.js';

/** As fine as the history is at each age, and no finer: about 460 steps for 30 days. */
const RESOLUTION: Resolution = [
  { age: 2 * HOUR, step: MINUTE },
  { age: 8.5 * HOUR, step: 4 * MINUTE },
  { age: DAY, step: 15 * MINUTE },
  { age: 3 * DAY, step: HOUR },
  { age: 9 * DAY, step: 3 * HOUR },
  { age: Infinity, step: 6 * HOUR },
];
/** Read on both sides of a hole, since a process is recognised by where the two histories meet. */
const OVERLAP_SECONDS = HOUR;
const POINTS_HELD = 400_000;
const RETRY_SECONDS = [30, 2 * MINUTE, 10 * MINUTE, HOUR];

export interface Fill {
  /** Begins once the exporter polls. It never throws: the exporter works without it. */
  run(monitor: Monitor): Promise<void>;
  stop(): void;
}

function* ingesting(monitor: Monitor, observations: Observation[]): Steps {
  for (const observation of observations) {
    monitor.ingest(observation);
    yield;
  }
}

async function replay(
  prometheus: Prometheus,
  search: Pick<LookBack, 'scope' | 'from' | 'until'>,
  settings: Settings,
  live: ClusterHistory,
): Promise<(LookedBack & { cluster: ClusterHistory }) | undefined> {
  const { scope, from, until } = search;
  const clusters = await findClusters(prometheus, scope, from, until);
  if (clusters.length > 0)
    throw new UserError(
      `It holds ${clusters.length} clusters. Set prometheus.selector to this one's, as in ${scope.clusterLabel}="prod".`,
    );
  // Nothing is judged on the way, which is most of a monitor's work.
  const off = { enabled: false, options: {}, ignore: [], overrides: [] };
  const past = createMonitor({
    metrics: settings.metrics,
    causes: Object.fromEntries(causes.map(({ id }) => [id, off])),
  });
  const { nodes, nodeSelector } = settings.cluster;
  const found = await lookBack(prometheus, {
    ...search,
    resolution: RESOLUTION,
    points: POINTS_HELD,
    countFamilies: false,
    isWanted: (node) =>
      shardOf(node, settings.totalShards) === settings.shard &&
      (nodes.length === 0 || nodes.includes(node)) &&
      (nodeSelector === undefined || live.nodes.size === 0 || live.nodes.has(node)),
    onStep(observations) {
      requireMemory();
      return runInSlices(ingesting(past, observations));
    },
  });
  return found && { ...found, cluster: past.state.cluster };
}

/** Throws a UserError at once if the settings cannot be used. */
export async function prepareFill(url: string, settings: Settings, clock: Clock, log: Logger): Promise<Fill> {
  const { selector, headers, auth } = settings.prometheus;
  const scope = scopeOf(settings, selector);
  const prometheus = await openPrometheus({ url, auth, timeout: QUERY_TIMEOUT }, headers);
  const stopping = new AbortController();
  let startedAt = Infinity;
  const wait = (seconds: number): Promise<void> =>
    sleep(1000 * seconds, undefined, { signal: stopping.signal });

  /** Takes each hole off the list once it is done, so that a retry goes on from there. */
  async function fill(monitor: Monitor, holes: Span[]): Promise<void> {
    for (let hole; (hole = holes.at(-1)); holes.pop()) {
      const search = { scope, ...hole };
      const older = await replay(prometheus, search, settings, monitor.state.cluster);
      // Further back, it may well have nothing: few keep 30 days.
      const isLatest = hole.until >= startedAt;
      if (!older && isLatest) throw nothingFound(search);
      if (!older) continue;
      // Only what has been polled can be told to be the same process or container.
      await wait(Math.max(0, startedAt + 2 * settings.interval + settings.timeout - clock.now()));
      const adopted = await runInSlices(monitor.adopt(older.cluster));
      if (adopted.targets + adopted.pods > 0)
        log.info(
          { ...adopted, history: formatDuration(older.last - older.first), until: formatTime(older.last) },
          'Filled the history from Prometheus.',
        );
      else if (isLatest)
        throw new UserError(
          'Nothing that it holds is polled here. Check that it is this cluster that it scrapes.',
        );
    }
  }

  return {
    async run(monitor) {
      startedAt = clock.now();
      const holes = findHoles(monitor.state.cluster, startedAt, OVERLAP_SECONDS);
      for (const seconds of [...RETRY_SECONDS, undefined]) {
        try {
          await fill(monitor, holes);
          break;
        } catch (error) {
          if (stopping.signal.aborted) return;
          const again = error instanceof RequestFailure && seconds !== undefined;
          const next = again
            ? `It is tried again in ${formatDuration(seconds)}.`
            : 'Polling goes on without it.';
          log.warn(
            { problem: messageOf(error) },
            `The history was not filled from Prometheus (see prometheus in the config). ${next}`,
          );
          if (!again) break;
          await wait(seconds).catch(() => undefined);
        }
      }
      prometheus.close();
    },
    stop() {
      stopping.abort();
      prometheus.close();
    },
  };
}
