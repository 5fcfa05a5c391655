import { readSaved } from '#src/sources/files/read.js';
import { savedAs } from './pages.js';

/**
 * What `check` reads from a file: `{result, warnings}`. For a recording, `result` is its snapshots. The warnings
 * are of what was not read.
 */
export async function readAny(content, chunkSize, options) {
  const warnings = [];
  const snapshots = [];
  const [first] = await readSaved(await savedAs(content, chunkSize), {
    warn: () => undefined,
    unread: (detail) => warnings.push(detail),
    readAs: () => undefined,
    onSnapshot: (snapshot) => snapshots.push(snapshot),
    ...options,
  });
  return {
    result: first.replayed ? snapshots : (first.page ?? first.profile ?? first.listing ?? first),
    warnings,
  };
}
