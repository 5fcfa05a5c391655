import type { OomKill, Pod, PodContainer } from '../model/pod.js';
import { type Fields, objectOf, objectsOf, textOf, timeOf } from './json.js';
import { parseQuantity } from './quantity.js';
import { workloadOf } from './workload.js';

// Admission gives these to every pod. The last two are their names before 1.9.
const DEFAULT_TOLERATIONS = new Set<unknown>([
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unreachable',
  'node.alpha.kubernetes.io/notReady',
  'node.alpha.kubernetes.io/unreachable',
]);

function limitOf(holder: Fields): number | undefined {
  const { memory } = objectOf(objectOf(holder.resources).limits);
  const bytes = typeof memory === 'number' ? memory : parseQuantity(textOf(memory) ?? '');
  return bytes !== undefined && bytes > 0 ? Math.ceil(bytes) : undefined;
}

function killOf(state: unknown): OomKill[] {
  const ended = objectOf(objectOf(state).terminated);
  // Exit code 137 is any SIGKILL, so only the reason counts.
  if (ended.reason !== 'OOMKilled') return [];
  const finishedAt = timeOf(ended.finishedAt);
  const id = `${textOf(ended.containerID) ?? ''}@${finishedAt ?? ''}`;
  return [{ id, startedAt: timeOf(ended.startedAt), finishedAt }];
}

function byName(...lists: unknown[]): Map<string, Fields> {
  return new Map(lists.flatMap(objectsOf).map((item) => [textOf(item.name) ?? '', item]));
}

function containersOf(spec: Fields, status: Fields): PodContainer[] {
  const specs = byName(spec.initContainers, spec.containers);
  const statuses = byName(status.initContainerStatuses, status.containerStatuses);
  return [...new Set([...specs.keys(), ...statuses.keys()])].map((name) => {
    const current = statuses.get(name) ?? {};
    const kills = [...killOf(current.lastState), ...killOf(current.state)];
    return {
      name,
      image: textOf(specs.get(name)?.image) ?? textOf(current.image),
      limitBytes: limitOf(current) ?? limitOf(specs.get(name) ?? {}) ?? limitOf(spec),
      // While a restart is pending, both states can describe the same end.
      kills: kills[0]?.id === kills[1]?.id ? kills.slice(1) : kills,
    };
  });
}

function controllerOf(metadata: Fields): Pod['owner'] {
  const owners = objectsOf(metadata.ownerReferences);
  const owner = owners.find(({ controller }) => controller === true) ?? owners[0];
  const kind = textOf(owner?.kind);
  const name = textOf(owner?.name);
  return kind && name ? { kind, name } : undefined;
}

/** Reads a Pod object, however sparse. One without a name gives `undefined`. */
export function parsePod(object: unknown): Pod | undefined {
  const fields = objectOf(object);
  const metadata = objectOf(fields.metadata);
  const spec = objectOf(fields.spec);
  const name = textOf(metadata.name);
  if (name === undefined) return undefined;
  const namespace = textOf(metadata.namespace) ?? 'default';
  const owner = controllerOf(metadata);
  const annotations = objectOf(metadata.annotations);
  // The summary knows a static pod by its config hash, not by its mirror pod's UID.
  const configHash = annotations['kubernetes.io/config.mirror'] ?? annotations['kubernetes.io/config.hash'];
  return {
    namespace,
    name,
    uid: textOf(configHash) ?? textOf(metadata.uid) ?? `${namespace}/${name}`,
    node: textOf(spec.nodeName),
    owner,
    workload: workloadOf(name, owner, textOf(objectOf(metadata.labels)['pod-template-hash'])),
    ownTolerations: objectsOf(spec.tolerations).some(({ key }) => !DEFAULT_TOLERATIONS.has(key)),
    containers: containersOf(spec, objectOf(fields.status)),
  };
}
