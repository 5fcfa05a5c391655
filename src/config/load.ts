import { UserError } from '../model/errors.js';
import type { Settings } from '../model/settings.js';
import { findConflict } from './consistency.js';
import { defaultSettings } from './defaults.js';
import { applyFlags, type Flags } from './from-flags.js';

export { defaultSettings } from './defaults.js';
export { parseDuration } from './duration.js';
export type { Flags } from './from-flags.js';

export function loadSettings(flags: Flags): Promise<Settings> {
  const settings = applyFlags(defaultSettings(), flags);
  const conflict = findConflict(settings);
  if (conflict) throw new UserError(conflict.message);
  return Promise.resolve(settings);
}
