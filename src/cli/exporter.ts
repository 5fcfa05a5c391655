import { isDeepStrictEqual } from 'node:util';
import { startFeed, type Feed } from '../sources/kubernetes/feed.js';
import { messageOf } from '../model/errors.js';
import type { Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Monitor } from '../monitor/monitor.js';
import { createServer } from '../server/server.js';
import { systemClock as clock } from './clock.js';

const POLLING = [
  'interval',
  'timeout',
  'kubelets',
  'controllerManagers',
  'auth',
  'slowCensus',
  'cluster',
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
  let complained = false;
  function onSnapshot(snapshot: Snapshot): void {
    try {
      monitor.ingest(snapshot);
    } catch (error) {
      // A bug that one odd target sets off must not end the watch on all the others.
      if (!complained)
        log.error({ err: error }, 'A poll could not be judged, which is a bug. Please report it.');
      complained = true;
    }
  }

  /** The old feed runs until the new one has started, so settings that cannot be used stop nothing. */
  async function switchFeed(to: Settings): Promise<void> {
    let early: Snapshot[] | undefined = [];
    const next = await startFeed(to, {
      clock,
      log,
      onSnapshot(snapshot) {
        if (early) early.push(snapshot);
        else onSnapshot(snapshot);
      },
    });
    if (feed) {
      await feed.stop();
      monitor.restartInput();
    }
    feed = next;
    early.forEach(onSnapshot);
    early = undefined;
  }

  const server = createServer({
    view: monitor,
    pendingSeconds: (target, path) => feed?.pendingSeconds(target, path) ?? 0,
    settings: () => settings,
    clock,
    log,
    simulated,
  });
  const url = await server.listen();
  try {
    await switchFeed(settings);
  } catch (error) {
    await server.close();
    throw error;
  }
  monitor.advance(clock.now());
  const ticker = setInterval(() => monitor.advance(clock.now()), 1000);

  async function apply(next: Settings): Promise<void> {
    const fixed = ({ server: { host, port }, stateDir, shard, totalShards }: Settings): unknown => [
      host,
      port,
      stateDir,
      shard,
      totalShards,
    ];
    if (!isDeepStrictEqual(fixed(next), fixed(initial)))
      log.warn({}, 'A change of address, state directory or shard takes a restart.');
    const wanted = { ...next, shard: initial.shard, totalShards: initial.totalShards };
    if (POLLING.some((key) => !isDeepStrictEqual(wanted[key], settings[key]))) await switchFeed(wanted);
    settings = wanted;
    monitor.retune(settings);
    log.info({}, 'Reloaded the config.');
  }

  let reloading = Promise.resolve();
  return {
    url,
    reload(next) {
      reloading = reloading
        .then(() => apply(next))
        .catch((error: unknown) =>
          log.warn({ problem: messageOf(error) }, 'The new config cannot be used; the old settings stay.'),
        );
    },
    async stop() {
      clearInterval(ticker);
      await reloading;
      await Promise.all([feed?.stop(), server.close()]);
    },
  };
}
