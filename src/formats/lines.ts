import { formatBytes } from '../text/format.js';
import { pastLimit } from './errors.js';
import type { Chunks } from './saved.js';

/** Calls back with each line, without its newline. `ended` is false for a last line that has none. */
export async function forEachLine(
  chunks: Chunks,
  maxBytes: number,
  onLine: (line: string, ended: boolean) => void,
): Promise<void> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  const hold = (piece: Buffer): void => {
    bytes += piece.length;
    if (bytes > maxBytes) throw pastLimit(`a line of more than ${formatBytes(maxBytes)}`);
    pieces.push(piece);
  };
  const emit = (ended: boolean): void => {
    const line = (pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces)).toString();
    pieces = [];
    bytes = 0;
    onLine(line, ended);
  };
  for await (const chunk of chunks) {
    const buffer = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    let start = 0;
    for (let end; (end = buffer.indexOf(10, start)) >= 0; start = end + 1) {
      hold(buffer.subarray(start, end));
      emit(true);
    }
    if (start < buffer.length) hold(Buffer.from(buffer.subarray(start)));
  }
  if (bytes > 0) emit(false);
}
