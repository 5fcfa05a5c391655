import { closeSync, existsSync, openSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { HEADER_LINE } from '../formats/recording/write.js';
import { messageOf, UserError } from '../model/errors.js';
import { tryLock } from '../system/lock.js';

/** Makes a file this process's to record to, until it exits. A pipe or a device needs no lock. */
export async function lockRecording(path: string): Promise<void> {
  const exists = existsSync(path);
  if (path === '-' || (exists && !statSync(path).isFile())) return;
  if (!(await tryLock(`${exists ? realpathSync(path) : path}.lock`)))
    throw new UserError(`Another kubeleak is recording to ${path}. Stop it, or give --out another file.`);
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
      else writeFileSync((this.file ??= openSync(this.path, 'w')), data);
    } catch (error) {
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
}
