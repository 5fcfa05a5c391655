import { pickLabels } from '../../../model/owner.js';
import type { Pod } from '../../../model/pod.js';
import type { EventType } from '../../../model/snapshot.js';
import { parsePod } from '../../../formats/pod.js';
import type { Collection } from './api.js';
import { reportSource, type Discovery } from './context.js';
import { follow } from './follow.js';
import type { Nodes } from './nodes.js';

export const PODS: Collection = { path: '/api/v1/pods' };

// What is kept of a pod is one short string, a quarter of the size of its objects: a mark, then JSON.
const [OWN, FOREIGN] = ['+', '-'];
type Packed = [
  namespace: string,
  name: string,
  node: string | null,
  kind: string,
  workload: string,
  tolerations: 0 | 1,
];

function pack({ namespace, name, node, workload, ownTolerations }: Pod, own: boolean): string {
  const packed: Packed = [
    namespace,
    name,
    node ?? null,
    workload.kind,
    workload.name,
    ownTolerations ? 1 : 0,
  ];
  return [own ? OWN : FOREIGN, JSON.stringify(packed)].join('');
}

function unpack(uid: string, kept: string): Pod {
  const [namespace, name, node, kind, workload, tolerations] = JSON.parse(kept.slice(1)) as Packed;
  return {
    namespace,
    name,
    uid,
    node: node ?? undefined,
    workload: { kind, name: workload },
    ownTolerations: tolerations === 1,
    containers: [],
  };
}

/** Reports this shard's pods. The first shard also counts the others', as churn is a matter of the whole cluster. */
export function followPods(discovery: Discovery, nodes: Nodes): Promise<void> {
  function emit(type: EventType, whole: Pod, own: boolean): void {
    const labels = own ? pickLabels(whole.labels, discovery.settings.ownerLabels) : undefined;
    discovery.emit({ kind: 'pod', type, pod: { ...whole, labels }, ...(!own && { foreign: true }) });
  }
  return follow<Pod, string>(
    discovery,
    PODS,
    {
      read: parsePod,
      keyOf: ({ uid }) => uid,
      update(pod, kept) {
        // A pod stays with its shard even if its node goes first, or its deletion would never be heard there.
        const own = kept?.startsWith(OWN) === true || nodes.owns(pod.node);
        if (!own && discovery.settings.shard !== 0) return undefined;
        if (own || kept === undefined) emit(kept === undefined ? 'ADDED' : 'MODIFIED', pod, own);
        return pack(pod, own);
      },
      remove: (uid, kept, pod) => emit('DELETED', pod ?? unpack(uid, kept), kept.startsWith(OWN)),
    },
    reportSource(discovery, 'pods'),
  );
}
