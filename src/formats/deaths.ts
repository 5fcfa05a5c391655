import type { HeapRuntime, OomKill } from '../model/pod.js';
import { type Fields, objectOf, objectsOf, textOf, timeOf } from './json.js';
import { parseQuantity } from './quantity.js';

/** What each runtime writes as it gives up. A termination message may hold anything, and is never kept. */
export const HEAP_ERRORS: Record<HeapRuntime, string[]> = {
  V8: ['JavaScript heap out of memory', 'Fatal JavaScript out of memory'],
  JVM: ['OutOfMemoryError: Java heap space', 'OutOfMemoryError: GC overhead limit exceeded'],
  '.NET': ['System.OutOfMemoryException'],
};

export const LOW_ON_MEMORY = 'The node was low on resource: memory.';
const USING = /Container (\S{1,253}) was using ([\w.]{1,30})/g;

function heapThatFilled({ message, exitCode }: Fields): HeapRuntime | undefined {
  const text = exitCode === 0 ? undefined : textOf(message);
  const runtimes = Object.keys(HEAP_ERRORS) as HeapRuntime[];
  return text === undefined
    ? undefined
    : runtimes.find((each) => HEAP_ERRORS[each].some((words) => text.includes(words)));
}

/** The death for memory that a container's `state` or `lastState` tells of. */
export function killOf(state: unknown): OomKill[] {
  const ended = objectOf(objectOf(state).terminated);
  // Exit code 137 is any SIGKILL, so only the reason counts.
  const heapOf = ended.reason === 'OOMKilled' ? undefined : heapThatFilled(ended);
  if (ended.reason !== 'OOMKilled' && !heapOf) return [];
  const finishedAt = timeOf(ended.finishedAt);
  const id = `${textOf(ended.containerID) ?? ''}@${finishedAt ?? ''}`;
  return [{ id, startedAt: timeOf(ended.startedAt), finishedAt, ...(heapOf && { heapOf }) }];
}

/** If a pod was evicted for its node's memory: the death, and the container that used most, where it says. */
export function evictionOf(
  status: Fields,
  containers: Fields[],
): { container?: string; kill: OomKill } | undefined {
  const message = status.reason === 'Evicted' ? (textOf(status.message) ?? '') : '';
  if (!/low on resource: \[?memory|had condition: \[[\w ]{0,80}MemoryPressure/.test(message))
    return undefined;
  const [largest] = [...message.matchAll(USING)]
    .map(([, container, used = '']) => ({ container, usedBytes: parseQuantity(used.replace(/\.$/, '')) }))
    .sort((a, b) => (b.usedBytes ?? 0) - (a.usedBytes ?? 0));
  const own = containers.find(({ name }) => name === largest?.container) ?? containers[0];
  const ended = objectOf(objectOf(own?.state).terminated);
  const disruption = objectsOf(status.conditions).find(({ type }) => type === 'DisruptionTarget');
  const finishedAt = timeOf(disruption?.lastTransitionTime) ?? timeOf(ended.finishedAt);
  const kill: OomKill = {
    id: `evicted@${finishedAt ?? ''}`,
    finishedAt,
    evicted: true,
    usedBytes: largest?.usedBytes,
  };
  return { container: largest?.container, kill };
}
