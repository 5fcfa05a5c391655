// Chooses the checkpoint to start from. One that cannot be used now is set aside, and never written over.
import { copyFile, rename } from 'node:fs/promises';
import { codeOf, messageOf } from '../../model/errors.js';
import type { Logger } from '../../model/runtime.js';
import { HOUR, MINUTE } from '../../model/units.js';
import { formatDuration } from '../../text/format.js';
import { HISTORY_SECONDS } from '../series.js';
import { loadCheckpoint, readStamp } from './file.js';
import type { State } from './state.js';
import { listSetAside, setAsidePath } from './state-files.js';

/** How far the clock may be behind a checkpoint. Until it has caught up, new samples are dropped. */
const MAX_SKEW = 10 * MINUTE;
/** A checkpoint that adds less than this to one that was set aside gives way to it, so that its findings return. */
const MIN_NEWER_HISTORY = HOUR;

export interface Restoring {
  dir: string;
  path: string;
  identities: string[];
  now: number;
  log: Logger;
}

interface Loaded<Status> {
  state: State<Status>;
  time: number;
}

/** Whether a history that ends at `time` can be continued now. */
export function fits(time: number, now: number): boolean {
  return time <= now + MAX_SKEW && time > now - HISTORY_SECONDS;
}

/** Throws if what is there can be neither used nor set aside. */
async function loadCurrent<Status>({ path, now, log }: Restoring): Promise<Loaded<Status> | undefined> {
  try {
    const { time = now } = (await readStamp(path)) ?? {};
    if (time > now + MAX_SKEW)
      throw new Error(
        `It was written ${formatDuration(time - now)} in the future, so a clock is or was wrong.`,
      );
    return { state: await loadCheckpoint(path), time };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    const keptAs = setAsidePath(path);
    await rename(path, keptAs);
    log.warn(
      { path, problem: messageOf(error), keptAs },
      'The checkpoint cannot be used. It is set aside, and is taken up again if that changes.',
    );
    return undefined;
  }
}

export async function restoreState<Status>(restoring: Restoring): Promise<State<Status> | undefined> {
  const { dir, path, identities, now } = restoring;
  const current = await loadCurrent<Status>(restoring);
  for (const aside of await listSetAside(dir, identities)) {
    // Kills count from the start at which a history began.
    const began = Math.max(aside.time, current?.state.cluster.killsSince ?? -Infinity);
    if (!fits(aside.time, now) || (current && current.time - began >= MIN_NEWER_HISTORY)) continue;
    const state = await loadCheckpoint<Status>(aside.path).catch(() => undefined);
    if (!state) continue;
    await rename(aside.path, path);
    return state;
  }
  // New samples will push all of it out, and it may be the clock that is far ahead.
  if (current && !fits(current.time, now)) await copyFile(path, setAsidePath(path)).catch(() => undefined);
  return current?.state;
}
