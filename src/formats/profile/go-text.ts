import type { ProfileKind, Stack } from '../../model/profile.js';
import { UNNAMED } from '../../profiles/names.js';
import { PROFILE_LIMITS, tooDeep } from './limits.js';
import { Dumps, type Line, StackTotals, type TextReader } from './text.js';

/** A dump lists the oldest goroutines first, so the next dump repeats one of these. */
const REMEMBERED_IDS = 100;
const SIGNAL = /^SIG(?:QUIT|ABRT): /;

// With debug=1, a header gives the total, and pprof has grouped the stacks already.
const GOROUTINE_HEADER = /^(goroutine(?:leak)?) profile: total (\d+)/;
const GOROUTINE_GROUP = /^(\d{1,9}) @(?: 0x|\s*$)/;
const HEAP_HEADER = /^heap profile: *\d+: *(\d+) *\[.*\] *@ *(\w+)(?:\/(\d+))?/;
const HEAP_GROUP = /^ *(\d{1,15}): *(\d{1,15}) *\[[\d :]*\] *@( 0x)?/;
const HEAP_END = /^# runtime\.MemStats/;
const GROUP_FRAME = /^#\s+0x[\da-f]+\s+(\S.*?)\+0x[\da-f]+(?:\s+(\S.*:\d+)|\s|$)/;

// With debug=2, and after a signal, each goroutine is listed.
const GOROUTINE = /^goroutine (\d+) [^[]*\[([^\]]*)\]/;
const CALL = /^(\S+)\([^()]*\)\s*$/;
const CREATOR = /^created by /;
const SOURCE_LINE = /^\s+(\S.*?:\d+)(?:\s|$)/;
/** An editor or a shell may drop the last newline of a file that is whole. */
const WHOLE_LAST_LINE = /:\d+(?: \+0x[\da-f]+.*)?\s*$|\] @ 0x/;

/** Undoes the sampling: an object of `size` bytes is seen with probability 1 - exp(-size / rate). */
function unsampled(objects: number, bytes: number, rate: number): number {
  if (objects === 0) return 0;
  return rate <= 1 ? bytes : Math.trunc(bytes * (1 / (1 - Math.exp(-bytes / objects / rate))));
}

interface OpenStack extends Stack {
  lines: string[];
  hasAddresses?: boolean;
  isRunning?: boolean;
}

/** Reads the text forms of Go's profiles, and the goroutine dump of a log. */
export class GoTextReader implements TextReader {
  readonly dumps = new Dumps();
  private header: { kind: ProfileKind; type: string; time?: number } = {
    kind: 'goroutine',
    type: 'goroutine',
  };
  private rate = 1;
  private stacks: StackTotals | undefined;
  private current: OpenStack | undefined;
  /** The goroutine that writes a dump comes first in it, so it is held back until its dump is known. */
  private running: Stack | undefined;
  private readonly ids = new Set<string>();
  private lastId = '';
  /** What the header promised, less what has come. */
  private owed = 0;
  /** What must still come for the last stack to be whole. */
  private awaited: 'source line' | 'creator' | 'end of heap' | undefined;
  private hasCreators = false;
  /** The last line cannot be the end of a stack. */
  private midStack = false;
  private afterBlank = false;

  read({ text, ended, time }: Line): void {
    const inStack = this.current !== undefined && !this.afterBlank;
    this.afterBlank = text.trim() === '';
    const startsGoroutine = !this.afterBlank && 'goroutine '.startsWith(text.slice(0, 10));
    this.midStack = ended
      ? (this.current !== undefined && CALL.test(text)) || (startsGoroutine && GOROUTINE.test(text))
      : startsGoroutine || (inStack && !WHOLE_LAST_LINE.test(text));
    if (this.readHeader(text, time) || this.readStackStart(text, time) || !this.current) return;
    const { functions, lines } = this.current;
    const [, grouped, groupedLine] = GROUP_FRAME.exec(text) ?? [];
    const name = grouped ?? CALL.exec(text)?.[1];
    if (name !== undefined && functions.push(name) > PROFILE_LIMITS.depth) throw tooDeep();
    const source = name === undefined ? SOURCE_LINE.exec(text)?.[1] : groupedLine;
    if (source !== undefined && functions.length > 0) lines[functions.length - 1] ??= source;
    if (grouped !== undefined && this.header.kind === 'heap') this.awaited = 'end of heap';
    if (CREATOR.test(text)) [this.hasCreators, this.awaited] = [true, 'source line'];
    if (this.awaited === 'source line' ? source !== undefined : HEAP_END.test(text)) {
      this.awaited = undefined;
      // What follows in a log is no part of it.
      this.closeStack();
    }
  }

  finish(): void {
    this.closeStack();
    this.addRunning();
    this.closeDump(this.midStack);
  }

  private readHeader(text: string, time: number | undefined): boolean {
    const [, type, goroutines] = GOROUTINE_HEADER.exec(text) ?? [];
    const [, bytes, sampler, period] = HEAP_HEADER.exec(text) ?? [];
    const isSignal = SIGNAL.test(text);
    if (type === undefined && bytes === undefined && !isSignal) return false;
    this.midStack = false;
    this.finish();
    const kind = bytes === undefined ? 'goroutine' : 'heap';
    // A signal ends its process, so what came before is of another.
    if (isSignal || kind !== this.header.kind) this.dumps.clear();
    this.header = { kind, type: kind === 'heap' ? 'inuse_space' : (type ?? 'goroutine'), time };
    this.owed = Number(goroutines ?? bytes ?? 0);
    // Go's header gives twice the rate, for the sake of an older tool.
    this.rate = Number(period ?? 1) / (sampler === 'heap' ? 2 : 1);
    if (!isSignal) this.begin(time);
    return true;
  }

  private readStackStart(text: string, time: number | undefined): boolean {
    if (this.header.kind === 'heap') {
      const [, objects, bytes, addresses] = HEAP_GROUP.exec(text) ?? [];
      if (bytes === undefined) return false;
      const stack = this.open(unsampled(Number(objects), Number(bytes), this.rate), Number(bytes), time);
      stack.hasAddresses = addresses !== undefined;
      return true;
    }
    const count = GOROUTINE_GROUP.exec(text)?.[1];
    const [, id, state = ''] = GOROUTINE.exec(text) ?? [];
    if (count !== undefined) this.open(Number(count), Number(count), time);
    if (id === undefined) return count !== undefined;
    this.closeStack();
    if (this.ids.has(id) && id !== this.lastId) this.closeDump(false);
    if (this.ids.size < REMEMBERED_IDS) this.ids.add(id);
    this.lastId = id;
    const stack = this.open(1, 1, time);
    this.addRunning();
    stack.isRunning = state.startsWith('running');
    stack.waitMinutes = Number(/(\d{1,9}) minutes/.exec(state)?.[1] ?? 0);
    // Every goroutine but the first names its creator last, so a dump that ends otherwise was cut.
    this.awaited = this.hasCreators && Number(id) > 1 ? 'creator' : undefined;
    return true;
  }

  private begin(time: number | undefined): void {
    if (this.stacks) return;
    this.stacks = new StackTotals();
    this.header.time = time;
    this.dumps.begun = true;
  }

  private open(value: number, counted: number, time: number | undefined): OpenStack {
    this.closeStack();
    this.begin(time);
    this.owed -= counted;
    return (this.current = { functions: [], lines: [], value });
  }

  private closeStack(): void {
    const stack = this.current;
    this.current = undefined;
    if (stack?.functions.length === 0 && stack.hasAddresses) stack.functions.push(UNNAMED);
    if (stack?.isRunning) this.running = stack;
    else if (stack) this.stacks?.add(stack);
  }

  private addRunning(): void {
    if (this.running) this.stacks?.add(this.running);
    this.running = undefined;
  }

  private closeDump(isCut: boolean): void {
    const cut = isCut || this.owed > 0 || this.awaited !== undefined;
    const { time, ...header } = this.header;
    if (this.stacks)
      this.dumps.add({
        ...header,
        ...(time !== undefined && { time }),
        ...(cut && { cutShort: true }),
        stacks: this.stacks.all(),
      });
    this.stacks = this.awaited = undefined;
    this.hasCreators = false;
    this.ids.clear();
  }
}
