import { codeOf } from '../model/errors.js';
import { KiB } from '../model/units.js';
import { encodingOf, isGzip } from './encoding.js';
import { ParseError } from './errors.js';
import { blankPreamble, PREAMBLE_BYTES } from './preamble.js';

/** A chunk is valid only until the next one is asked for. */
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A file of any size, freed of the way it was saved. */
export interface Saved {
  /** Its start, to tell its kind by. */
  head: string;
  /** All of it, as UTF-8. */
  chunks: Chunks;
  /** Set while reading, if its gzip stream breaks off. */
  cutShort: boolean;
  /** Lets go of the source, however much of it was read. */
  close(): Promise<void>;
}

// gzip expands at most a thousandfold, so this bounds what one step can put in memory.
const INFLATE_STEP = 16 * KiB;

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

/** Not a pipeline, which on an error would drop the output that it had not yet handed on. */
async function* inflated(chunks: Chunks, onCut: () => void): AsyncGenerator<Uint8Array> {
  const gunzip = (await import('node:zlib')).createGunzip({ chunkSize: 128 * KiB });
  const output: Buffer[] = [];
  let failure: unknown;
  let wake = (): void => undefined;
  gunzip.on('data', (chunk: Buffer) => output.push(chunk));
  gunzip.on('error', (error) => (failure = error)).on('close', () => wake());
  const step = async (start: () => void): Promise<Buffer[]> => {
    if (!gunzip.destroyed) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        start();
      });
    }
    return output.splice(0);
  };
  try {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += INFLATE_STEP) {
        yield* await step(() => gunzip.write(chunk.subarray(at, at + INFLATE_STEP), () => wake()));
      }
      if (gunzip.destroyed) break;
    }
    yield* await step(() => gunzip.end());
  } finally {
    gunzip.destroy();
  }
  if (codeOf(failure) === 'Z_BUF_ERROR') onCut();
  else if (failure) throw new ParseError('It is a damaged gzip file. Copy or save it again.');
}

async function* transcoded(chunks: Chunks, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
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
  const saved: Saved = { head: '', chunks: [], cutShort: false, close };
  let [head, rest] = await peek(raw);
  // Twice, for a gzipped download of a gzipped file. Headers may precede a gzipped body.
  for (let layer = 0; layer < 2 && isGzip(withoutPreamble(head)[1]); layer++) {
    const zipped = joined(withoutPreamble(head)[1], rest);
    [head, rest] = await peek(inflated(zipped, () => (saved.cutShort = true)));
  }
  const encoding = encodingOf(head);
  if (encoding !== 'utf-8') [head, rest] = await peek(transcoded(joined(head, rest), encoding));
  if (head.toString('utf8', 0, 3) === '\ufeff') head = head.subarray(3);
  const [blank, body] = withoutPreamble(head);
  saved.head = body.toString('latin1', 0, PREAMBLE_BYTES);
  if (/^[ -~]+\r[ -~][^\n]*$/.test(saved.head.slice(0, -1))) {
    throw new ParseError("Its lines end in a bare carriage return. Convert it with: tr '\\r' '\\n'");
  }
  saved.chunks = joined(blank, joined(body, rest));
  return saved;
}
