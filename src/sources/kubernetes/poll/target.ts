import type { Clock, Logger } from '../../../model/runtime.js';
import type { Settings } from '../../../model/settings.js';
import type { PollSnapshot } from '../../../model/snapshot.js';
import type { TargetId } from '../../../model/target.js';
import type { Client } from '../../../http/client.js';
import type { AwakeTime } from './stopwatch.js';

/** A process to poll, and the way to it. */
export interface Target extends TargetId {
  /** Paths are appended to it, except for a named target, where it is the address of its one page. */
  url: string;
  /** Seconds between polls, if not as for all. */
  interval?: number;
  client: Client;
  /** Through the API server's node proxy. */
  proxied?: boolean;
}

/** What all polls share. */
export interface Polling extends Pick<Settings, 'interval' | 'timeout' | 'slowCensus'> {
  clock: Clock;
  time: AwakeTime;
  log: Logger;
  keepBodies: boolean;
  onPoll(snapshot: PollSnapshot, body?: Buffer): void;
}
