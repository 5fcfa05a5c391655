import { type Feed, type FeedOptions, startFeed } from '../sources/kubernetes/feed.js';
import { startCommandFeed } from '../sources/process/feed.js';
import type { Settings } from '../model/settings.js';
import { systemClock } from '../system/clock.js';
import { createLogger } from '../system/logger.js';
import { createProgress } from '../system/progress.js';
import { onInterrupt } from '../system/signals.js';

export interface Watcher extends Pick<FeedOptions, 'onSnapshot' | 'onBody' | 'wantedProfiles'> {
  /** Called every quarter of a second. Gives the text of the progress line, or nothing to end the watch. */
  tick: (elapsedSeconds: number, feed: Feed) => string | undefined;
}

const TICK_SECONDS = 0.25;

/** Polls live targets until the watcher has seen enough or the user interrupts. Resolves to the seconds it took. */
export async function watch(settings: Settings, { tick, ...listeners }: Watcher): Promise<number> {
  const options = { ...listeners, clock: systemClock, log: createLogger(settings.logLevel) };
  const { command } = settings;
  const feed = await (command === undefined
    ? startFeed(settings, options)
    : startCommandFeed(command, settings, options));
  const start = systemClock.now();
  const progress = createProgress();
  const interruption = new AbortController();
  const listener = onInterrupt(() => interruption.abort());
  try {
    while (!interruption.signal.aborted) {
      const text = tick(systemClock.now() - start, feed);
      if (text === undefined) break;
      progress.show(text);
      await new Promise<void>((resolve) => systemClock.after(TICK_SECONDS, resolve));
    }
    const seconds = systemClock.now() - start;
    if (!interruption.signal.aborted) await feed.finishProfiles();
    return seconds;
  } finally {
    listener.release();
    progress.clear();
    await feed.stop();
  }
}
