import type { WantedProfile } from '../../model/profile.js';
import type { Clock, Logger } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import type { PollSnapshot, Snapshot } from '../../model/snapshot.js';
import type { Path, SuspectContainer, TargetId } from '../../model/target.js';
import { discover } from './discover/discover.js';
import { Fleet } from './poll/fleet.js';
import { AwakeTime } from './poll/stopwatch.js';
import type { Polling } from './poll/target.js';
import { Profiler } from './profiler.js';
import { discovers, openStaticTargets } from './static-targets.js';

export interface FeedOptions {
  clock: Clock;
  log: Logger;
  /** Called in time order. */
  onSnapshot: (snapshot: Snapshot) => void;
  /** Called with the body of each whole answer, just before `onSnapshot` gets the same snapshot. */
  onBody?: (snapshot: PollSnapshot, body: string) => void;
  /** The containers to look closer at, if the settings ask for that. The most suspect come first. */
  suspects?: () => SuspectContainer[];
  /** The targets to profile, if the settings ask for that. The most urgent come first. */
  wantedProfiles?: () => WantedProfile[];
}

export interface Feed {
  /** The age of the outstanding request, or 0. */
  pendingSeconds(target: TargetId, path: Path): number;
  /** How the command of `--run` ended, once it has. */
  ending?(): string | undefined;
  /** Takes the profiles that are due, for a run that is about to end. */
  finishProfiles(): Promise<void>;
  stop(): Promise<void>;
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
  const listed = await openStaticTargets(settings, () => clock.now());
  if (listed.withholdsToken)
    log.warn({}, 'The token is not sent to targets on plain HTTP. Use https, or --allow-token-over-http.');
  const stopDiscovery = discovers(settings)
    ? await discover(settings, fleet, polling, onSnapshot, options.suspects)
    : undefined;
  for (const target of listed.targets) fleet.set(target);
  const { wantedProfiles: wanted } = options;
  const profiler =
    settings.profiles.enabled && wanted
      ? new Profiler(settings, { clock, log, wanted, find: (id) => fleet.find(id), onSnapshot })
      : undefined;
  return {
    finishProfiles: async () => profiler?.finish(),
    pendingSeconds: (target, path) => fleet.pendingSeconds(target, path),
    async stop() {
      profiler?.stop();
      fleet.stop();
      listed.close();
      await stopDiscovery?.();
    },
  };
}
