import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatBytes } from '../text/format.js';
import { pastLimit } from './errors.js';
import { type Chunks, GzipError, inflate, isGzip } from './gzip.js';
import { blankPreamble, plainText, PREAMBLE_BYTES } from './preamble.js';
import { inflateBatches, startsBatch } from './recording/batches.js';

export type { Chunks };

/** A file of any size, freed of the way it was saved. */
export interface Saved {
  /** Its start, to tell its kind by: plain text, or else a character for each byte. */
  head: string;
  /** It is no text, so `chunks` has its bytes as they were under any gzip. */
  binary: boolean;
  /** All of it. Text is UTF-8. */
  chunks: Chunks;
  /** Set while reading, if its gzip stream breaks off. */
  cutShort: boolean;
  /** Counts, while reading, the places where a gzipped recording breaks off and goes on. */
  breaks: number;
  /** Lets go of the source, however much of it was read. */
  close(): Promise<void>;
}

// eslint-disable-next-line no-control-regex -- text has none of these
const CONTROL = /[\0-\x07\x0e-\x1a]/;

/** Splits off at least the first `PREAMBLE_BYTES`, if there are that many. */
async function peek(iterator: AsyncGenerator<Uint8Array>): Promise<[head: Buffer, rest: Chunks]> {
  let head = Buffer.alloc(0);
  while (head.length < PREAMBLE_BYTES) {
    const next = await iterator.next();
    if (next.done === true) return [head, []];
    head = Buffer.concat([head, next.value]);
  }
  return [head, iterator];
}

async function* joined(head: Uint8Array, rest: Chunks): AsyncGenerator<Uint8Array> {
  yield head;
  yield* rest;
}

async function* inflated(head: Buffer, rest: Chunks, saved: Saved): AsyncGenerator<Uint8Array> {
  const onBroken = (last: boolean): unknown => (last ? (saved.cutShort = true) : saved.breaks++);
  try {
    yield* startsBatch(head) ? inflateBatches(joined(head, rest), onBroken) : inflate(joined(head, rest));
  } catch (error) {
    if (!(error instanceof GzipError && error.cutShort)) throw error;
    saved.cutShort = true;
  }
}

async function* decoded(chunks: Chunks, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** Excel for the Mac ends its lines in a bare carriage return. */
async function* withLineFeeds(chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield chunk.map((byte) => (byte === 13 ? 10 : byte));
}

function withoutPreamble(head: Buffer): [blank: Buffer, body: Buffer] {
  const { blank, length } = blankPreamble(head.toString('latin1', 0, PREAMBLE_BYTES));
  return [Buffer.from(blank), head.subarray(length)];
}

/** Undoes gzip, UTF-16, a byte-order mark, the headers of `curl -i` and a shell prompt, as the bytes arrive. */
export async function openSaved(source: Chunks): Promise<Saved> {
  const raw = joined(new Uint8Array(), source);
  const close = async (): Promise<void> => {
    await raw.return(undefined);
  };
  const saved: Saved = { head: '', binary: false, chunks: [], cutShort: false, breaks: 0, close };
  let [head, rest] = await peek(raw);
  // Twice, for a gzipped download of a gzipped file. Headers may precede a gzipped body.
  for (let layer = 0; layer < 2 && isGzip(withoutPreamble(head)[1]); layer++) {
    [head, rest] = await peek(inflated(withoutPreamble(head)[1], rest, saved));
  }
  const encoding = getBOMEncoding(head);
  if (encoding) [head, rest] = await peek(decoded(joined(head, rest), encoding));
  saved.binary = CONTROL.test(head.toString('latin1', 0, 256));
  const [blank, body] = saved.binary ? [Buffer.alloc(0), head] : withoutPreamble(head);
  const start = body.subarray(0, PREAMBLE_BYTES);
  saved.head = saved.binary ? start.toString('latin1') : plainText(start.toString());
  saved.chunks = joined(blank, joined(body, rest));
  if (/^[ -~\t]+\r[ -~][^\n]*$/.test(saved.head.slice(0, -1))) {
    saved.head = saved.head.replaceAll('\r', '\n');
    saved.chunks = withLineFeeds(saved.chunks);
  }
  return saved;
}

/** Throws once there are more than `maxBytes`. `what` completes "more than 16 MiB of ...". */
export async function* bounded(
  chunks: Chunks,
  maxBytes: number,
  what?: string,
  fix?: string,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes)
      throw pastLimit(`more than ${formatBytes(maxBytes)}${what ? ` of ${what}` : ''}`, fix);
    yield chunk;
  }
}

/** All of a file that is parsed in one piece. */
export async function bytesOf(saved: Saved, maxBytes: number, what: string, fix?: string): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for await (const chunk of bounded(saved.chunks, maxBytes, what, fix)) pieces.push(Buffer.from(chunk));
  return Buffer.concat(pieces);
}
