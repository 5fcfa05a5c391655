import { UserError } from '../model/errors.js';
import type { Settings } from '../model/settings.js';
import { findConflict } from './consistency.js';
import { defaultSettings } from './defaults.js';
import { applyFlags, type Flags } from './from-flags.js';

export { defaultSettings } from './defaults.js';
export { parseDuration } from './duration.js';
export type { Flags } from './from-flags.js';

/** The defaults, then the config file, then the flags. */
export async function loadSettings(flags: Flags): Promise<Settings> {
  // yaml and ajv are slow to load, and most commands are run without a file.
  const loaded =
    flags.config === undefined
      ? undefined
      : await (await import('./from-file.js')).applyFile(defaultSettings(), flags.config);
  const settings = applyFlags(loaded?.settings ?? defaultSettings(), flags);
  const conflict = findConflict(settings);
  if (!conflict) return settings;
  const isInFile = loaded && findConflict(loaded.settings)?.message === conflict.message;
  throw isInFile ? loaded.file.errorAt(conflict.key, conflict.message) : new UserError(conflict.message);
}
