import { join } from 'node:path';
import { loadSettings } from '../config/load.js';
import { generateFiles } from '../alerting/files.js';
import { staleFiles, writeFiles } from '../alerting/folder.js';
import { unfollowedIgnores } from '../alerting/ignores.js';
import { ruleSettings } from '../alerting/settings.js';
import { UserError } from '../model/errors.js';
import { printable } from '../text/escape.js';
import { plural } from '../text/format.js';
import { EXIT } from '../system/exit.js';

export interface GenerateFlags {
  out: string;
  config?: string;
  check?: true;
}

export async function run({ out, config, check }: GenerateFlags): Promise<number> {
  if (out === '') throw new UserError('--out is empty. Give it a folder, or "." for the current one.');
  const settings = await loadSettings({ config });
  const files = generateFiles(ruleSettings(settings));
  for (const warning of unfollowedIgnores(settings.causes)) process.stderr.write(`${warning}\n`);
  const print = (paths: string[]): void => {
    process.stdout.write(paths.map((path) => `${printable(join(out, path))}\n`).join(''));
  };
  if (!check) {
    await writeFiles(out, files);
    print([...files.keys()].filter((path) => !path.startsWith('runbooks/')).concat('runbooks/'));
    return EXIT.done;
  }
  const stale = await staleFiles(out, files);
  print(stale);
  process.stderr.write(
    stale.length > 0
      ? `Missing or out of date: ${plural(stale.length, 'file')}. Run the same command without --check.\n`
      : `All ${files.size} files are up to date.\n`,
  );
  return stale.length > 0 ? EXIT.finding : EXIT.done;
}
