// `kubeleak check`, in this process.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { check, exitStatusOf } from '#src/check/check.js';
import { scratchFolder } from './programs.js';

/** Saves each text or buffer under its name in a new folder. */
export function saveFiles(files) {
  const folder = scratchFolder();
  const paths = Object.entries(files).map(([name, contents]) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  });
  return { folder, paths };
}

/** Flags are named as commander does. `config` may be an object. Gives the outcome, with its exit `status`. */
export async function checkPaths(paths, { config, ...flags } = {}) {
  if (typeof config === 'object') [config] = saveFiles({ config: JSON.stringify(config) }).paths;
  const outcome = await check(paths, { ...flags, config });
  return { ...outcome, status: exitStatusOf(outcome) };
}

export const checkFiles = (files, flags) => checkPaths(saveFiles(files).paths, flags);
