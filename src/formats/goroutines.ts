import { formatBytes, formatCount } from '../text/format.js';
import { pastLimit } from './errors.js';
import { LIMITS } from './limits.js';
import { forEachLine } from './lines.js';
import type { Saved } from './saved.js';
import { wrongKind } from './wrong-kind.js';

/** Goroutines that are in the same functions. */
export interface StackGroup {
  goroutines: number;
  /** Innermost first. */
  functions: string[];
  /** The longest that any of them has been blocked; only full dumps say. */
  waitMinutes?: number;
}

export interface GoroutineDump {
  goroutines: number;
  /** Commonest first. */
  stacks: StackGroup[];
}

const MAX_FRAMES = 100;
const GROUP_BYTES = 200;
// What journalctl or syslog puts before each line, or a container runtime in its log files.
const LOG_PREFIX = /^(?:(?:\w{3} +\d+ [\d:.]+|\d{4}-\d\d-\d\dT\S+) \S+ [^\s:]+: ?|\d{4}-\S+Z stderr F ?)/;
const DUMP_START = /^(?:SIG(?:QUIT|ABRT): |goroutine profile: total)/;
const GOROUTINE = /^goroutine \d+ [^[]*\[([^\]]*)\]/;
// With debug=1, pprof has grouped the stacks already.
const PROFILE_GROUP = /^(\d{1,9}) @ 0x/;
const PROFILE_FRAME = /^#\s+0x[\da-f]+\s+(\S+)\+0x/;
const CALL = /^(\S+)\([^()]*\)\s*$/;

class Grouper {
  private readonly groups = new Map<string, StackGroup>();
  private current: StackGroup | undefined;
  private bytes = 0;
  /** Whether any goroutine has been seen. */
  begun = false;

  read(line: string): void {
    const count = PROFILE_GROUP.exec(line)?.[1];
    const state = GOROUTINE.exec(line)?.[1];
    if (count !== undefined || state !== undefined) {
      this.close();
      this.begun = true;
      const minutes = /(\d{1,9}) minutes/.exec(state ?? '')?.[1];
      this.current = { goroutines: Number(count ?? 1), functions: [] };
      if (minutes !== undefined) this.current.waitMinutes = Number(minutes);
    } else if (DUMP_START.test(line)) {
      // Of several dumps in one log, the last counts.
      this.current = undefined;
      this.groups.clear();
    } else if (this.current && this.current.functions.length < MAX_FRAMES) {
      const name = (PROFILE_FRAME.exec(line) ?? CALL.exec(line))?.[1];
      if (name !== undefined) this.current.functions.push(name.slice(0, 300));
    }
  }

  dump(): GoroutineDump {
    this.close();
    const stacks = [...this.groups.values()].sort((a, b) => b.goroutines - a.goroutines);
    return { goroutines: stacks.reduce((sum, { goroutines }) => sum + goroutines, 0), stacks };
  }

  private close(): void {
    const stack = this.current;
    if (!stack) return;
    const key = stack.functions.join('\n');
    const group = this.groups.get(key);
    if (group) {
      group.goroutines += stack.goroutines;
      if ((stack.waitMinutes ?? 0) > (group.waitMinutes ?? 0)) group.waitMinutes = stack.waitMinutes;
      return;
    }
    this.bytes += key.length + GROUP_BYTES;
    if (this.bytes > LIMITS.stackBytes)
      throw pastLimit(`more than ${formatBytes(LIMITS.stackBytes)} of different stacks`);
    // Names cut from the key, unlike those cut from their lines, do not hold on to the lines.
    this.groups.set(key, { ...stack, functions: key.split('\n').filter(Boolean) });
  }
}

/** Groups the stacks of a pprof goroutine profile (debug=1 or 2), or of a log with a SIGQUIT dump in it. */
export async function readGoroutines(saved: Saved, onLine?: (line: string) => void): Promise<GoroutineDump> {
  if (/^\s*$|\0/.test(saved.head)) throw wrongKind(saved.head);
  const grouper = new Grouper();
  let bytes = 0;
  let lines = 0;
  await forEachLine(saved.chunks, LIMITS.lineBytes, (line) => {
    if (++lines > LIMITS.logLines) throw pastLimit(`more than ${formatCount(LIMITS.logLines)} lines`);
    if (lines > LIMITS.linesBeforeDump && !grouper.begun) {
      const what = `no goroutine dump in its first ${formatCount(LIMITS.linesBeforeDump)} lines`;
      throw pastLimit(what, 'Save a shorter log, as with journalctl --since.');
    }
    bytes += line.length + 1;
    if (bytes > LIMITS.pageBytes) throw pastLimit(`more than ${formatBytes(LIMITS.pageBytes)}`);
    // Frames are short; the rest of a long log line would only slow the patterns.
    onLine?.(line.slice(0, 2048));
    grouper.read(line.slice(0, 2048).replace(LOG_PREFIX, ''));
  });
  const dump = grouper.dump();
  if (dump.goroutines === 0) throw wrongKind(saved.head);
  return dump;
}
