import type { Clock, Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';
import type { Path, TargetId } from '../model/target.js';
import type { MonitorView } from '../model/view.js';

/** All that the server reads. None of it can cause a poll. */
export interface ServerContext {
  view: MonitorView;
  pendingSeconds: (target: TargetId, path: Path) => number;
  /** Called at each use, so a reloaded config takes effect. */
  settings: () => Settings;
  clock: Clock;
  log: Logger;
  /** The cluster is not real, and the page must say so. */
  simulated?: boolean;
}
