import { formatBytes, formatCount, plural } from '../text/format.js';
import { checkCount, ParseError, pastLimit } from './errors.js';
import { LIMITS } from './limits.js';
import { plainText } from './preamble.js';
import { bytesOf, type Chunks, type Saved } from './saved.js';

/** `ended` is false for a last line that has no newline. Lines are numbered from 1. */
type OnLine = (line: string, ended: boolean, number: number) => void;

/** Calls back with each line as it stands in the file, without its newline. */
export async function forEachLine(chunks: Chunks, maxBytes: number, onLine: OnLine): Promise<void> {
  let pieces: Buffer[] = [];
  let [bytes, number] = [0, 0];
  const hold = (piece: Buffer): void => {
    bytes += piece.length;
    if (bytes > maxBytes) throw pastLimit(`a line of more than ${formatBytes(maxBytes)}`);
    pieces.push(piece);
  };
  const emit = (ended: boolean): void => {
    const line = (pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces)).toString();
    pieces = [];
    bytes = 0;
    onLine(line, ended, ++number);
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

/** The same for what a command printed, which may have been copied from a terminal or a web page. */
export function forEachPastedLine(chunks: Chunks, onLine: OnLine): Promise<void> {
  return forEachLine(chunks, LIMITS.lineBytes, (line, ended, number) =>
    onLine(plainText(line), ended, number),
  );
}

/** All such lines at once, as of what kubectl printed. `what` names them in a refusal. */
export async function pastedLines(saved: Saved, what: string): Promise<string[]> {
  const fix = 'Save it as JSON: kubectl get pods -A -o json';
  const bytes = await bytesOf(saved, LIMITS.yamlBytes, what, fix);
  const lines = plainText(bytes.toString()).split(/\r?\n/, LIMITS.yamlLines + 1);
  checkCount(lines.length, LIMITS.yamlLines, `lines of ${what}`, fix);
  return lines;
}

export function indentOf(line: string): number {
  return line.search(/\S/);
}

export function malformedWarning({ lines, firstLine }: { lines: number; firstLine: number }): string {
  return `${plural(lines, 'line')} could not be parsed, the first at line ${formatCount(firstLine)}.`;
}

/** Lines that could not be used. */
export class BadLines {
  lines = 0;
  firstLine = 0;

  note(line: number, lines = 1): void {
    if (lines > 0 && (this.lines === 0 || line < this.firstLine)) this.firstLine = line;
    this.lines += lines;
  }

  /** Gives up on a file that only starts as its `kind`, without reading on. */
  checkAgainst(goodLines: number, kind: string, fix = ''): void {
    if (this.lines > goodLines + LIMITS.hopelessLines)
      throw new ParseError(`It starts as ${kind}, but ${malformedWarning(this)} ${fix}`.trimEnd());
  }
}
