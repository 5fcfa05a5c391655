import type { Listing } from '../../formats/kubectl/listing.js';
import type { KernelKill, OomKill, Pod, PodContainer } from '../../model/pod.js';

/** The kernel's line and the runtime's record of one kill are moments apart. */
const SAME_KILL_SECONDS = 10;

type Named = { name: string; listing: Listing };

const keyOf = ({ namespace, name }: Pod): string => `${namespace}/${name}`;

/** A pod of which no more than a name is known. */
function barePod(name: string, node: string | undefined, containers: PodContainer[]): Pod {
  return {
    namespace: '',
    name,
    uid: name,
    node,
    workload: { kind: 'Pod', name },
    ownTolerations: false,
    containers,
  };
}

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
  /** `kubectl describe` gives a kill no id and a pod no UID, which leaves the time and the limit to go by. */
  private readonly nameless: { kill: OomKill; node?: string; limitBytes?: number }[] = [];

  constructor(pods: Pod[]) {
    for (const { uid, node, containers } of pods) {
      for (const { kills, limitBytes } of containers) {
        for (const kill of kills.filter(({ evicted, heapOf }) => !(evicted ?? heapOf))) {
          const containerId = /[\da-f]{64}/.exec(kill.id)?.[0];
          this.kills.set(containerId ?? uid, kill);
          if (kill.finishedAt !== undefined)
            this.kills.set(`${node ?? ''}@${Math.floor(kill.finishedAt)}`, kill);
          if (containerId === undefined && uid.includes('/')) this.nameless.push({ kill, node, limitBytes });
        }
      }
    }
  }

  find(logged: KernelKill): OomKill | undefined {
    const { containerId, podUid, node, time } = logged;
    const exact = this.kills.get(containerId ?? '') ?? this.kills.get(podUid ?? '') ?? this.onlyFit(logged);
    if (exact ?? containerId) return exact;
    for (let after = -1; time !== undefined && after <= SAME_KILL_SECONDS; after++) {
      const near = this.kills.get(`${node ?? ''}@${Math.floor(time) + after}`);
      if (near) return near;
    }
    return undefined;
  }

  private onlyFit(logged: KernelKill): OomKill | undefined {
    const [only] = this.nameless.length === 1 ? this.nameless : [];
    if (!only || (logged.node ?? only.node) !== only.node) return undefined;
    const apart = Math.abs((logged.time ?? NaN) - (only.kill.finishedAt ?? NaN));
    const hasSameLimit = logged.limitBytes !== undefined && logged.limitBytes === only.limitBytes;
    return (Number.isNaN(apart) ? hasSameLimit : apart <= SAME_KILL_SECONDS) ? only.kill : undefined;
  }
}

/** A journal and the events of its node tell of the same kills. The account with a cgroup is the fuller one. */
function withoutRepeats(lists: Named[]): KernelKill[] {
  const isFull = ({ listing }: Named): number => Number(listing.kernelKills.some(({ podUid }) => podUid));
  const keyOfKill = ({ pid, process }: KernelKill): string => `${pid} ${process}`;
  const earlier = new Map<string, KernelKill>();
  return lists
    .toSorted((a, b) => isFull(b) - isFull(a))
    .flatMap(({ listing }) => {
      const fresh = listing.kernelKills.filter((kill) => {
        const same = earlier.get(keyOfKill(kill));
        if (!same || (same.node ?? kill.node) !== (kill.node ?? same.node)) return true;
        same.node ??= kill.node;
        same.time ??= kill.time;
        return false;
      });
      for (const kill of fresh) earlier.set(keyOfKill(kill), kill);
      return fresh;
    });
}

/** Adds what the kernel knows to the kills of `pods`, and gives a pod of its own to each that they lack. */
function podsOfKernel(kernelKills: KernelKill[], pods: Pod[], node: string | undefined): Pod[] {
  const index = new KillIndex(pods);
  const byUid = new Map(pods.map((pod) => [pod.uid, pod]));
  const found = new Map<string, Pod>();
  kernelKills.forEach((kernelKill, place) => {
    const { process, podUid, time, limitBytes, ranOut, usedBytes, sharedBytes } = kernelKill;
    const known = byUid.get(podUid ?? '');
    const where = kernelKill.node ?? node;
    const name = podUid ?? (where ? `${process} on ${where}` : process);
    const before = found.get(`${name}/${process}`)?.containers[0]?.kills[0];
    // The kernel leaves out the reports of kills that come fast.
    const breakdown = kernelKill.breakdown ?? (before?.ranOut === ranOut ? before?.breakdown : undefined);
    const logged = { ranOut, usedBytes, sharedBytes, breakdown };
    const told = index.find(kernelKill);
    if (told) return void Object.assign(told, logged);
    const [sole] = known?.containers.length === 1 ? known.containers : [];
    // The pod's status has a later kill to tell of, and more to say about it.
    if (sole && sole.kills.length > 0 && ranOut !== 'node') return;
    const kills = [
      { id: `kernel-${place}@${time ?? ''}`, finishedAt: time, ...logged, count: (before?.count ?? 0) + 1 },
    ];
    const containers = [
      { ...(sole ?? { name: process, limitBytes, setup: { unseen: true } as const }), kills },
    ];
    found.set(`${name}/${process}`, known ? { ...known, containers } : barePod(name, where, containers));
  });
  return [...found.values()];
}

/** A program's log names no pod. If just one container may have died of that heap, the log settles that it did. */
function podsOfHeapLog({ name, listing: { fullHeap } }: Named, pods: Pod[]): Pod[] {
  if (!fullHeap) return [];
  const { heapOf, usedBytes } = fullHeap;
  const [only, another] = pods
    .flatMap(({ containers }) => containers)
    .flatMap(({ kills }) => kills.findLast((kill) => kill.heapOf === heapOf) ?? []);
  if (!only || another)
    return [barePod(name, undefined, [{ name: '', setup: { unseen: true }, kills: [fullHeap] }])];
  Object.assign(only, { usedBytes, suspectExitCode: undefined });
  return [];
}

/**
 * The pods in saved lists, with what events and logs add. One that is known by no name has no namespace.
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
  return [
    ...pods,
    ...gone,
    ...podsOfKernel(withoutRepeats(lists), pods, node),
    ...lists.flatMap((list) => podsOfHeapLog(list, pods)),
  ];
}
