import type { HeapRuntime } from '../model/pod.js';
import { HOUR } from '../model/units.js';

/** What a simulated cluster does. Times in it are seconds from its start. */
export interface Scenario {
  seed?: number;
  /** The start, in seconds since the epoch. */
  start?: number;
  interval?: number;
  timeout?: number;
  /** Scales all noise; 1 is about what a real kubelet shows. */
  noise?: number;
  /** Asks a hung path at every poll, as Prometheus does, instead of backing off. */
  keepAsking?: boolean;
  nodes?: NodeScenario[];
  /** The first is the leader. */
  controllerManagers?: ProcessScenario[];
  churn?: { podsPerHour: number; at?: number; until?: number; tolerations?: boolean; daemonSetOn?: string };
  /** Pods on nodes that are not simulated one by one, and how many more come each hour. */
  otherPods?: { count: number; perHour?: number };
}

export interface ProcessScenario {
  name: string;
  version?: string;
  /** The process's age at the start; a week by default. */
  age?: number;
  restarts?: number[];
  faults?: Fault[];
  events?: Event[];
  /** Ordinary families on its page. */
  families?: number;
}

export interface NodeScenario extends ProcessScenario {
  pods?: number;
  /** The pod count swings by this share of itself over a day. */
  dailySwing?: number;
  /** How many of the pods appear in the summary; all by default. Fewer make a long run cheaper. */
  podsInSummary?: number;
  statsSeconds?: number;
  memoryBytes?: number;
  containers?: ContainerScenario[];
}

export interface Span {
  at: number;
  until?: number;
}

export interface Fault extends Span {
  cause:
    | 'stream-leak'
    | 'series-leak'
    | 'churn-leak'
    | 'stats-hang'
    | 'connection-leak'
    | 'goroutine-leak'
    | 'heap-leak'
    | 'unexplained-growth'
    | 'runtime-leak'
    | 'node-leak';
  /** Streams, series, descriptors, goroutines or resident bytes; for a hang, stuck requests. */
  perHour: number;
  /** Grows in steps this far apart. */
  every?: number;
  /** The kind of stream, or the one family that leaks instead of the eight of reflectors. A node leaks in a `process` of the host, or by default in its kernel. */
  name?: string;
  /** For a hang: `/metrics` hangs too. */
  metricsToo?: boolean;
}

/** Something that happens to a healthy process. */
export interface Event extends Span {
  kind:
    | 'step' // memory, goroutines, descriptors and series go up once, `size` times the usual
    | 'burst' // `size` streams open over `seconds`
    | 'pods' // `size` more pods arrive over `seconds`
    | 'cache' // the host's page cache fills with `size` bytes over `seconds`, and half of it stays in use
    | 'lead' // a standby takes over, or with a size of 0, the leader stands down
    | 'down'
    | 'cut-off'
    | 'forbidden'
    | 'gap' // nobody polls
    | 'lost-request';
  size?: number;
  seconds?: number;
}

export interface ContainerScenario {
  namespace: string;
  workload: string;
  name: string;
  limitBytes?: number;
  baseBytes: number;
  /** When it first starts; long before by default. */
  startsAt?: number;
  /** The height of its collector's sawtooth. */
  sawBytes?: number;
  /** From `at`, every life grows until it is killed, in steps if they are `every` so many seconds apart. */
  leak?: Span & { bytesPerHour: number; every?: number };
  /** Traffic adds up to `bytes` each day, most of all at `peakAt`. */
  daily?: { bytes: number; peakAt: number };
  /** Each adds `bytes` evenly over `seconds`, and no more. */
  fills?: { at: number; bytes: number; seconds: number }[];
  /** From `at`, it gains `bytes`, ever more slowly, with the time constant `seconds`. */
  settles?: { at: number; bytes: number; seconds: number };
  /** Page cache fills what the limit leaves. */
  cacheBytesPerHour?: number;
  /** When a peak between two samples kills it. */
  spikes?: number[];
  /** The peaks fill this runtime's own heap, and not the limit. */
  heapOf?: HeapRuntime;
  /** Its memory comes out of what the node has left, which otherwise follows only the count of pods. */
  fillsNode?: true;
}

export function isActive({ at, until = Infinity }: Span, time: number): boolean {
  return time >= at && time < until;
}

/** How much a fault has leaked in a process that started at `born`. */
export function leakedSince(
  { at, until = Infinity, perHour, every }: Span & Pick<Fault, 'perHour' | 'every'>,
  born: number,
  time: number,
): number {
  const total = (end: number): number => {
    const seconds = Math.max(0, Math.min(end, until) - at);
    return ((every ? Math.floor(seconds / every) * every : seconds) * perHour) / HOUR;
  };
  return total(time) - total(born);
}

/** How far an event has come: up to its size over its seconds, and back to nothing when it ends. */
export function progress(event: Omit<Event, 'kind'>, time: number): number {
  return isActive(event, time)
    ? (event.size ?? 1) * Math.min(1, (time - event.at + 1) / (event.seconds ?? 1))
    : 0;
}
