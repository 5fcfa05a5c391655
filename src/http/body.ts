import { parseJson } from '../formats/bounded-json.js';
import { GzipError, inflate } from '../formats/gzip.js';
import { formatBytes } from '../text/format.js';
import { RequestFailure } from './failure.js';

export async function* inflateBody(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* inflate(chunks);
  } catch (error) {
    if (!(error instanceof GzipError)) throw error;
    throw new RequestFailure('bad-response', 'Its gzip stream is damaged or cut short.');
  }
}

/** The bytes of an answer, inflated. */
export function decode({
  body,
  gzipped,
}: {
  body: AsyncIterable<Buffer>;
  gzipped: boolean;
}): AsyncIterable<Buffer> {
  return gzipped ? inflateBody(body) : body;
}

export function tooLarge(limitBytes: number): RequestFailure {
  return new RequestFailure(
    'too-large',
    `It sent more than ${formatBytes(limitBytes)}, which is kubeleak's limit.`,
  );
}

/** Holds a JSON answer until it is whole, and refuses one past the limit as it arrives. */
export class JsonBody {
  private readonly chunks: Buffer[] = [];
  private bytes = 0;

  constructor(
    private readonly limitBytes: number,
    private readonly maxValues?: number,
  ) {}

  write(chunk: Buffer): void {
    this.bytes += chunk.length;
    if (this.bytes > this.limitBytes) throw tooLarge(this.limitBytes);
    this.chunks.push(chunk);
  }

  /** `undefined` if it is not JSON. */
  parse(): unknown {
    return parseJson(Buffer.concat(this.chunks), { maxValues: this.maxValues });
  }
}
