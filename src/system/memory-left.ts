import { getHeapStatistics } from 'node:v8';
import { UserError } from '../model/errors.js';

/** Of the heap's limit and of the container's. */
const MAX_SHARE = 0.8;

/** For work that holds a second history, which must not get the exporter killed. Throws unless `bytes` more fit. */
export function requireMemory(bytes = 0): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (
    used + bytes > MAX_SHARE * limit ||
    process.memoryUsage.rss() + bytes > MAX_SHARE * (process.constrainedMemory() || Infinity)
  )
    throw new UserError('It would take more memory than is left. Raise the limit, or add shards.');
}
