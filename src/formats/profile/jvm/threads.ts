// Reads what `jcmd PID Thread.print` and `jstack` print, and a JVM on SIGQUIT.
import { groupBy } from '../../../model/collections.js';
import type { Stack } from '../../../model/profile.js';
import { PROFILE_LIMITS } from '../limits.js';
import { Dumps, type Line, StackTotals, type TextReader } from '../text.js';
import { className } from './steps.js';

const DATE = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)\s*$/;
const HEADER = /^Full thread dump /;
const THREAD = /^"(.*)" (?:#\d+ |(?:daemon )?(?:os_)?prio=|- Thread t@|Id=\d)/;
const FRAME = /^\s+at (?:[\w.@-]*\/){0,2}([^\s(]+)\((?:.*\/)?([^/()]*)\)/;
/** HotSpot's last line. The deadlocks that may follow list their threads again. */
const END = /^JNI global ref/;
/** With more names than this for one stack, the words that differ are data. */
const MAX_PATTERNS = 3;
const MAX_NAME_LENGTH = 100;

/** `pool-12-thread-3` is `pool-*-thread-*`. A word with a digit in it may be an id or a token, so it goes whole. */
function patternOf(name: string): string {
  const words = name.slice(0, MAX_NAME_LENGTH).replace(/[?=].*/s, '*');
  return words.replace(/[\p{L}\d]+/gu, (word) => {
    const [, letters, number] =
      /^((?:\p{Lu}{0,4}\p{Ll}{2,14}){0,4}\p{Lu}{0,5}|\p{L})(\d*)$/u.exec(word) ?? [];
    return letters === undefined ? '*' : letters + (number ? '*' : '');
  });
}

/** Gives one pattern to threads whose names start alike and differ in words, such as a user's name. */
function generalized(stacks: Stack[]): Stack[] {
  const groups = groupBy(stacks, ({ threads = '', functions }) =>
    [/^\p{L}*/u.exec(threads)?.[0], ...functions].join('\n'),
  );
  const totals = new StackTotals();
  for (const group of groups.values()) {
    const names = [...new Set(group.map(({ threads = '' }) => threads))].map((name) =>
      name.split(/(?<=[^\p{L}*])/u),
    );
    const [first = []] = names;
    const differs = first.findIndex((word, at) => names.some((other) => other[at] !== word));
    const common = `${first.slice(0, differs < 0 ? undefined : differs).join('')}*`;
    for (const stack of group)
      totals.add(names.length > MAX_PATTERNS ? { ...stack, threads: common } : stack);
  }
  return totals.all();
}

export class ThreadDumpReader implements TextReader {
  readonly dumps = new Dumps();
  private dump: { stacks: StackTotals; time?: number; awaitsEnd: boolean } | undefined;
  private thread: (Stack & { lines: string[] }) | undefined;
  private previous = '';

  read({ text, time }: Line): void {
    if (HEADER.test(text)) {
      this.finish();
      // It has no zone, which the time between two does not need.
      const date = DATE.exec(this.previous);
      const own = date ? Date.parse(`${date[1]}T${date[2]}Z`) / 1000 || undefined : undefined;
      this.dump = { stacks: new StackTotals(), time: own ?? time, awaitsEnd: true };
      this.dumps.begun = true;
    }
    this.previous = text;
    if (!this.dump) return;
    const name = THREAD.exec(text)?.[1];
    const [, method, source = ''] = FRAME.exec(text) ?? [];
    if (name !== undefined) {
      this.closeThread();
      this.thread = { functions: [], lines: [], threads: patternOf(name), value: 1 };
      // Spring's and JConsole's dumps have no last line to tell a cut by.
      this.dump.awaitsEnd = !/" (?:- Thread t@|Id=)/.test(text);
    } else if (END.test(text)) {
      this.dump.awaitsEnd = false;
      this.finish();
    } else if (method !== undefined && this.thread && this.thread.functions.length < PROFILE_LIMITS.depth) {
      this.thread.functions.push(method.replace(/^.*(?=\.)/, className));
      this.thread.lines.push(/:\d+$/.test(source) ? source : '');
    } else if (text.trim() === '' && this.thread?.functions.length) this.closeThread();
  }

  finish(): void {
    this.closeThread();
    if (!this.dump) return;
    const { stacks, time, awaitsEnd } = this.dump;
    this.dump = undefined;
    const cutShort = awaitsEnd || undefined;
    this.dumps.add({
      kind: 'goroutine',
      runtime: 'jvm',
      type: 'threads',
      time,
      cutShort,
      stacks: generalized(stacks.all()),
    });
  }

  private closeThread(): void {
    if (this.thread) this.dump?.stacks.add(this.thread);
    this.thread = undefined;
  }
}
