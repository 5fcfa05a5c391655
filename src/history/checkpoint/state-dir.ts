import { codeOf, messageOf } from '../../model/errors.js';
import type { Clock, Logger } from '../../model/runtime.js';
import { loadCheckpoint, saveCheckpoint } from './file.js';
import type { State } from './state.js';
import { checkpointPath, removeLeftovers } from './state-files.js';

const LEAST_SECONDS_BETWEEN = 60;
/** A large cluster's checkpoint takes seconds, and is written so seldom that it takes a hundredth of the time. */
const REST_PER_SECOND_OF_WORK = 100;

export interface StateDir<Status> {
  /** The last checkpoint, or nothing, with a warning if there was one that cannot be used. */
  restore(): Promise<State<Status> | undefined>;
  /** Saves now and then. Returns a function that saves once more and stops. */
  keep(state: State<Status>): () => Promise<void>;
}

/** `formerIdentity` is how an earlier release named the same history. */
export function openStateDir<Status>(
  dir: string,
  identity: string,
  clock: Clock,
  log: Logger,
  formerIdentity = identity,
): StateDir<Status> {
  const identities = [identity, formerIdentity];
  let failing = false;

  async function save(state: State<Status>): Promise<void> {
    const { path } = await checkpointPath(dir, identities);
    try {
      await removeLeftovers(dir);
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

  return {
    async restore() {
      const { path, shared } = await checkpointPath(dir, identities);
      if (shared) {
        const problem = 'It was written for another cluster or another shard, and is left as it is.';
        log.warn({ path, problem }, 'The checkpoint cannot be used; starting without history.');
        return undefined;
      }
      try {
        const state = await loadCheckpoint<Status>(path, { identity, time: clock.now() }, formerIdentity);
        log.info({ path, targets: state.cluster.targets.size }, 'Restored the history.');
        return state;
      } catch (error) {
        if (codeOf(error) !== 'ENOENT')
          log.warn(
            { path, problem: messageOf(error) },
            'The checkpoint cannot be used; starting without history.',
          );
        // A directory that cannot be read cannot be written either, and one warning is enough.
        failing = codeOf(error) !== undefined && codeOf(error) !== 'ENOENT';
        return undefined;
      }
    },
    keep(state) {
      let saving = Promise.resolve();
      let cancel: () => void;
      const saveAfter = (seconds: number): void => {
        cancel = clock.after(seconds, () => {
          const began = clock.now();
          saving = save(state).then(() =>
            saveAfter(Math.max(LEAST_SECONDS_BETWEEN, REST_PER_SECOND_OF_WORK * (clock.now() - began))),
          );
        });
      };
      saveAfter(LEAST_SECONDS_BETWEEN);
      return async () => {
        cancel();
        await saving;
        cancel();
        await save(state);
      };
    },
  };
}
