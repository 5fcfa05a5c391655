import type { ContainerMemory, PodMemory, Summary } from '../model/summary.js';
import { checkCount, ParseError } from './errors.js';
import { countOf, type Fields, isObject, objectOf, objectsOf, textOf, timeOf } from './json.js';
import { LIMITS } from './limits.js';

// The kubelet subtracts without a sign, and a cgroup with no limit reports one near 2^63.
const ABSURD_BYTES = 2 ** 50;

function bytesOf(value: unknown): number | undefined {
  // Protobuf's JSON writes a 64-bit number as a string.
  const bytes = countOf(value);
  return bytes !== undefined && bytes < ABSURD_BYTES ? bytes : undefined;
}

/** No live cgroup uses nothing, so zero stands for no data. */
function usageOf(value: unknown): number | undefined {
  return value === 0 ? undefined : bytesOf(value);
}

function atMost<T extends { length: number }>(items: T, max: number, what: string): T {
  checkCount(items.length, max, what);
  return items;
}

/** Names are kept for as long as the history is. Kubernetes allows none over 253 characters. */
function nameOf(value: unknown): string {
  return atMost(textOf(value) ?? '', 253, 'characters in a name');
}

function parseContainers(list: unknown): ContainerMemory[] {
  return atMost(objectsOf(list), LIMITS.containersPerPod, 'containers in one pod').map(parseContainer);
}

function parseContainer(container: Fields): ContainerMemory {
  const memory = objectOf(container.memory);
  const workingSetBytes = usageOf(memory.workingSetBytes);
  const availableBytes = bytesOf(memory.availableBytes);
  return {
    name: nameOf(container.name),
    time: timeOf(memory.time),
    startTime: timeOf(container.startTime),
    workingSetBytes,
    rssBytes: usageOf(memory.rssBytes),
    // Some runtimes report 0 available for a container that has no limit.
    limitBytes: workingSetBytes && availableBytes ? workingSetBytes + availableBytes : undefined,
    ...(isObject(container.swap) && parseSwap(container.swap)),
  };
}

function parseSwap(swap: Fields): Pick<ContainerMemory, 'swapBytes' | 'swapLimitBytes'> {
  const [used = 0, available] = [swap.swapUsageBytes, swap.swapAvailableBytes].map(bytesOf);
  return {
    ...(used > 0 && { swapBytes: used }),
    ...(available !== undefined && used + available > 0 && { swapLimitBytes: used + available }),
  };
}

function parsePodMemory(pod: Fields): PodMemory {
  const reference = objectOf(pod.podRef);
  return {
    namespace: nameOf(reference.namespace),
    name: nameOf(reference.name),
    uid: nameOf(reference.uid),
    containers: parseContainers(pod.containers),
  };
}

function parseNodeMemory(node: Fields): Pick<Summary, 'node'> {
  const memory = objectOf(node.memory);
  const workingSetBytes = usageOf(memory.workingSetBytes);
  const [rssBytes, usageBytes] = [memory.rssBytes, memory.usageBytes].map(usageOf);
  return workingSetBytes
    ? { node: { startTime: timeOf(node.startTime), workingSetBytes, rssBytes, usageBytes } }
    : {};
}

/** Reads the JSON of a kubelet's `/stats/summary`. */
export function parseSummary(json: unknown): Summary {
  const { node, pods } = objectOf(json);
  if (!isObject(node)) throw new ParseError('It is not a stats summary: it has no "node" object.');
  const listed = atMost(objectsOf(pods), LIMITS.summaryPods, 'pods').map(parsePodMemory);
  const containers = listed.reduce((sum, pod) => sum + pod.containers.length, 0);
  checkCount(containers, LIMITS.summaryContainers, 'containers');
  return {
    nodeName: textOf(node.nodeName),
    availableBytes: bytesOf(objectOf(node.memory).availableBytes),
    ...parseNodeMemory(node),
    system: parseContainers(node.systemContainers),
    pods: listed.filter((pod) => pod.name !== ''),
    ...(!Array.isArray(pods) && { podsUnknown: true }),
  };
}
