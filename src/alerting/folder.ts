import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, messageOf, UserError } from '../model/errors.js';
import type { Files } from './files.js';

/** The paths whose file is missing from the folder or has other contents. */
export async function staleFiles(folder: string, files: Files): Promise<string[]> {
  const stale: string[] = [];
  for (const [path, text] of files) {
    const current = await readFile(join(folder, path), 'utf8').catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw new UserError(
        `Cannot read ${join(folder, path)}: ${messageOf(error)}. Check that --out names the right folder.`,
      );
    });
    // Git on Windows may check files out with CRLF.
    if (current?.replaceAll('\r\n', '\n') !== text) stale.push(path);
  }
  return stale;
}

/** Writes every file beside its place first and only then moves them in, so a failure leaves the old ones whole. */
export async function writeFiles(folder: string, files: Files): Promise<void> {
  const drafts = new Map<string, string>();
  try {
    for (const [path, text] of files) {
      const place = join(folder, path);
      await mkdir(dirname(place), { recursive: true });
      const old = await stat(place).catch(() => undefined);
      if (old && !old.isFile()) throw new Error(`${place} is not a file`);
      const draft = `${place}.${process.pid}.tmp`;
      drafts.set(draft, place);
      await writeFile(draft, text, { mode: old?.mode });
    }
  } catch (error) {
    await Promise.allSettled([...drafts.keys()].map((draft) => rm(draft)));
    throw new UserError(
      `Cannot write to ${folder}: ${messageOf(error)}. No file was changed. Give --out a folder that you can write to.`,
    );
  }
  for (const [draft, place] of drafts) await rename(draft, place);
}
