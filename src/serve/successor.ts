import { UserError } from '../model/errors.js';
import type { Settings } from '../model/settings.js';
import type { Snapshot, SourceSnapshot } from '../model/snapshot.js';
import { type Feed, type FeedOptions, startFeed } from '../sources/kubernetes/feed.js';
import { discovers } from '../sources/kubernetes/static-targets.js';

/** The nodes could not be listed, which may pass. */
export class NotListed extends UserError {}

/**
 * Starts a feed to take a running one's place, and resolves once it knows what to poll. What it reports is
 * held back until `takeOver`.
 */
export async function startSuccessor(
  settings: Settings,
  options: FeedOptions,
  signal: AbortSignal,
): Promise<{ feed: Feed; takeOver(): void }> {
  let early: Snapshot[] | undefined = [];
  let settle: (problem?: SourceSnapshot['problem']) => void;
  const tried = new Promise<SourceSnapshot['problem']>((resolve) => (settle = resolve));
  const feed = await startFeed(settings, {
    ...options,
    onSnapshot(snapshot) {
      if (snapshot.kind === 'source' && snapshot.source === 'nodes') settle(snapshot.problem);
      // The running feed's polls would be newer than these by the time they were let through.
      if (!early) options.onSnapshot(snapshot);
      else if (snapshot.kind !== 'poll') early.push(snapshot);
    },
  });

  if (discovers(settings)) {
    const giveUp = (): void => settle({ reason: 'connection', detail: 'It was given up.' });
    signal.addEventListener('abort', giveUp);
    if (signal.aborted) giveUp();
    const problem = await tried;
    // A role may allow the list and not the watch.
    const listed = problem?.reason === 'forbidden' && early.some(({ kind }) => kind === 'node');
    if (problem && problem.reason !== 'no-signal' && !listed) {
      await feed.stop();
      throw new NotListed(problem.detail);
    }
  }
  return {
    feed,
    takeOver() {
      early?.forEach(options.onSnapshot);
      early = undefined;
    },
  };
}
