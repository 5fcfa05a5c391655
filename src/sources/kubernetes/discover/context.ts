import type { Settings } from '../../../model/settings.js';
import type { Snapshot, SourceSnapshot } from '../../../model/snapshot.js';
import type { Connection } from '../access/connect.js';
import type { Fleet } from '../poll/fleet.js';
import type { Polling } from '../poll/target.js';
import type { Api } from './api.js';

/** What the watchers of nodes, pods and controller-managers share. */
export interface Discovery extends Polling {
  settings: Settings;
  connection: Connection;
  api: Api;
  fleet: Fleet;
  signal: AbortSignal;
  emit(snapshot: Snapshot): void;
}

export type Problem = NonNullable<SourceSnapshot['problem']>;
