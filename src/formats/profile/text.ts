import type { Profile, ProfileKind, Stack } from '../../model/profile.js';
import { UNNAMED } from '../../profiles/names.js';
import { formatBytes } from '../../text/format.js';
import { pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';
import { PROFILE_LIMITS, tooDeep } from './limits.js';

const STACK_BYTES = 200;
const SIGNAL = /^SIG(?:QUIT|ABRT): /;

// With debug=1, a header gives the total, and pprof has grouped the stacks already.
const GOROUTINE_HEADER = /^(goroutine(?:leak)?) profile: total (\d+)/;
const GOROUTINE_GROUP = /^(\d{1,9}) @(?: 0x|\s*$)/;
const HEAP_HEADER = /^heap profile: *\d+: *(\d+) *\[.*\] *@ *(\w+)(?:\/(\d+))?/;
const HEAP_GROUP = /^ *(\d{1,15}): *(\d{1,15}) *\[[\d :]*\] *@( 0x)?/;
const HEAP_END = /^# runtime\.MemStats/;
const GROUP_FRAME = /^#\s+0x[\da-f]+\s+(\S.*?)\+0x[\da-f]+(?:\s|$)/;

// With debug=2, and after a signal, each goroutine is listed.
const GOROUTINE = /^goroutine (\d+) [^[]*\[([^\]]*)\]/;
const CALL = /^(\S+)\([^()]*\)\s*$/;
const CREATOR = /^created by /;
const SOURCE_LINE = /^\s+\S.*:\d+/;
/** An editor or a shell may drop the last newline of a file that is whole. */
const WHOLE_LAST_LINE = /:\d+(?: \+0x[\da-f]+.*)?\s*$|\] @ 0x/;

/** Undoes the sampling: an object of `size` bytes is seen with probability 1 - exp(-size / rate). */
function unsampled(objects: number, bytes: number, rate: number): number {
  if (objects === 0) return 0;
  return rate <= 1 ? bytes : Math.trunc(bytes * (1 / (1 - Math.exp(-bytes / objects / rate))));
}

/** Reads a profile's text form line by line, or the last goroutine dump of a log. */
export class TextProfile {
  /** Whether a header or a goroutine has been seen. */
  begun = false;
  private kind: ProfileKind = 'goroutine';
  private type = 'goroutine';
  private rate = 1;
  private readonly stacks = new Map<string, Stack>();
  private current: (Stack & { addressed?: boolean }) | undefined;
  private heldBytes = 0;
  /** What the header promised, less what has come. */
  private owed = 0;
  /** What must still come for the last stack to be whole. */
  private awaited: 'source line' | 'creator' | 'end of heap' | undefined;
  private hasCreators = false;
  /** The last line cannot be the end of a stack. */
  private midStack = false;
  private afterBlank = false;

  /** `ended` is false for a last line without a newline. */
  read(line: string, ended: boolean): void {
    const inStack = this.current !== undefined && !this.afterBlank;
    this.afterBlank = line.trim() === '';
    const startsGoroutine = !this.afterBlank && 'goroutine '.startsWith(line.slice(0, 10));
    this.midStack = ended
      ? (this.current !== undefined && CALL.test(line)) || (startsGoroutine && GOROUTINE.test(line))
      : startsGoroutine || (inStack && !WHOLE_LAST_LINE.test(line));
    if (this.readHeader(line) || this.readStackStart(line)) return;
    if (!this.current) return;
    const grouped = GROUP_FRAME.exec(line)?.[1];
    const name = grouped ?? CALL.exec(line)?.[1];
    if (name !== undefined && this.current.functions.push(name) > PROFILE_LIMITS.depth) throw tooDeep();
    if (grouped !== undefined && this.kind === 'heap') this.awaited = 'end of heap';
    if (CREATOR.test(line)) [this.hasCreators, this.awaited] = [true, 'source line'];
    if (this.awaited === 'source line' ? SOURCE_LINE.test(line) : HEAP_END.test(line)) {
      this.awaited = undefined;
      // What follows in a log is no part of it.
      this.close();
    }
  }

  finish(): Profile {
    const cut = this.owed > 0 || this.awaited !== undefined || this.midStack;
    this.close();
    const { kind, type } = this;
    return { kind, type, ...(cut && { cutShort: true }), stacks: [...this.stacks.values()] };
  }

  private readHeader(line: string): boolean {
    const [, type, goroutines] = GOROUTINE_HEADER.exec(line) ?? [];
    const [, bytes, sampler, period] = HEAP_HEADER.exec(line) ?? [];
    if (type === undefined && bytes === undefined && !SIGNAL.test(line)) return false;
    // Of several dumps in one log, the last counts.
    this.stacks.clear();
    this.current = this.awaited = undefined;
    this.hasCreators = false;
    this.owed = Number(goroutines ?? bytes ?? 0);
    this.begun ||= (type ?? bytes) !== undefined;
    this.kind = bytes === undefined ? 'goroutine' : 'heap';
    this.type = bytes === undefined ? (type ?? 'goroutine') : 'inuse_space';
    // Go's header gives twice the rate, for the sake of an older tool.
    this.rate = Number(period ?? 1) / (sampler === 'heap' ? 2 : 1);
    return true;
  }

  private readStackStart(line: string): boolean {
    if (this.kind === 'heap') {
      const [, objects, bytes, addressed] = HEAP_GROUP.exec(line) ?? [];
      if (bytes === undefined) return false;
      this.open(unsampled(Number(objects), Number(bytes), this.rate), Number(bytes), addressed !== undefined);
      return true;
    }
    const count = GOROUTINE_GROUP.exec(line)?.[1];
    const [, id, state] = GOROUTINE.exec(line) ?? [];
    if (count !== undefined) this.open(Number(count), Number(count));
    if (state === undefined) return count !== undefined;
    const minutes = /(\d{1,9}) minutes/.exec(state)?.[1];
    const stack = this.open(1, 1);
    if (minutes !== undefined) stack.waitMinutes = Number(minutes);
    // Every goroutine but the first names its creator last, so a dump that ends otherwise was cut.
    this.awaited = this.hasCreators && Number(id) > 1 ? 'creator' : undefined;
    return true;
  }

  private open(value: number, counted: number, addressed = false): Stack {
    this.close();
    this.begun = true;
    this.owed -= counted;
    this.current = { functions: [], value, addressed };
    return this.current;
  }

  private close(): void {
    if (!this.current) return;
    const { functions, value, waitMinutes, addressed } = this.current;
    this.current = undefined;
    if (value === 0) return;
    const key = functions.length === 0 && addressed ? UNNAMED : functions.join('\n');
    let stack = this.stacks.get(key);
    if (!stack) {
      this.heldBytes += key.length + STACK_BYTES;
      if (this.heldBytes > LIMITS.stackBytes)
        throw pastLimit(`more than ${formatBytes(LIMITS.stackBytes)} of different stacks`);
      // Names cut from the key, unlike those cut from their lines, do not hold on to the lines.
      this.stacks.set(key, (stack = { functions: key.split('\n').filter(Boolean), value: 0 }));
    }
    stack.value += value;
    if ((waitMinutes ?? 0) > (stack.waitMinutes ?? 0)) stack.waitMinutes = waitMinutes;
  }
}
