import { readGoroutines } from '#src/formats/goroutines.js';
import { kindOf } from '#src/formats/kind.js';
import { readObjects } from '#src/formats/objects.js';
import { readPage } from '#src/formats/page.js';
import { readRecording } from '#src/formats/recording/read.js';
import { savedAs } from './pages.js';

/** What the reader for its kind makes of a file: `{result, warnings}`. */
export async function readAny(content, chunkSize) {
  const saved = await savedAs(content, chunkSize);
  const warnings = [];
  const warn = (message) => warnings.push(message);
  const readers = {
    metrics: readPage,
    json: readObjects,
    profile: readGoroutines,
    log: readGoroutines,
    async recording() {
      const snapshots = [];
      await readRecording(saved, (snapshot) => snapshots.push(snapshot), warn);
      return snapshots;
    },
  };
  return { result: await readers[kindOf(saved.head)](saved, warn), warnings };
}
