import type { Cause } from './cause.js';
import { churnLeak } from './churn-leak.js';
import { connectionLeak } from './connection-leak.js';
import { containerLeak } from './container-leak.js';
import { goroutineLeak } from './goroutine-leak.js';
import { heapLeak } from './heap-leak.js';
import { nodeLeak } from './node-leak.js';
import { nodePressure } from './node-pressure.js';
import { oomKill } from './oom-kill.js';
import { oomSpike } from './oom-spike.js';
import { runtimeLeak } from './runtime-leak.js';
import { seriesLeak } from './series-leak.js';
import { statsHang } from './stats-hang.js';
import { streamLeak } from './stream-leak.js';
import { unexplainedGrowth } from './unexplained-growth.js';

/** Judged in this order, so a cause comes after those that it yields to, and those that explain its growth. */
export const causes: readonly Cause[] = [
  statsHang,
  streamLeak,
  seriesLeak,
  connectionLeak,
  goroutineLeak,
  churnLeak,
  heapLeak,
  unexplainedGrowth,
  runtimeLeak,
  nodeLeak,
  containerLeak,
  oomSpike,
  oomKill,
  nodePressure,
];

export function causeNamed(id: string): Cause | undefined {
  return causes.find((cause) => cause.id === id);
}
