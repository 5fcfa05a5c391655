import type { ContainerSetup, Pod, PodContainer } from '../model/pod.js';
import { createSharer, shareStrings } from '../system/speed-ups/shared-values.js';
import { evictionOf, killsOf } from './deaths.js';
import { heapLimitOf } from './heap-limit.js';
import { countOf, type Fields, isWord, objectOf, objectsOf, textOf } from './json.js';
import { labelsOf } from './namespace.js';
import { parseQuantity } from './quantity.js';
import { workloadOf } from './workload.js';

// Admission gives these to every pod. The last two are their names before 1.9.
const DEFAULT_TOLERATIONS = new Set<unknown>([
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unreachable',
  'node.alpha.kubernetes.io/notReady',
  'node.alpha.kubernetes.io/unreachable',
]);

const shareWorkload = createSharer<Pod['workload']>();

function limitOf(holder: Fields): number | undefined {
  const { memory } = objectOf(objectOf(holder.resources).limits);
  const bytes = typeof memory === 'number' ? memory : parseQuantity(textOf(memory)?.trim() ?? '');
  return bytes !== undefined && bytes > 0 ? Math.ceil(bytes) : undefined;
}

function byName(...lists: unknown[]): Map<string, Fields> {
  return new Map(lists.flatMap(objectsOf).map((item) => [textOf(item.name) ?? '', item]));
}

function setupOf(
  own: Fields | undefined,
  init: boolean,
  podLimitBytes: number | undefined,
): ContainerSetup | undefined {
  const heapLimit = own && heapLimitOf(own);
  if (own && !init && !heapLimit && podLimitBytes === undefined) return undefined;
  return {
    ...(init && { init }),
    ...(podLimitBytes && { podLimitBytes }),
    ...(podLimitBytes && limitOf(own ?? {}) === undefined && { sharesLimit: true }),
    ...(!own && { unseen: true }),
    ...(heapLimit && { heapLimit }),
  };
}

function containersOf(spec: Fields, status: Fields): PodContainer[] {
  const specs = byName(spec.initContainers, spec.containers);
  const statuses = byName(status.initContainerStatuses, status.containerStatuses);
  const inits = byName(spec.initContainers, status.initContainerStatuses);
  const names = new Set([...specs.keys(), ...statuses.keys()]);
  const eviction = evictionOf(status, objectsOf(status.containerStatuses));
  // An eviction takes the whole pod, and is noted once.
  const evicted = eviction && (eviction.container ?? [...names].find((name) => !inits.has(name)) ?? '');
  if (evicted !== undefined) names.add(evicted);
  return [...names].map((name) => {
    const own = specs.get(name);
    const current = statuses.get(name) ?? {};
    const setup = setupOf(own, inits.has(name), limitOf(spec));
    const ends = killsOf(current, setup?.heapLimit);
    // While a restart is pending, both states can describe the same end.
    const kills = ends[0]?.id === ends[1]?.id ? ends.slice(1) : ends;
    if (eviction && name === evicted) kills.push(eviction.kill);
    const failing = isWord(current.ready, 'false') || 'waiting' in objectOf(current.state);
    const image = textOf(own?.image) ?? textOf(current.image);
    return {
      name,
      image: shareStrings(image),
      limitBytes: limitOf(current) ?? limitOf(own ?? {}) ?? limitOf(spec),
      kills,
      ...(setup && { setup }),
      ...(kills.length > 0 && { restarts: countOf(current.restartCount), ...(failing && { failing }) }),
    };
  });
}

function controllerOf(metadata: Fields): Pod['owner'] {
  const owners = objectsOf(metadata.ownerReferences);
  const owner = owners.find(({ controller }) => isWord(controller, 'true')) ?? owners[0];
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
  const workload = workloadOf(name, owner, textOf(objectOf(metadata.labels)['pod-template-hash']));
  return {
    namespace,
    name,
    uid: textOf(configHash) ?? textOf(metadata.uid) ?? `${namespace}/${name}`,
    node: textOf(spec.nodeName),
    owner,
    workload: shareWorkload(`${workload.kind}/${workload.name}`, workload),
    ...labelsOf(metadata),
    ownTolerations: objectsOf(spec.tolerations).some(({ key }) => !DEFAULT_TOLERATIONS.has(key)),
    containers: containersOf(spec, objectOf(fields.status)),
  };
}
