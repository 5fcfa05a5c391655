import type { Pod } from '../model/pod.js';

type Owner = Pod['workload'];

// Kubernetes spells generated hashes without vowels or the digits 0, 1 and 3; before 1.8 they were decimal.
const TEMPLATE_HASH = /-(?:[bcdfghjklmnpqrstvwxz24-9]{6,10}|\d{8,10})$/;
// A CronJob appends the scheduled time: minutes since 1970, or seconds before 1.21. A date (20260105) is neither.
const SCHEDULED_TIME = /-(?:(?:2[5-9]|[3-9]\d)\d{6}|1\d{9})$/;

/** The owner that people know a pod by, judged from names alone so that no other object need be read. */
export function workloadOf(podName: string, owner?: Owner, templateHash?: string): Owner {
  // A mirror pod is owned by its node, which says nothing of what it runs.
  if (!owner || owner.kind === 'Node') return { kind: 'Pod', name: podName };
  const { kind, name } = owner;
  if (kind === 'ReplicaSet') {
    const hashed = templateHash !== undefined && name.endsWith(`-${templateHash}`);
    const deployment = hashed ? name.slice(0, -templateHash.length - 1) : name.replace(TEMPLATE_HASH, '');
    if (deployment !== name) return { kind: 'Deployment', name: deployment };
  }
  if (kind === 'Job' && SCHEDULED_TIME.test(name)) {
    return { kind: 'CronJob', name: name.replace(SCHEDULED_TIME, '') };
  }
  return owner;
}
