// `--run`: a command's processes as one target, read from the system and, if it has one, from its page too.
import { setTimeout as sleep } from 'node:timers/promises';
import { ACCEPT } from '../../http/client.js';
import type { Settings } from '../../model/settings.js';
import type { PollSnapshot, Snapshot } from '../../model/snapshot.js';
import { PATHS } from '../../model/target.js';
import { MINUTE } from '../../model/units.js';
import { formatDuration } from '../../text/format.js';
import { type Feed, type FeedOptions, startFeed } from '../kubernetes/feed.js';
import { commandTarget, openStaticTargets } from '../kubernetes/static-targets.js';
import { Command } from './command.js';

/** Time to compile and start. A page that is still missing then is reported like any other. */
const PAGE_WAIT_SECONDS = 2 * MINUTE;
const RETRY_MS = 250;

async function waitForPages(settings: Settings, command: Command, now: () => number): Promise<void> {
  const deadline = now() + PAGE_WAIT_SECONDS;
  const listed = await openStaticTargets(settings, now);
  for (const { client, url } of listed.targets) {
    const answers = (): Promise<boolean> =>
      client
        .get(url, { accept: ACCEPT.page, signal: AbortSignal.timeout(Math.ceil(1000 * settings.timeout)) })
        .then(
          ({ body }) => Boolean(body.on('error', () => undefined).resume()),
          () => false,
        );
    while (now() < deadline && command.ending() === undefined && !(await answers())) await sleep(RETRY_MS);
  }
  listed.close();
}

export async function startCommandFeed(
  line: string,
  settings: Settings,
  options: FeedOptions,
): Promise<Feed> {
  const { clock, onSnapshot } = options;
  const command = new Command(line);
  const startTime = clock.now();
  const id = commandTarget(settings);
  const hasPage = settings.targets.length === 1;
  let ending: string | undefined;

  /** The system knows all of the processes, where a page speaks for one, and a JVM's leaves out its memory. */
  function withUsage(poll: PollSnapshot): PollSnapshot {
    const { page = { series: 0, families: [], vitals: { startTime } } } = poll;
    const usage = Object.entries<number | undefined>(command.usage()).filter(
      ([, value]) => value !== undefined,
    );
    return { ...poll, page: { ...page, vitals: { ...page.vitals, ...Object.fromEntries(usage) } } };
  }

  function look(): void {
    const poll = { kind: 'poll', time: clock.now(), ...id, path: PATHS.metrics, seconds: 0 } as const;
    const how = command.ending();
    if (how === undefined) {
      if (!hasPage) onSnapshot(withUsage(poll));
      cancel = clock.after(settings.interval - ((clock.now() - startTime) % settings.interval), look);
    } else {
      ending = `The command ended ${how} after ${formatDuration(Math.round(poll.time - startTime))}, before the test did.`;
      onSnapshot({ ...poll, failure: 'connection', detail: ending });
    }
  }

  function onPoll(snapshot: Snapshot): void {
    // What a dying command's page shows must not hide how it ended.
    if (ending !== undefined) return;
    const isOwn = snapshot.kind === 'poll' && snapshot.target === id.target && snapshot.page !== undefined;
    onSnapshot(isOwn ? withUsage(snapshot) : snapshot);
  }

  let pages: Feed | undefined;
  let cancel: () => void;
  try {
    await waitForPages(settings, command, () => clock.now());
    if (settings.targets.length > 0) pages = await startFeed(settings, { ...options, onSnapshot: onPoll });
    cancel = clock.after(Math.min(1, settings.interval), look);
  } catch (error) {
    await command.stop();
    throw error;
  }
  return {
    ending: () => ending,
    pendingSeconds: () => 0,
    finishProfiles: async () => pages?.finishProfiles(),
    async stop() {
      cancel();
      await pages?.stop();
      await command.stop();
    },
  };
}
