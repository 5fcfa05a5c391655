// The words for figures and holders, which both a verdict and a report use.
import type { HeldBy, Holder, SourceLine, Suspect } from '../model/profile.js';
import type { Runtime } from '../model/signals.js';
import { formatBytes, formatCount, plural } from '../text/format.js';

const HELD_BY: Record<HeldBy, string> = {
  'static field': 'held by a static field',
  ThreadLocal: 'held by a ThreadLocal for as long as its thread lives',
  listeners: 'in a listener list',
  closure: 'held by a variable that a closure has captured',
  timer: 'held by timers that have not run or been cleared',
  'local variable': 'held by a local variable of a running method',
};

const PRIMITIVES: Partial<Record<string, string>> = {
  B: 'byte',
  C: 'char',
  D: 'double',
  F: 'float',
  I: 'int',
  J: 'long',
  S: 'short',
  Z: 'boolean',
};

/** For a column: `38 MiB` or `1,760`. */
export function formatFigure(value: number, unit: Suspect['unit'], signed = false): string {
  return (signed && value > 0 ? '+' : '') + (unit === 'bytes' ? formatBytes(value) : formatCount(value));
}

/** What a process runs many of. */
export function taskName(runtime: Runtime | undefined): 'thread' | 'goroutine' {
  return runtime === 'jvm' ? 'thread' : 'goroutine';
}

/** For a sentence: `38 MiB` or `1,760 goroutines`. */
export function formatAmount(value: number, unit: Suspect['unit'], runtime?: Runtime): string {
  return unit === 'bytes' ? formatBytes(value) : plural(value, taskName(runtime));
}

export function formatSource({ file, line }: SourceLine): string | undefined {
  return file === undefined || line === undefined ? file : `${file}:${line}`;
}

/** The JVM's `[B` is `byte[]`. */
export function formatType(name: string): string {
  const [, depth = '', letter = '', element] = /^(\[+)(?:([A-Z])|L(.*);)$/.exec(name) ?? [];
  return depth ? (element ?? PRIMITIVES[letter] ?? letter) + '[]'.repeat(depth.length) : name;
}

function shortType(name: string): string {
  return formatType(name).replace(/^(?:[a-z_][\w$]*\.)+/, '');
}

/** Such as `an array that gained 6,165 listeners`. */
export function describeHolder(holder: Holder, isGrowth: boolean): string {
  const { objects, holds, heldBy, instances, isChain, shared } = holder;
  const type =
    holder.type === 'Array' ? 'array' : holder.type === 'Object' ? 'object' : shortType(holder.type);
  const one = isChain ? 'a chain' : `${/^[aeio]/i.test(type) ? 'an' : 'a'} ${type}`;
  const subject = instances === undefined ? one : `${formatCount(instances)} objects of type ${type}`;
  const isList = objects > 0 && heldBy === 'listeners';
  const entries = isChain ? plural(objects, 'link') : plural(objects, 'entry', 'entries');
  const typed =
    holds === undefined || holds === 'Object' ? entries : `${entries} of type ${shortType(holds)}`;
  return [
    objects > 0
      ? `${subject} ${isGrowth ? 'that gained' : 'with'} ${isList ? plural(objects, 'listener') : typed}`
      : subject,
    heldBy && !isList && HELD_BY[heldBy],
    shared && 'though something else refers to most of it too',
  ]
    .filter(Boolean)
    .join(', ');
}
