// Summaries, pods and nodes are recorded under Kubernetes' own field names, and read back by the parsers of
// the real objects. They are built from what the causes read, so nothing else can get into a recording.
import type { NodeState, OomKill, Pod, PodContainer } from '../../model/pod.js';
import type { ContainerMemory, Summary } from '../../model/summary.js';
import type { Fields } from '../json.js';
import { stamp } from './format.js';

function containerStats({
  name,
  startTime,
  time,
  workingSetBytes,
  rssBytes,
  limitBytes,
}: ContainerMemory): Fields {
  const availableBytes = limitBytes && workingSetBytes ? limitBytes - workingSetBytes : undefined;
  return {
    name,
    startTime: stamp(startTime),
    memory: { time: stamp(time), workingSetBytes, rssBytes, availableBytes },
  };
}

export function summaryObject({ nodeName, availableBytes, system, pods }: Summary): Fields {
  return {
    node: { nodeName, memory: { availableBytes }, systemContainers: system.map(containerStats) },
    pods: pods.map(({ namespace, name, uid, containers }) => ({
      podRef: { namespace, name, uid },
      containers: containers.map(containerStats),
    })),
  };
}

function killedState(kill: OomKill | undefined): Fields | undefined {
  if (!kill) return undefined;
  const containerID = kill.id.replace(/@[^@]*$/, '');
  const [startedAt, finishedAt] = [stamp(kill.startedAt), stamp(kill.finishedAt)];
  return { terminated: { reason: 'OOMKilled', containerID, startedAt, finishedAt } };
}

function containerSpec({ name, image, limitBytes }: PodContainer): Fields {
  return {
    name,
    image,
    resources: limitBytes === undefined ? undefined : { limits: { memory: String(limitBytes) } },
  };
}

export function podObject({
  namespace,
  name,
  uid,
  node,
  owner,
  workload,
  ownTolerations,
  containers,
}: Pod): Fields {
  const templateHash =
    workload.kind === 'Deployment' ? owner?.name.slice(workload.name.length + 1) : undefined;
  return {
    metadata: {
      namespace,
      name,
      uid,
      labels: templateHash ? { 'pod-template-hash': templateHash } : undefined,
      ownerReferences: owner && [{ kind: owner.kind, name: owner.name, controller: true }],
    },
    spec: {
      nodeName: node,
      // Only whether there are any matters, and their keys could name teams or customers.
      tolerations: ownTolerations ? [{ key: '(own)' }] : undefined,
      containers: containers.map(containerSpec),
    },
    status: {
      containerStatuses: containers
        .filter(({ kills }) => kills.length > 0)
        .map(({ name, kills }) => ({ name, lastState: killedState(kills[0]), state: killedState(kills[1]) })),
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
