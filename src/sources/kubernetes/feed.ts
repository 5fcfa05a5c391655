import type { Clock, Logger } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import type { PollSnapshot, Snapshot } from '../../model/snapshot.js';
import type { Path, TargetId } from '../../model/target.js';
import { discover } from './discover/discover.js';
import { Client } from '../../http/client.js';
import { fileCredentials } from '../../http/credentials.js';
import { Fleet } from './poll/fleet.js';
import { AwakeTime } from './poll/stopwatch.js';
import type { Polling } from './poll/target.js';
import { hasStaticTargets, staticTargets } from './static-targets.js';

export interface FeedOptions {
  clock: Clock;
  log: Logger;
  /** Called in time order. */
  onSnapshot: (snapshot: Snapshot) => void;
  /** Called with the body of each whole answer, just before `onSnapshot` gets the same snapshot. */
  onBody?: (snapshot: PollSnapshot, body: string) => void;
}

export interface Feed {
  /** The age of the outstanding request, or 0. */
  pendingSeconds(target: TargetId, path: Path): number;
  stop(): Promise<void>;
}

async function pollStaticTargets(
  settings: Settings,
  fleet: Fleet,
  { clock, log }: Polling,
): Promise<() => Promise<void>> {
  const { auth } = settings;
  const client = new Client(fileCredentials(auth, () => clock.now()));
  await client.check();
  const targets = staticTargets(settings, client);
  if (auth.tokenFile && !auth.allowTokenOverHttp && targets.some(({ url }) => /^http:/i.test(url))) {
    log.warn({}, 'The token is not sent to targets on plain HTTP. Use https, or --allow-token-over-http.');
  }
  for (const target of targets) fleet.set(target);
  return () => {
    client.close();
    return Promise.resolve();
  };
}

/** Polls the targets in `settings`, or else those of the cluster. Throws a UserError if credentials are unusable. */
export async function startFeed(settings: Settings, options: FeedOptions): Promise<Feed> {
  const { clock, log, onSnapshot, onBody } = options;
  const polling: Polling = {
    clock,
    log,
    time: new AwakeTime(clock),
    interval: settings.interval,
    timeout: settings.timeout,
    slowCensus: settings.slowCensus,
    keepBodies: onBody !== undefined,
    onPoll(snapshot, body) {
      if (body) onBody?.(snapshot, body.toString());
      onSnapshot(snapshot);
    },
  };
  const fleet = new Fleet(polling);
  const stopSource = hasStaticTargets(settings)
    ? await pollStaticTargets(settings, fleet, polling)
    : await discover(settings, fleet, polling, onSnapshot);
  return {
    pendingSeconds: (target, path) => fleet.pendingSeconds(target, path),
    async stop() {
      fleet.stop();
      await stopSource();
    },
  };
}
