// Summaries, pods and nodes are recorded under Kubernetes' own field names, and read back by the parsers of
// the real objects. They are built from what the causes read, so nothing else can get into a recording.
import type { NodeState, OomKill, Pod, PodContainer } from '../../model/pod.js';
import type { ContainerMemory, Summary } from '../../model/summary.js';
import { HEAP_ERRORS, LOW_ON_MEMORY } from '../deaths.js';
import { heapLimitSpec } from '../heap-limit.js';
import type { Fields } from '../json.js';
import { stamp } from './format.js';

function containerStats({
  name,
  startTime,
  time,
  workingSetBytes,
  rssBytes,
  limitBytes,
  swapBytes,
  swapLimitBytes,
}: ContainerMemory): Fields {
  const availableBytes = limitBytes && workingSetBytes ? limitBytes - workingSetBytes : undefined;
  return {
    name,
    startTime: stamp(startTime),
    memory: { time: stamp(time), workingSetBytes, rssBytes, availableBytes },
    swap: (swapBytes ?? swapLimitBytes) && {
      swapUsageBytes: swapBytes ?? 0,
      swapAvailableBytes: swapLimitBytes && swapLimitBytes - (swapBytes ?? 0),
    },
  };
}

export function summaryObject({
  nodeName,
  availableBytes,
  node,
  system,
  pods,
  podsUnknown,
}: Summary): Fields {
  const { startTime, ...memory } = node ?? {};
  return {
    node: {
      nodeName,
      startTime: stamp(startTime),
      memory: { availableBytes, ...memory },
      systemContainers: system.map(containerStats),
    },
    pods: podsUnknown
      ? null
      : pods.map(({ namespace, name, uid, containers }) => ({
          podRef: { namespace, name, uid },
          containers: containers.map(containerStats),
        })),
  };
}

function killedState(kill: OomKill | undefined): Fields | undefined {
  if (!kill) return undefined;
  const containerID = kill.id.replace(/@[^@]*$/, '');
  const [startedAt, finishedAt] = [stamp(kill.startedAt), stamp(kill.finishedAt)];
  const { heapOf, suspectExitCode: exitCode } = kill;
  const why = heapOf
    ? { reason: 'Error', exitCode, message: exitCode ? undefined : HEAP_ERRORS[heapOf][0] }
    : { reason: 'OOMKilled' };
  return { terminated: { ...why, containerID, startedAt, finishedAt } };
}

function limited(bytes: number | undefined): Fields | undefined {
  return bytes === undefined ? undefined : { limits: { memory: String(bytes) } };
}

function containerSpecs(containers: PodContainer[]): Fields[] {
  return containers
    .filter(({ setup }) => !setup?.unseen)
    .map(({ name, image, limitBytes, setup }) => ({
      name,
      image,
      resources: limited(setup?.sharesLimit ? undefined : limitBytes),
      ...(setup?.heapLimit && heapLimitSpec(setup.heapLimit)),
    }));
}

function containerStatuses(containers: PodContainer[]): Fields[] {
  return containers
    .filter(({ kills, setup }) => kills.length > 0 || setup?.unseen)
    .map(({ name, image, limitBytes, kills, restarts, failing, setup }) => {
      const [lastState, state] = kills.filter(({ evicted }) => !evicted).map(killedState);
      const status = { name, lastState, state, restartCount: restarts, ready: failing && false };
      return setup?.unseen ? { ...status, image, resources: limited(limitBytes) } : status;
    });
}

function evictedStatus(containers: PodContainer[]): Fields | undefined {
  for (const { name, kills } of containers) {
    const kill = kills.find(({ evicted }) => evicted);
    if (!kill) continue;
    return {
      reason: 'Evicted',
      message: LOW_ON_MEMORY + (kill.usedBytes ? ` Container ${name} was using ${kill.usedBytes}.` : ''),
      conditions: [{ type: 'DisruptionTarget', lastTransitionTime: stamp(kill.finishedAt) }],
    };
  }
  return undefined;
}

export function podObject({
  namespace,
  name,
  uid,
  node,
  owner,
  workload,
  labels,
  ownTolerations,
  containers,
}: Pod): Fields {
  const templateHash =
    workload.kind === 'Deployment' ? owner?.name.slice(workload.name.length + 1) : undefined;
  const inits = containers.filter(({ setup }) => setup?.init);
  const others = containers.filter(({ setup }) => !setup?.init);
  return {
    metadata: {
      namespace,
      name,
      uid,
      labels: templateHash ? { ...labels, 'pod-template-hash': templateHash } : labels,
      ownerReferences: owner && [{ kind: owner.kind, name: owner.name, controller: true }],
    },
    spec: {
      nodeName: node,
      // Only whether there are any matters, and their keys could name teams or customers.
      tolerations: ownTolerations ? [{ key: '(own)' }] : undefined,
      resources: limited(containers[0]?.setup?.podLimitBytes),
      initContainers: inits.length > 0 ? containerSpecs(inits) : undefined,
      containers: containerSpecs(others),
    },
    status: {
      ...evictedStatus(containers),
      initContainerStatuses: inits.length > 0 ? containerStatuses(inits) : undefined,
      containerStatuses: containerStatuses(others),
    },
  };
}

/** `time` stands in for the time of deletion, of which only the presence is read. */
export function nodeObject(node: NodeState, time: number): Fields {
  return {
    metadata: {
      name: node.name,
      creationTimestamp: stamp(node.createdAt),
      deletionTimestamp: node.deleting ? stamp(time) : undefined,
      labels: node.virtual ? { type: 'virtual-kubelet' } : undefined,
    },
    status: {
      conditions: [{ type: 'Ready', status: node.ready ? 'True' : 'False' }],
      nodeInfo: { kubeletVersion: node.kubeletVersion },
    },
  };
}
