import type { HeapLimit, HeapRuntime, OomKill } from '../model/pod.js';
import { countOf, type Fields, isObject, isWord, objectOf, objectsOf, textOf, timeOf } from './json.js';
import { parseQuantity } from './quantity.js';

/** What each runtime writes as it gives up. A termination message may hold anything, and is never kept. */
export const HEAP_ERRORS: Record<HeapRuntime, string[]> = {
  V8: ['JavaScript heap out of memory', 'Fatal JavaScript out of memory'],
  JVM: ['OutOfMemoryError: Java heap space', 'OutOfMemoryError: GC overhead limit exceeded'],
  '.NET': ['System.OutOfMemoryException'],
};

export const LOW_ON_MEMORY = 'The node was low on resource: memory.';
const USING = /Container (\S{1,253}) was using ([\w.]{1,30})/g;
const FOR_MEMORY = /low on resource: \[?memory|had condition: \[[\w ]{0,80}MemoryPressure/i;
/** runc's own words, under the reason `StartError`. */
const KILLED_AT_START = 'container init was OOM-killed';

/** By SIGABRT, which a container's first process ignores, and so dies of SIGSEGV. */
const ABORTED = [134, 139];
/** How a runtime exits when its heap is full. The JVM does so under `ExitOnOutOfMemoryError` or `CrashOn...`. */
const HEAP_EXITS: Partial<Record<HeapLimit['setting'], { runtime: HeapRuntime; codes: number[] }>> = {
  '--max-old-space-size': { runtime: 'V8', codes: [134] },
  '-Xmx': { runtime: 'JVM', codes: [3, 134] },
  MaxRAMPercentage: { runtime: 'JVM', codes: [3, 134] },
};
const MIN_SUSPECT_RESTARTS = 2;

/** A copy from a web page has no-break spaces. */
const messageOf = ({ message }: Fields): string => (textOf(message) ?? '').replaceAll('\u00a0', ' ');

/** The runtime that says in this text that its heap is full. */
export function fullHeapIn(text: string): HeapRuntime | undefined {
  const runtimes = Object.keys(HEAP_ERRORS) as HeapRuntime[];
  return runtimes.find((each) => HEAP_ERRORS[each].some((words) => text.includes(words)));
}

/** Why an end counts as running out of memory, if it does. `heapLimit` is given where it keeps restarting. */
function causeOf(ended: Fields, heapLimit: HeapLimit | undefined): Partial<OomKill> | undefined {
  const [message, exitCode = NaN] = [messageOf(ended), countOf(ended.exitCode)];
  // Exit code 137 is any SIGKILL, so only the reason counts.
  if (isWord(ended.reason, 'OOMKilled') || message.includes(KILLED_AT_START)) return {};
  if (exitCode === 0) return undefined;
  // .NET says no more than this when it has no memory left to build an exception.
  const isDotNet = ABORTED.includes(exitCode) && /^Out of memory\.\r?$/m.test(message);
  const heapOf = fullHeapIn(message) ?? (isDotNet ? '.NET' : undefined);
  if (heapOf) return { heapOf };
  const exits = heapLimit && HEAP_EXITS[heapLimit.setting];
  return exits?.codes.includes(exitCode) ? { heapOf: exits.runtime, suspectExitCode: exitCode } : undefined;
}

/** The times that a container ran out of memory, by its `lastState` and `state`. */
export function killsOf(
  { lastState, state, restartCount }: Fields,
  heapLimit: HeapLimit | undefined,
): OomKill[] {
  const keepsRestarting = (countOf(restartCount) ?? 0) >= MIN_SUSPECT_RESTARTS;
  return [lastState, state].flatMap((each) => {
    const { terminated } = objectOf(each);
    const cause = isObject(terminated) && causeOf(terminated, keepsRestarting ? heapLimit : undefined);
    if (!cause) return [];
    const finishedAt = timeOf(terminated.finishedAt);
    const id = `${textOf(terminated.containerID) ?? ''}@${finishedAt ?? ''}`;
    return { id, startedAt: timeOf(terminated.startedAt), finishedAt, ...cause };
  });
}

/** Whether the message of an eviction gives another reason than the node's memory, such as its disk or a drain. */
export function isOtherEviction(message: string): boolean {
  return message.trim() !== '' && (!/memory/i.test(message) || /exceeds the limit/.test(message));
}

/** If a pod was evicted for its node's memory: the death, and the container that used most, where it says. */
export function evictionOf(
  status: Fields,
  containers: Fields[],
): { container?: string; kill: OomKill } | undefined {
  const message = messageOf(status);
  if (!FOR_MEMORY.test(message)) return undefined;
  const [largest] = [...message.matchAll(USING)]
    .map(([, container, used = '']) => ({ container, usedBytes: parseQuantity(used.replace(/\.$/, '')) }))
    .sort((a, b) => (b.usedBytes ?? 0) - (a.usedBytes ?? 0));
  const own = containers.find(({ name }) => name === largest?.container) ?? containers[0];
  const ended = objectOf(objectOf(own?.state).terminated);
  const disruption = objectsOf(status.conditions).find(({ type }) => isWord(type, 'DisruptionTarget'));
  const finishedAt = timeOf(disruption?.lastTransitionTime) ?? timeOf(ended.finishedAt);
  const kill: OomKill = {
    id: `evicted@${finishedAt ?? ''}`,
    finishedAt,
    evicted: true,
    usedBytes: largest?.usedBytes,
  };
  return { container: largest?.container, kill };
}
