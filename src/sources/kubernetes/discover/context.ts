import type { Settings } from '../../../model/settings.js';
import type { Snapshot, SourceSnapshot } from '../../../model/snapshot.js';
import { idOf, type TargetId } from '../../../model/target.js';
import type { Connection } from '../access/connect.js';
import { FaultLog } from '../fault-log.js';
import type { Fleet } from '../poll/fleet.js';
import type { Polling } from '../poll/target.js';
import type { Api } from './api.js';

type Untimed<Event> = Event extends unknown ? Omit<Event, 'time'> : never;

/** What the watchers of nodes, pods and controller-managers share. */
export interface Discovery extends Polling {
  settings: Settings;
  connection: Connection;
  api: Api;
  fleet: Fleet;
  signal: AbortSignal;
  /** Reports what has just happened. */
  emit: (event: Untimed<Snapshot>) => void;
}

export type Problem = NonNullable<SourceSnapshot['problem']>;

/** Stops polling a target, and has its history dropped. */
export function dropTarget({ fleet, emit }: Discovery, target: TargetId): void {
  fleet.delete(target);
  emit({ kind: 'target-gone', ...idOf(target) });
}

/** Returns a function to call with a source's state as often as you like; only changes are passed on and logged. */
export function reportSource(
  { log, emit }: Discovery,
  source: SourceSnapshot['source'],
): (problem?: Problem) => void {
  const faults = new FaultLog(log, { source });
  let last: string | undefined;
  return (problem) => {
    const state = problem?.reason ?? 'works';
    if (state === last) return;
    last = state;
    emit({ kind: 'source', source, ...(problem && { problem }) });
    if (!problem) faults.recover();
    // Out of reach is the normal state of a controller-manager.
    else if (source === 'controller-managers') log.info({ source, failure: problem.reason }, problem.detail);
    else faults.fail(problem.reason, problem.detail);
  };
}
