import type { KernelKill, NodeState, OomKill, Pod } from '../../model/pod.js';
import { isOtherEviction } from '../deaths.js';
import { checkCount, ParseError } from '../errors.js';
import { HeapLog } from '../heap-log.js';
import { countOf, type Fields, isObject, isWord, objectOf, objectsOf, textOf, timeOf } from '../json.js';
import { KernelLog } from '../kernel/log.js';
import { LIMITS } from '../limits.js';
import { parseNode } from '../node.js';
import { parsePod } from '../pod.js';
import { Mentions } from './mentions.js';

/** What kubectl or a log says of a cluster. */
export interface Listing {
  /** One whose name is not known has no namespace, and an empty name. */
  pods: Pod[];
  nodes: NodeState[];
  /** Pods that are known only from the event of their eviction. */
  evicted: Pod[];
  kernelKills: KernelKill[];
  /** The last time that a program's log says its heap was full. */
  fullHeap?: OomKill;
  listsPods: boolean;
  /** It is one page of a longer list. */
  partial: boolean;
}

const KINDS = ['Pod', 'Node', 'Event'];

export function emptyListing(): Listing {
  return { pods: [], nodes: [], evicted: [], kernelKills: [], listsPods: false, partial: false };
}

function isStatus(part: Fields): boolean {
  return 'containerStatuses' in part || 'initContainerStatuses' in part || isWord(part.reason, 'Evicted');
}

/** The pod around a part of one: its `status`, one container's status, or one state. */
function podAround(part: Fields): Fields | undefined {
  if ('terminated' in part) return podAround({ lastState: part });
  if (isObject(part.lastState) || isObject(part.state)) return podAround({ containerStatuses: [part] });
  if (isStatus(part)) return { status: part };
  return 'containers' in objectOf(part.spec) || isStatus(objectOf(part.status)) ? part : undefined;
}

/** Gathers pods, nodes and events from documents of any shape that kubectl prints, and deaths from logs. */
export class ListingReader {
  /** Must be shown all of the file's text. */
  readonly mentions = new Mentions();
  private readonly listing = emptyListing();
  private readonly kernel = new KernelLog();
  private readonly heap = new HeapLog();
  private known = 0;
  private ofOtherKinds = 0;
  private evictions = 0;
  /** Some operators repeat a container's reason in an event. */
  private killEvents = 0;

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
    if (items.length === 0 && KINDS.includes(listed ?? 'Pod')) this.known++;
    if (items.length === 0 && (listed ?? 'Pod') === 'Pod') this.listing.listsPods = true;
    for (const item of items) this.addItem(item, listed);
  }

  hasDeaths(): boolean {
    return this.listing.pods.some(({ containers }) => containers.some(({ kills }) => kills.length > 0));
  }

  /** Takes the next line of a file that is a log throughout. */
  readLog(line: string): void {
    this.mentions.read(line);
    this.addLogLine(line);
  }

  addLogLine(line: string): void {
    this.kernel.read(line);
    this.heap.read(line);
  }

  /** `undefined` if nothing in it is a pod, a node, an event or a death. A death that was missed goes to `unread`. */
  finish(unread: (detail: string) => void): Listing | undefined {
    // Such as alerting rules, which name deaths without telling of one.
    if (this.known === 0 && this.ofOtherKinds > 0) return undefined;
    const [kernelKills, { fullHeap }] = [this.kernel.kills(), this.heap];
    const kills = this.listing.pods.flatMap(({ containers }) => containers.flatMap((each) => each.kills));
    const oomKills = kills.filter(({ evicted, heapOf }) => !(evicted ?? heapOf)).length;
    const missed =
      this.mentions.missed({ kill: kernelKills.length + oomKills > 0, eviction: this.evictions > 0 }) ??
      this.mentions.shortfall({
        // A log may quote one status many times.
        killedContainers: this.listing.listsPods ? oomKills + this.killEvents : Infinity,
        evictions: this.known > 0 ? this.evictions : Infinity,
        killedProcesses: Math.max(kernelKills.length, this.kernel.killedProcesses),
      });
    if (missed) unread(missed);
    const hasAny = this.known > 0 || kernelKills.length > 0 || (fullHeap ?? missed) !== undefined;
    return hasAny ? { ...this.listing, kernelKills, ...(fullHeap && { fullHeap }) } : undefined;
  }

  private addItem(item: Fields, listed?: string): void {
    const stated = textOf(item.kind) ?? listed ?? (isObject(item.involvedObject) ? 'Event' : undefined);
    const kind = KINDS.find((each) => isWord(stated, each)) ?? stated;
    if (kind !== undefined && !KINDS.includes(kind)) this.ofOtherKinds++;
    const node = kind === 'Node' ? parseNode(item) : undefined;
    const pod = kind === 'Pod' ? item : kind === undefined ? podAround(item) : undefined;
    if (node) this.listing.nodes.push(node);
    else if (kind === 'Event') this.addEvent(item);
    else if (!pod || !this.addPod(pod)) return;
    checkCount(++this.known, LIMITS.listedObjects, 'objects', 'List one namespace at a time.');
  }

  private addPod(object: Fields): boolean {
    const pod = parsePod(object) ?? parsePod({ ...object, metadata: { name: '?' } });
    const named = pod?.name !== '?';
    if (!pod || (!named && pod.containers.length === 0)) return false;
    const placed = named && objectOf(object.metadata).namespace !== '';
    this.listing.pods.push(placed ? pod : { ...pod, namespace: '', name: named ? pod.name : '' });
    this.countEviction(pod, objectOf(object.status));
    return (this.listing.listsPods = true);
  }

  private countEviction(pod: Pod | undefined, { reason, message }: Fields): void {
    const forMemory = pod?.containers.some(({ kills }) => kills.some(({ evicted }) => evicted));
    if (forMemory === true || (isWord(reason, 'Evicted') && isOtherEviction(textOf(message) ?? '')))
      this.evictions++;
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
    if (isWord(about.kind, 'Node') && /OOM/i.test(textOf(event.reason) ?? '')) {
      const repeats = countOf(event.count ?? event.deprecatedCount);
      this.kernel.readEvent(message, { node: textOf(about.name), time: timeOf(stamp) }, repeats);
    }
    if (isWord(event.reason, 'OOMKilled')) this.killEvents++;
    if (!isWord(about.kind, 'Pod') || !isWord(event.reason, 'Evicted')) return;
    const pod = parsePod({
      metadata: about,
      spec: { nodeName: objectOf(event.source ?? event.deprecatedSource).host ?? event.reportingInstance },
      status: {
        reason: 'Evicted',
        message,
        conditions: [{ type: 'DisruptionTarget', lastTransitionTime: stamp }],
      },
    });
    this.countEviction(pod, { reason: 'Evicted', message });
    if (pod && pod.containers.length > 0) this.listing.evicted.push(pod);
  }
}
