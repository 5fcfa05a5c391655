import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { startFeed, type Feed } from '../sources/kubernetes/feed.js';
import { messageOf } from '../model/errors.js';
import type { Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Monitor } from '../monitor/monitor.js';
import { suspectsIn } from '../monitor/suspects.js';
import { createServer } from './server.js';
import { systemClock as clock } from '../system/clock.js';
import { clusterOf, refuseOtherCluster, refuseLessSecure, needsRestart } from './reload.js';
import { NotListed, startSuccessor } from './successor.js';

const MAX_RETRY_SECONDS = 30;

const POLLING = [
  'interval',
  'timeout',
  'kubelets',
  'controllerManagers',
  'targets',
  'auth',
  'slowCensus',
  'profiles',
  'cluster',
  'ownerLabels',
] as const;

export interface Exporter {
  url: string;
  /** Takes new settings, and keeps the history. */
  reload: (settings: Settings) => void;
  stop(): Promise<void>;
}

/** Feeds the monitor from live targets and serves it. */
export async function startExporter(
  initial: Settings,
  monitor: Monitor,
  log: Logger,
  simulated = false,
): Promise<Exporter> {
  let settings = initial;
  let feed: Feed | undefined;
  let bugLogged = false;
  function onSnapshot(snapshot: Snapshot): void {
    try {
      monitor.ingest(snapshot);
    } catch (error) {
      // A bug that one odd target sets off must not end the watch on all the others.
      if (!bugLogged)
        log.error({ err: error }, 'A poll could not be judged, which is a bug. Please report it.');
      bugLogged = true;
    }
  }

  const feedOptions = {
    clock,
    log,
    onSnapshot,
    wantedProfiles: () => monitor.wantedProfiles(),
    suspects: () => suspectsIn(monitor.report()),
  };

  const server = createServer({
    view: monitor,
    pendingSeconds: (target, path) => feed?.pendingSeconds(target, path) ?? 0,
    settings: () => settings,
    clock,
    log,
    simulated,
  });
  const url = await server.listen();
  let cluster: string | undefined;
  try {
    cluster = await clusterOf(settings);
    feed = await startFeed(settings, feedOptions);
  } catch (error) {
    await server.close();
    throw error;
  }
  monitor.advance(clock.now());
  const ticker = setInterval(() => monitor.advance(clock.now()), 1000);

  /** The old feed runs until the new one knows its targets, so a reload never stops the polling. */
  async function switchFeed(to: Settings, signal: AbortSignal): Promise<void> {
    for (let failures = 0; ; failures++) {
      await refuseOtherCluster(cluster, to);
      try {
        const next = await startSuccessor(to, feedOptions, signal);
        await feed?.stop();
        monitor.restartInput();
        feed = next.feed;
        next.takeOver();
        return;
      } catch (error) {
        if (!(error instanceof NotListed) || signal.aborted) throw error;
        if (failures === 0)
          log.warn({ problem: error.message }, 'The old settings stay until the nodes can be listed.');
        await sleep(1000 * Math.min(2 ** failures, MAX_RETRY_SECONDS), undefined, { signal });
      }
    }
  }

  async function apply(next: Settings, signal: AbortSignal): Promise<void> {
    refuseLessSecure(settings, next);
    if (needsRestart(initial, next))
      log.warn({}, 'A change of address, certificate file, state directory or shard takes a restart.');
    const wanted = { ...next, shard: initial.shard, totalShards: initial.totalShards };
    if (POLLING.some((key) => !isDeepStrictEqual(wanted[key], settings[key])))
      await switchFeed(wanted, signal);
    settings = wanted;
    monitor.retune(settings);
    log.info({}, 'Reloaded the config.');
  }

  let reloading = Promise.resolve();
  let latestReload: AbortController | undefined;
  return {
    url,
    reload(next) {
      latestReload?.abort();
      const { signal } = (latestReload = new AbortController());
      reloading = reloading
        .then(() => apply(next, signal))
        .catch((error: unknown) => {
          if (!signal.aborted)
            log.warn({ problem: messageOf(error) }, 'The new config cannot be used; the old settings stay.');
        });
    },
    async stop() {
      clearInterval(ticker);
      latestReload?.abort();
      await reloading;
      await Promise.all([feed?.stop(), server.close()]);
    },
  };
}
