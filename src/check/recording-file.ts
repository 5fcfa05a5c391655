import { closeSync, openSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { HEADER_LINE } from '../formats/recording/write.js';
import { codeOf, messageOf, UserError } from '../model/errors.js';

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Marks a file as this process's until it exits. The mark of one that was killed is taken over. */
function lock(path: string): void {
  const mark = `${realpathSync(path)}.lock`;
  try {
    writeFileSync(mark, String(process.pid), { flag: 'wx' });
  } catch (error) {
    // A file may be writable in a folder that is not.
    if (codeOf(error) !== 'EEXIST') return;
    const pid = Number(readFileSync(mark, 'utf8'));
    // An empty mark is being written.
    if (pid === 0 || isRunning(pid)) {
      throw new UserError(
        `Another kubeleak is recording to ${path}. Give --out another file, or if none is, delete ${mark}.`,
      );
    }
    writeFileSync(mark, String(process.pid));
  }
  process.once('exit', () => rmSync(mark, { force: true }));
}

/** Lines are saved in batches, each a gzip member of its own, so a kill loses at most the last batch. */
export class RecordingFile {
  bytes = 0;
  private batch = [HEADER_LINE];
  private file: number | undefined;

  constructor(private readonly path: string) {}

  add(line: string): void {
    this.batch.push(line);
  }

  /** The first call opens the file, so a start that fails leaves an earlier recording whole. */
  save(): void {
    if (this.batch.length === 0) return;
    const text = Buffer.concat(this.batch.splice(0).map((line) => Buffer.from(line)));
    const data = this.path.endsWith('.gz') ? gzipSync(text) : text;
    this.bytes += data.length;
    try {
      if (this.path === '-') process.stdout.write(data);
      else writeFileSync((this.file ??= this.open()), data);
    } catch (error) {
      if (error instanceof UserError) throw error;
      const next =
        this.file === undefined
          ? 'Give --out a file in a folder that you can write to.'
          : 'What was saved before still opens.';
      throw new UserError(`Cannot write the recording (${messageOf(error)}). ${next}`);
    }
  }

  close(): void {
    this.save();
    if (this.file !== undefined) closeSync(this.file);
  }

  private open(): number {
    if (statSync(this.path, { throwIfNoEntry: false })?.isFile() !== false) {
      closeSync(openSync(this.path, 'a'));
      lock(this.path);
    }
    return openSync(this.path, 'w');
  }
}
