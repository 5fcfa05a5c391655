import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../model/errors.js';
import { printable } from '../../text/escape.js';
import { formatCount } from '../../text/format.js';

export const FOLDER_ENTRIES = 100_000;

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The plain files in a folder and below it, in the order of their names, with 9 before 10. Links and hidden names are passed over. */
export function filesIn(folder: string): string[] {
  const files: string[] = [];
  const folders = [folder];
  for (const next of folders) {
    let entries;
    try {
      entries = readdirSync(next, { withFileTypes: true });
    } catch {
      // Reading it as a file says what is wrong.
      files.push(next);
      continue;
    }
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      if (entry.isDirectory()) folders.push(join(next, entry.name));
      else if (entry.isFile()) files.push(join(next, entry.name));
    }
    if (files.length + folders.length > FOLDER_ENTRIES) {
      throw new UserError(
        `${printable(folder)} has more than ${formatCount(FOLDER_ENTRIES)} files, which is past kubeleak's limit. Name a folder inside it.`,
      );
    }
  }
  return files.sort(new Intl.Collator('en', { numeric: true }).compare);
}
