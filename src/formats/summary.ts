import type { ContainerMemory, PodMemory, Summary } from '../model/summary.js';
import { ParseError } from './errors.js';
import { type Fields, isObject, numberOf, objectOf, objectsOf, textOf, timeOf } from './json.js';

// The kubelet subtracts without a sign, and a cgroup with no limit reports one near 2^63.
const ABSURD_BYTES = 2 ** 50;

function bytesOf(value: unknown): number | undefined {
  const bytes = numberOf(value);
  return bytes !== undefined && bytes < ABSURD_BYTES ? bytes : undefined;
}

/** No live cgroup uses nothing, so zero stands for no data. */
function usageOf(value: unknown): number | undefined {
  return value === 0 ? undefined : bytesOf(value);
}

function parseContainer(container: Fields): ContainerMemory {
  const memory = objectOf(container.memory);
  const workingSetBytes = usageOf(memory.workingSetBytes);
  const availableBytes = bytesOf(memory.availableBytes);
  return {
    name: textOf(container.name) ?? '',
    time: timeOf(memory.time),
    startTime: timeOf(container.startTime),
    workingSetBytes,
    rssBytes: usageOf(memory.rssBytes),
    // Some runtimes report 0 available for a container that has no limit.
    limitBytes: workingSetBytes && availableBytes ? workingSetBytes + availableBytes : undefined,
  };
}

function parsePodMemory(pod: Fields): PodMemory {
  const reference = objectOf(pod.podRef);
  return {
    namespace: textOf(reference.namespace) ?? '',
    name: textOf(reference.name) ?? '',
    uid: textOf(reference.uid) ?? '',
    containers: objectsOf(pod.containers).map(parseContainer),
  };
}

/** Reads the JSON of a kubelet's `/stats/summary`. */
export function parseSummary(json: unknown): Summary {
  const { node, pods } = objectOf(json);
  if (!isObject(node)) throw new ParseError('It is not a stats summary: it has no "node" object.');
  return {
    nodeName: textOf(node.nodeName),
    availableBytes: bytesOf(objectOf(node.memory).availableBytes),
    system: objectsOf(node.systemContainers).map(parseContainer),
    pods: objectsOf(pods)
      .map(parsePodMemory)
      .filter((pod) => pod.name !== ''),
  };
}
