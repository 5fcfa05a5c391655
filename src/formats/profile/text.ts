// What the readers of profiles in text share.
import type { Profile, Stack } from '../../model/profile.js';
import { formatBytes } from '../../text/format.js';
import { pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';

const STACK_BYTES = 200;

/** A line without what a log puts before it. */
export interface Line {
  text: string;
  /** False for a last line without a newline. */
  ended: boolean;
  /** By the log's prefix. */
  time?: number;
}

/** Reads one form of text, wherever in a file it begins. */
export interface TextReader {
  readonly dumps: Dumps;
  read(line: Line): void;
  finish(): void;
}

/** The dumps of one file, as a loop appends them. Only the first and the last are kept. */
export class Dumps {
  /** Whether the start of one has been seen. */
  begun = false;
  count = 0;
  readonly kept: Profile[] = [];

  add(profile: Profile): void {
    this.kept[Math.min(1, this.count++)] = profile;
  }

  clear(): void {
    this.kept.length = this.count = 0;
  }
}

/** Adds up the stacks that are the same. */
export class StackTotals {
  private readonly stacks = new Map<string, Stack>();
  private bytes = 0;

  add({ functions, lines = [], threads, value, waitMinutes }: Stack): void {
    if (value === 0) return;
    const key = [threads ?? '', ...functions, ...functions.map((_, at) => lines[at] ?? '')].join('\n');
    let stack = this.stacks.get(key);
    if (!stack) {
      this.bytes += key.length + STACK_BYTES;
      if (this.bytes > LIMITS.stackBytes)
        throw pastLimit(`more than ${formatBytes(LIMITS.stackBytes)} of different stacks`);
      // Names cut from the key, unlike those cut from their lines, do not hold on to the lines.
      const [pattern, ...parts] = key.split('\n');
      stack = { functions: parts.splice(0, functions.length), value: 0 };
      if (parts.some(Boolean)) stack.lines = parts;
      if (threads !== undefined) stack.threads = pattern;
      this.stacks.set(key, stack);
    }
    stack.value += value;
    if ((waitMinutes ?? 0) > (stack.waitMinutes ?? 0)) stack.waitMinutes = waitMinutes;
  }

  all(): Stack[] {
    return [...this.stacks.values()];
  }
}
