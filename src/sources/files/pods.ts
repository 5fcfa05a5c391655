import type { Listing } from '../../formats/kubectl/listing.js';
import type { KernelKill, OomKill, Pod, PodContainer } from '../../model/pod.js';

/** The kernel's line and the runtime's record of one kill are moments apart. */
const SAME_KILL_SECONDS = 10;

type Named = { name: string; listing: Listing };

const keyOf = ({ namespace, name }: Pod): string => `${namespace}/${name}`;

/** A fragment names no pod, so the name of its file stands in. */
function withNames({ name, listing }: Named): Pod[] {
  let count = 0;
  return listing.pods.map((pod) => {
    if (pod.name !== '') return pod;
    const standIn = ++count === 1 ? name : `${name} (${count})`;
    return { ...pod, name: standIn, uid: standIn, workload: { kind: 'Pod', name: standIn } };
  });
}

/** Finds the kills that pods tell of by what the kernel knows of them. */
class KillIndex {
  private readonly kills = new Map<string, OomKill>();

  constructor(pods: Pod[]) {
    for (const { uid, node, containers } of pods) {
      for (const kill of containers.flatMap(({ kills }) => kills)) {
        if (kill.evicted ?? kill.heapOf) continue;
        this.kills.set(/[\da-f]{64}/.exec(kill.id)?.[0] ?? uid, kill);
        if (kill.finishedAt !== undefined)
          this.kills.set(`${node ?? ''}@${Math.floor(kill.finishedAt)}`, kill);
      }
    }
  }

  find({ containerId, podUid, node, time }: KernelKill): OomKill | undefined {
    const exact = this.kills.get(containerId ?? '') ?? this.kills.get(podUid ?? '');
    if (exact ?? containerId) return exact;
    for (let after = -1; time !== undefined && after <= SAME_KILL_SECONDS; after++) {
      const near = this.kills.get(`${node ?? ''}@${Math.floor(time) + after}`);
      if (near) return near;
    }
    return undefined;
  }
}

/** Adds what the kernel knows to the kills of `pods`, and gives a pod of its own to each that they lack. */
function podsOfKernel(kernelKills: KernelKill[], pods: Pod[], node: string | undefined): Pod[] {
  const index = new KillIndex(pods);
  const byUid = new Map(pods.map((pod) => [pod.uid, pod]));
  const found = new Map<string, Pod & { containers: [PodContainer] }>();
  kernelKills.forEach((kernelKill, place) => {
    const { process, podUid, time, limitBytes, ranOut, usedBytes, sharedBytes } = kernelKill;
    const told = index.find(kernelKill);
    if (told) return void Object.assign(told, { ranOut, usedBytes, sharedBytes });
    const known = byUid.get(podUid ?? '');
    const [sole] = known?.containers.length === 1 ? known.containers : [];
    // The pod's status has a later kill to tell of, and more to say about it.
    if (sole && sole.kills.length > 0 && ranOut !== 'node') return;
    const where = kernelKill.node ?? node;
    const name = podUid ?? (where ? `${process} on ${where}` : process);
    const count = (found.get(`${name}/${process}`)?.containers[0].kills[0]?.count ?? 0) + 1;
    const kills = [
      { id: `kernel-${place}@${time ?? ''}`, finishedAt: time, ranOut, usedBytes, sharedBytes, count },
    ];
    found.set(`${name}/${process}`, {
      ...(known ?? {
        namespace: '',
        name,
        uid: name,
        node: where,
        workload: { kind: 'Pod', name },
        ownTolerations: false,
      }),
      containers: [{ ...(sole ?? { name: process, limitBytes, setup: { unseen: true } }), kills }],
    });
  });
  return [...found.values()];
}

/**
 * The pods in saved lists, with what events and kernel logs add. One that is known by no name has no namespace.
 * `node` is where a log that does not say was taken.
 */
export function podsOf(lists: Named[], node: string | undefined): Pod[] {
  const pods = lists.flatMap(withNames);
  const evicted = new Set(
    pods
      .filter(({ containers }) => containers.some(({ kills }) => kills.some((kill) => kill.evicted)))
      .map(keyOf),
  );
  const gone = lists.flatMap(({ listing }) => listing.evicted).filter((pod) => !evicted.has(keyOf(pod)));
  const kernelKills = lists.flatMap(({ listing }) => listing.kernelKills);
  return [...pods, ...gone, ...podsOfKernel(kernelKills, pods, node)];
}
