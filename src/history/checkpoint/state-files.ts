import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY, MINUTE } from '../../model/units.js';
import { identityIn } from './file.js';

const FIRST = 'history.checkpoint';
/** A draft is written to all the time, so one that rests was left by a kill. */
const KEPT_SECONDS = { draft: MINUTE, checkpoint: 30 * DAY };

/** Where the history of one of `identities` is or belongs. Another cluster's or shard's is never written over. */
export async function checkpointPath(
  dir: string,
  identities: string[],
): Promise<{ path: string; shared: boolean }> {
  const digest = createHash('sha256')
    .update(identities[0] ?? '')
    .digest('hex');
  const [first, own] = [join(dir, FIRST), join(dir, `history.${digest.slice(0, 12)}.checkpoint`)];
  if (existsSync(own)) return { path: own, shared: false };
  const holder = await identityIn(first);
  const shared = holder !== undefined && !identities.includes(holder);
  return { path: shared ? own : first, shared };
}

/** Removes abandoned drafts, and checkpoints that nobody has written for as long as a history reaches. */
export async function removeLeftovers(dir: string): Promise<void> {
  for (const name of await readdir(dir).catch(() => [])) {
    if (!/^history\.(?:[\da-f]{12}\.)?checkpoint(?:(?:\.[\da-f]{8})?\.draft)?$/.test(name)) continue;
    const path = join(dir, name);
    const { mtimeMs } = await stat(path).catch(() => ({ mtimeMs: Infinity }));
    const seconds = name.endsWith('.draft') ? KEPT_SECONDS.draft : KEPT_SECONDS.checkpoint;
    if (Date.now() - mtimeMs > 1000 * seconds) await rm(path, { force: true });
  }
}
