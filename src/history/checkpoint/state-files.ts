// The files of a state directory, which several clusters or shards may share.
import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE } from '../../model/units.js';
import { readStamp, type Stamp } from './file.js';

/** A draft is written to all the time, so one that rests was left by a kill. */
const DRAFT_SECONDS = MINUTE;

function nameFor(identity: string): string {
  return `history.${createHash('sha256').update(identity).digest('hex').slice(0, 12)}`;
}

export function lockPath(dir: string, identity: string): string {
  return join(dir, `${nameFor(identity)}.lock`);
}

/** Where the history of one of `identities` is or belongs. Another cluster's or shard's is never written over. */
export async function checkpointPath(
  dir: string,
  identities: [string, ...string[]],
): Promise<{ path: string; shared: boolean }> {
  const [first, own] = [join(dir, 'history.checkpoint'), join(dir, `${nameFor(identities[0])}.checkpoint`)];
  if (existsSync(own)) return { path: own, shared: false };
  const holder = (await readStamp(first))?.identity;
  const shared = holder !== undefined && !identities.includes(holder);
  return { path: shared ? own : first, shared };
}

/** A new name for a checkpoint that cannot be used now. */
export function setAsidePath(path: string): string {
  return `${path}.${randomBytes(4).toString('hex')}.set-aside`;
}

async function filesEndingIn(dir: string, ending: string): Promise<string[]> {
  const names = await readdir(dir).catch(() => []);
  return names
    .filter((name) => name.startsWith('history.') && name.endsWith(ending))
    .map((name) => join(dir, name));
}

/** The checkpoints of `identities` that were set aside and that this release reads, the newest first. */
export async function listSetAside(dir: string, identities: string[]): Promise<(Stamp & { path: string })[]> {
  const found = [];
  for (const path of await filesEndingIn(dir, '.set-aside')) {
    const stamp = await readStamp(path);
    if (stamp && identities.includes(stamp.identity)) found.push({ ...stamp, path });
  }
  return found.sort((a, b) => b.time - a.time);
}

export async function removeOldDrafts(dir: string): Promise<void> {
  for (const path of await filesEndingIn(dir, '.draft')) {
    const { mtimeMs } = await stat(path).catch(() => ({ mtimeMs: Infinity }));
    if (Date.now() - mtimeMs > 1000 * DRAFT_SECONDS) await rm(path, { force: true });
  }
}
