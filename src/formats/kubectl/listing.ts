import type { KernelKill, NodeState, Pod } from '../../model/pod.js';
import { formatCount } from '../../text/format.js';
import { ParseError, pastLimit } from '../errors.js';
import { type Fields, isObject, objectOf, objectsOf, textOf, timeOf } from '../json.js';
import { KernelLog } from '../kernel-log.js';
import { LIMITS } from '../limits.js';
import { parseNode } from '../node.js';
import { parsePod } from '../pod.js';

/** What kubectl or the kernel's log says of a cluster. */
export interface Listing {
  /** One whose name is not known has no namespace, and an empty name. */
  pods: Pod[];
  nodes: NodeState[];
  /** Pods that are known only from the event of their eviction. */
  evicted: Pod[];
  kernelKills: KernelKill[];
  listsPods: boolean;
  /** It is one page of a longer list. */
  partial: boolean;
}

export function emptyListing(): Listing {
  return { pods: [], nodes: [], evicted: [], kernelKills: [], listsPods: false, partial: false };
}

function isStatus(part: Fields): boolean {
  return 'containerStatuses' in part || 'initContainerStatuses' in part || part.reason === 'Evicted';
}

/** The pod around a part of one: its `status`, one container's status, or one state. */
function podAround(part: Fields): Fields | undefined {
  if ('terminated' in part) return podAround({ lastState: part });
  if (isObject(part.lastState) || isObject(part.state)) return podAround({ containerStatuses: [part] });
  if (isStatus(part)) return { status: part };
  return 'containers' in objectOf(part.spec) || isStatus(objectOf(part.status)) ? part : undefined;
}

/** Gathers pods, nodes and events from documents of any shape that kubectl prints. */
export class ListingReader {
  private readonly listing = emptyListing();
  private readonly kernel = new KernelLog();
  private known = 0;

  add(document: unknown): void {
    const root = objectOf(document);
    const list = Array.isArray(document) ? document : root.items;
    if (list === undefined) {
      if (isObject(document)) this.addItem(root);
      return;
    }
    const items = objectsOf(list);
    // Go writes an empty list as null.
    if (list !== null && (!Array.isArray(list) || items.length < list.length)) {
      throw new ParseError(
        'It is not a list of Kubernetes objects. Save one with: kubectl get pods -A -o json',
      );
    }
    // The items of a typed list, such as a PodList, do not state their kind.
    const listed = textOf(textOf(root.kind)?.replace(/List$/, ''));
    if (textOf(objectOf(root.metadata).continue)) this.listing.partial = true;
    if (items.length === 0 && ['Pod', 'Node', 'Event'].includes(listed ?? 'Pod')) this.known++;
    if (items.length === 0 && (listed ?? 'Pod') === 'Pod') this.listing.listsPods = true;
    for (const item of items) this.addItem(item, listed);
  }

  /** `undefined` if nothing in it is a pod, a node or an event. */
  finish(): Listing | undefined {
    return this.known > 0 ? { ...this.listing, kernelKills: this.kernel.kills } : undefined;
  }

  private addItem(item: Fields, listed?: string): void {
    const kind = textOf(item.kind) ?? listed ?? (isObject(item.involvedObject) ? 'Event' : undefined);
    const node = kind === 'Node' ? parseNode(item) : undefined;
    const pod = kind === 'Pod' ? item : kind === undefined ? podAround(item) : undefined;
    if (node) this.listing.nodes.push(node);
    else if (kind === 'Event') this.addEvent(item);
    else if (!pod || !this.addPod(pod)) return;
    if (++this.known > LIMITS.listedObjects)
      throw pastLimit(
        `more than ${formatCount(LIMITS.listedObjects)} objects`,
        'List one namespace at a time.',
      );
  }

  private addPod(object: Fields): boolean {
    const pod = parsePod(object) ?? parsePod({ ...object, metadata: { name: '?' } });
    const named = pod?.name !== '?';
    if (!pod || (!named && pod.containers.length === 0)) return false;
    this.listing.pods.push(named ? pod : { ...pod, namespace: '', name: '' });
    return (this.listing.listsPods = true);
  }

  /** Of the core API, or of events.k8s.io. */
  private addEvent(event: Fields): void {
    const about = objectOf(event.involvedObject ?? event.regarding);
    const message = textOf(event.message ?? event.note) ?? '';
    const stamps = [
      event.lastTimestamp,
      event.deprecatedLastTimestamp,
      event.eventTime,
      objectOf(event.metadata).creationTimestamp,
    ];
    const stamp = stamps.find((each) => timeOf(each) !== undefined);
    if (about.kind === 'Node' && /OOM/.test(textOf(event.reason) ?? '')) {
      this.kernel.readWhole(message, { node: textOf(about.name), time: timeOf(stamp) });
    }
    if (about.kind !== 'Pod' || event.reason !== 'Evicted') return;
    const pod = parsePod({
      metadata: about,
      spec: { nodeName: objectOf(event.source ?? event.deprecatedSource).host ?? event.reportingInstance },
      status: {
        reason: 'Evicted',
        message,
        conditions: [{ type: 'DisruptionTarget', lastTransitionTime: stamp }],
      },
    });
    if (pod && pod.containers.length > 0) this.listing.evicted.push(pod);
  }
}
