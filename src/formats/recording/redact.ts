import { createHmac, randomBytes } from 'node:crypto';
import type { MetricsPage } from '../../model/census.js';
import { KINDS } from '../../model/kinds.js';
import { idOf, type TargetId } from '../../model/target.js';
import type { Pod } from '../../model/pod.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Summary } from '../../model/summary.js';
import { redactProfile } from './profile.js';

type Hide = (name: string) => string;

// The same in every cluster, and needed to find the control plane in its node's summary.
const CONTROLLER_MANAGER = 'kube-controller-manager';
const PUBLIC_NAMES = new Set([
  '',
  'kube-system',
  ...Object.values(KINDS).flatMap(({ program }) => program ?? []),
]);

function redactId({ node, component, target }: TargetId, hide: Hide): TargetId {
  // A pod's own page is named for its container, and must stay tied to it.
  return idOf({ component, node: hide(node), target: target?.split('/').map(hide).join('/') });
}

function redactPage(page: MetricsPage, hide: Hide): MetricsPage {
  const families = page.families.map((family) => ({
    ...family,
    labels: family.labels.map((label) => ({ ...label, examples: label.examples.map(hide) })),
  }));
  const { leases } = page.vitals;
  return { ...page, families, vitals: { ...page.vitals, ...(leases && { leases: leases.map(hide) }) } };
}

function redactSummary(summary: Summary, hide: Hide): Summary {
  const pods = summary.pods.map(({ namespace, name, uid, containers }) => ({
    namespace: hide(namespace),
    name: hide(name),
    uid: hide(uid),
    containers: containers.map((container) => ({ ...container, name: hide(container.name) })),
  }));
  return { ...summary, nodeName: summary.nodeName && hide(summary.nodeName), pods };
}

/** The keys stay, so that the same config picks them out again. */
function redactLabels({ labels }: Pick<Pod, 'labels'>, hide: Hide): Pick<Pod, 'labels'> {
  return labels
    ? { labels: Object.fromEntries(Object.entries(labels).map(([key, value]) => [key, hide(value)])) }
    : {};
}

function redactPod(pod: Pod, hide: Hide): Pod {
  const { owner, workload } = pod;
  // The template hash or scheduled time stays, as it is what ties the owner to its workload.
  const hideOwner: Hide = (name) =>
    name.startsWith(workload.name) ? hide(workload.name) + name.slice(workload.name.length) : hide(name);
  return {
    namespace: hide(pod.namespace),
    name: hide(pod.name),
    uid: hide(pod.uid),
    node: pod.node && hide(pod.node),
    owner: owner && {
      kind: owner.kind,
      name: owner.kind === 'Node' ? hide(owner.name) : hideOwner(owner.name),
    },
    workload: { kind: workload.kind, name: hide(workload.name) },
    ...redactLabels(pod, hide),
    ownTolerations: pod.ownTolerations,
    containers: pod.containers.map(({ name, image, kills, ...numbers }) => ({
      ...numbers,
      name: hide(name),
      image: image && hide(image),
      kills: kills.map((kill) => ({ ...kill, id: hide(kill.id) })),
    })),
  };
}

/**
 * Replaces every name from the cluster with a hash. The key is random and never stored, so that nobody can
 * test a guess. Details of failures go too, as they hold names and addresses.
 */
export function createRedactor(): (snapshot: Snapshot) => Snapshot {
  const key = randomBytes(32);
  const hide: Hide = (name) => {
    if (PUBLIC_NAMES.has(name)) return name;
    if (name.startsWith(`${CONTROLLER_MANAGER}-`)) {
      return `${CONTROLLER_MANAGER}-${hide(name.slice(CONTROLLER_MANAGER.length + 1))}`;
    }
    return `x${createHmac('sha256', key).update(name).digest('hex').slice(0, 15)}`;
  };
  return (snapshot) => {
    switch (snapshot.kind) {
      case 'poll': {
        const page = snapshot.page && redactPage(snapshot.page, hide);
        const summary = snapshot.summary && redactSummary(snapshot.summary, hide);
        return { ...snapshot, ...redactId(snapshot, hide), detail: undefined, page, summary };
      }
      case 'pod':
        return { ...snapshot, pod: redactPod(snapshot.pod, hide) };
      case 'node':
        return { ...snapshot, node: { ...snapshot.node, name: hide(snapshot.node.name) } };
      case 'namespace':
        return {
          ...snapshot,
          namespace: { name: hide(snapshot.namespace.name), ...redactLabels(snapshot.namespace, hide) },
        };
      case 'profile': {
        const profile = snapshot.profile && redactProfile(snapshot.profile, hide);
        return { ...snapshot, ...redactId(snapshot, hide), profile, file: undefined, refusal: undefined };
      }
      case 'target-gone':
        return { ...snapshot, ...redactId(snapshot, hide) };
      case 'source':
        return { ...snapshot, problem: snapshot.problem && { reason: snapshot.problem.reason, detail: '' } };
    }
  };
}
