import { mkdir, rm, stat } from 'node:fs/promises';
import { messageOf, UserError } from '../../model/errors.js';
import type { Clock, Logger } from '../../model/runtime.js';
import { tryLock, type Lock } from '../../system/lock.js';
import { requireMemory } from '../../system/memory-left.js';
import type { ClusterHistory } from '../cluster.js';
import { loadCheckpoint, saveCheckpoint } from './file.js';
import { fits, restoreState } from './restore.js';
import type { State } from './state.js';
import { checkpointPath, listSetAside, lockPath, removeOldDrafts } from './state-files.js';

const MIN_SECONDS_BETWEEN = 60;
/** A large cluster's checkpoint takes seconds, and is written so seldom that it takes a hundredth of the time. */
const REST_PER_SECOND_OF_WORK = 100;
/** A history takes about this many times the size of its checkpoint. */
const MEMORY_PER_BYTE = 1.5;

/** Merges another history into the live one. False if the two have nothing in common. */
type Merge = (other: ClusterHistory) => Promise<boolean>;

export interface StateDir<Status> {
  /** Throws a UserError if another exporter keeps the same history here. */
  lock(): Promise<void>;
  /** The last checkpoint, or nothing, with a warning if there was one that cannot be used. */
  restore(): Promise<State<Status> | undefined>;
  /** Saves now and then, and merges what was set aside once it fits. Returns a function that saves once more and stops. */
  keep(state: State<Status>, merge?: Merge): () => Promise<void>;
}

/** `formerIdentity` is how an earlier release named the same history. */
export function openStateDir<Status>(
  dir: string,
  identity: string,
  clock: Clock,
  log: Logger,
  formerIdentity = identity,
): StateDir<Status> {
  const identities: [string, string] = [identity, formerIdentity];
  const tried = new Set<string>();
  let lock: Lock | undefined;
  let failing = false;

  async function save(state: State<Status>): Promise<void> {
    const { path } = await checkpointPath(dir, identities);
    try {
      if (lock?.isLost()) throw new Error('Another exporter took it over while this one was frozen.');
      await removeOldDrafts(dir);
      await saveCheckpoint(path, state, { identity, time: clock.now() });
      if (failing) log.info({ path }, 'The checkpoint can be written again.');
      failing = false;
    } catch (error) {
      if (!failing)
        log.warn(
          { path, problem: messageOf(error) },
          'The checkpoint cannot be written, so a restart would lose history. Check the space and permissions of --state-dir.',
        );
      failing = true;
    }
  }

  async function mergeSetAside(state: State<Status>, merge: Merge): Promise<void> {
    for (const { path, time } of await listSetAside(dir, identities)) {
      if (!fits(time, clock.now()) || tried.has(path)) continue;
      tried.add(path);
      try {
        requireMemory(MEMORY_PER_BYTE * (await stat(path)).size);
        if (!(await merge((await loadCheckpoint(path)).cluster))) continue;
        await save(state);
        if (!failing) await rm(path);
        log.info({ path }, 'Merged the history that was set aside.');
      } catch (error) {
        log.info({ path, problem: messageOf(error) }, 'A checkpoint stays set aside.');
      }
    }
  }

  return {
    async lock() {
      // A folder that cannot be made is warned of when the checkpoint is read or written.
      await mkdir(dir, { recursive: true }).catch(() => undefined);
      lock = await tryLock(lockPath(dir, identity));
      if (!lock)
        throw new UserError(
          `Another kubeleak keeps its history in ${dir}, and one would overwrite the other's. Stop it, or give each its own --state-dir.`,
        );
    },
    async restore() {
      const { path, shared } = await checkpointPath(dir, identities);
      const cannotUse = (problem: string): void =>
        log.warn({ path, problem }, 'The checkpoint cannot be used; starting without history.');
      try {
        const state = await restoreState<Status>({ dir, path, identities, now: clock.now(), log });
        if (state) log.info({ path, targets: state.cluster.targets.size }, 'Restored the history.');
        else if (shared)
          cannotUse('It was written for another cluster or another shard, and is left as it is.');
        return state;
      } catch (error) {
        cannotUse(messageOf(error));
        // The folder cannot be written either, and one warning is enough.
        failing = true;
        return undefined;
      }
    },
    keep(state, merge) {
      let saving = Promise.resolve();
      let cancel: () => void;
      async function saveAndRest(): Promise<void> {
        const began = clock.now();
        await save(state);
        const rest = Math.max(MIN_SECONDS_BETWEEN, REST_PER_SECOND_OF_WORK * (clock.now() - began));
        if (merge && state.cluster.targets.size > 0) await mergeSetAside(state, merge);
        saveAfter(rest);
      }
      function saveAfter(seconds: number): void {
        cancel = clock.after(seconds, () => void (saving = saveAndRest()));
      }
      saveAfter(MIN_SECONDS_BETWEEN);
      return async () => {
        cancel();
        await saving;
        cancel();
        await save(state);
      };
    },
  };
}
