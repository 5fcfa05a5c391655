import { ParseError, WrongKind } from '../../formats/errors.js';
import type { Content, Reading } from '../../formats/format.js';
import { formatOf, readLog } from '../../formats/formats.js';
import { bounded, type Saved } from '../../formats/saved.js';

const CUT_SHORT = 'It was cut short, and what is lost may show a leak. Save it again.';

/** Reads any input that `check` takes. Throws a ParseError that says what else it seems to be. */
export async function readSaved(saved: Saved, reading: Reading): Promise<Content[]> {
  const format = formatOf(saved.head);
  if (format?.maxBytes) saved.chunks = bounded(saved.chunks, format.maxBytes, undefined, format.advice);
  const contents = await (format?.read ?? readLog)(saved, reading).catch((error: unknown) => {
    // What would have told its kind may be in the part that is lost.
    throw error instanceof WrongKind && saved.cutShort ? new ParseError(CUT_SHORT) : error;
  });
  if (saved.cutShort) reading.unread(CUT_SHORT);
  return contents;
}
