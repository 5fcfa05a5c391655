import type { NodeState } from '../model/pod.js';
import { objectOf, objectsOf, textOf, timeOf } from './json.js';

/** Reads a Node object. One without a name gives `undefined`. */
export function parseNode(object: unknown): NodeState | undefined {
  const fields = objectOf(object);
  const metadata = objectOf(fields.metadata);
  const status = objectOf(fields.status);
  const name = textOf(metadata.name);
  if (name === undefined) return undefined;
  return {
    name,
    ready: objectsOf(status.conditions).some((each) => each.type === 'Ready' && each.status === 'True'),
    deleting: textOf(metadata.deletionTimestamp) !== undefined,
    virtual:
      ['virtual-kubelet', 'kwok'].includes(textOf(objectOf(metadata.labels).type) ?? '') ||
      objectsOf(objectOf(fields.spec).taints).some(({ key }) => key === 'virtual-kubelet.io/provider'),
    createdAt: timeOf(metadata.creationTimestamp),
    kubeletVersion: textOf(objectOf(status.nodeInfo).kubeletVersion),
  };
}
