import { ParseError, pastLimit, WrongKind } from '../../formats/errors.js';
import type { Content, Format, Reading } from '../../formats/format.js';
import { formatOf, readLog } from '../../formats/formats.js';
import type { Chunks, Saved } from '../../formats/saved.js';
import { formatBytes } from '../../text/format.js';

export type { Content, Reading };

const CUT_SHORT = 'It was cut short, and what is lost may show a leak. Save it again.';

async function* bounded(chunks: Chunks, maxBytes: number, { advice }: Format): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw pastLimit(`more than ${formatBytes(maxBytes)}`, advice);
    yield chunk;
  }
}

/** Reads any input that `check` takes. Throws a ParseError that says what else it seems to be. */
export async function readSaved(saved: Saved, reading: Reading): Promise<Content[]> {
  const format = formatOf(saved.head);
  if (format?.maxBytes) saved.chunks = bounded(saved.chunks, format.maxBytes, format);
  const contents = await (format?.read ?? readLog)(saved, reading).catch((error: unknown) => {
    // What would have told its kind may be in the part that is lost.
    throw error instanceof WrongKind && saved.cutShort ? new ParseError(CUT_SHORT) : error;
  });
  if (saved.cutShort) reading.unread(CUT_SHORT);
  return contents;
}
