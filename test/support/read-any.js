import { readGoroutines } from '#src/parse/goroutines.js';
import { kindOf } from '#src/parse/kind.js';
import { readObjects } from '#src/parse/objects.js';
import { readPage } from '#src/parse/page.js';
import { readRecording } from '#src/parse/recording/read.js';
import { savedAs } from './pages.js';

/** What the reader for its kind makes of a file: `{result, warnings}`. */
export async function readAny(content, chunkSize) {
  const saved = await savedAs(content, chunkSize);
  const warnings = [];
  const warn = (message) => warnings.push(message);
  const readers = {
    metrics: readPage,
    json: readObjects,
    goroutines: readGoroutines,
    log: readGoroutines,
    async recording() {
      const snapshots = [];
      await readRecording(saved, (snapshot) => snapshots.push(snapshot), warn);
      return snapshots;
    },
  };
  return { result: await readers[kindOf(saved.head)](saved, warn), warnings };
}
