import type { Pod } from '../model/pod.js';
import { SCHEDULED_TIME, TEMPLATE_HASH } from '../model/workload-names.js';

type Owner = Pod['workload'];

const HASHED = new RegExp(`(${TEMPLATE_HASH})$`);
const SCHEDULED = new RegExp(`(${SCHEDULED_TIME})$`);

/** The owner that people know a pod by, judged from names alone so that no other object need be read. */
export function workloadOf(podName: string, owner?: Owner, templateHash?: string): Owner {
  // A mirror pod is owned by its node, which says nothing of what it runs.
  if (!owner || owner.kind === 'Node') return { kind: 'Pod', name: podName };
  const { kind, name } = owner;
  if (kind === 'ReplicaSet') {
    const hashed = templateHash !== undefined && name.endsWith(`-${templateHash}`);
    const deployment = hashed ? name.slice(0, -templateHash.length - 1) : name.replace(HASHED, '');
    if (deployment !== name) return { kind: 'Deployment', name: deployment };
  }
  if (kind === 'Job' && SCHEDULED.test(name)) {
    return { kind: 'CronJob', name: name.replace(SCHEDULED, '') };
  }
  return owner;
}
