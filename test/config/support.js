import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSettings } from '#src/config/load.js';
import { scratchFolder } from '../support/programs.js';

export const folder = scratchFolder();
export const configPath = join(folder, 'kubeleak.yaml');

export function loadText(content, flags = {}) {
  writeFileSync(configPath, content);
  return loadSettings({ config: configPath, ...flags });
}

/** The message with which a load is refused, without the scratch folder. */
export async function refusal(loading) {
  const error = await loading.then(
    () => new Error('It was accepted.'),
    (error) => error,
  );
  if (error.name !== 'UserError') throw error;
  return error.message.replace(`${folder}/`, '');
}
