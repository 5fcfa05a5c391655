import type { ContainerSetup, OomKill } from '../model/pod.js';
import { anonymousBytes, hasRss, type ContainerMemory } from '../model/summary.js';
import { MiB, MINUTE } from '../model/units.js';
import { record, type Series } from './series.js';

export const KILLS_KEPT = 4;
const STALE_SECONDS = 2 * MINUTE;
const PEAK_SECONDS = 15 * MINUTE;
/** The summary and the pod's status give slightly different times for one start. */
const START_TOLERANCE = 5;
/** Until either of these lies outside anonymous memory, the working set is not worth a history. */
const OUTSIDE = { shareOfLimit: 0.15, bytes: 128 * MiB };

/** One run of a container, from its start to its end. */
export interface Life {
  /** By the node's clock. */
  startTime?: number;
  sampleTime?: number;
  /** Anonymous memory, with what is swapped out. */
  memory: Series;
  /** No RSS was given, so `memory` is the working set. */
  hasCache?: true;
  swap?: Series;
  swapLimitBytes?: number;
  /** Kept once it stands well above `memory`, as page cache, tmpfs and slab make it. */
  workingSet?: Series;
  image?: string;
  /** What its node had left at its last sample. */
  nodeAvailableBytes?: number;
  samples: number;
  lowest: number;
  highest: number;
  /** The top of the sawtooth in the last few minutes. */
  peak: number;
  peakTime: number;
  /** The most that it has stood below that top. */
  largestBurst?: number;
}

export interface Kill extends OomKill {
  /** When it happened, or when we learnt of it if the node's clock says later. */
  time: number;
  /** From when it counts as news. */
  noticedAt: number;
  /** A file told of it with no time, so `time` is only when that was read. */
  undated?: true;
  limitBytes?: number;
  life?: Life;
  setup?: ContainerSetup;
  restarts?: number;
  /** What the containers with which it shared its limit held. */
  othersBytes?: number;
  nodeAvailableBytes?: number;
}

export interface ContainerHistory {
  name: string;
  limitBytes?: number;
  image?: string;
  life?: Life;
  /** Kept a while, since news of its kill may come after the next life's first sample. */
  previous?: Life;
  /** When the summary last listed it, or its pod, without its memory. Unset by the next sample. */
  unmeasuredAt?: number;
  /** Oldest first. */
  kills?: Kill[];
  /** The ids of kills in its status that came before we looked. */
  oldKills?: string[];
  setup?: ContainerSetup;
}

export function isSameStart(one: number | undefined, other: number | undefined): boolean {
  return Math.abs((one ?? NaN) - (other ?? NaN)) <= START_TOLERANCE;
}

/** The kubelet goes on serving the last sample of a container that is gone. */
function isOfKilled(kill: Kill | undefined, time: number, sample: ContainerMemory): boolean {
  if (!kill || !((sample.time ?? NaN) <= (kill.finishedAt ?? NaN))) return false;
  return (
    time - kill.noticedAt < STALE_SECONDS ||
    isSameStart(sample.startTime, kill.life?.startTime ?? kill.startedAt)
  );
}

export function recordMemory(container: ContainerHistory, time: number, sample: ContainerMemory): void {
  const bytes = anonymousBytes(sample);
  container.limitBytes = sample.limitBytes ?? container.limitBytes;
  if (!bytes || container.unmeasuredAt !== undefined) container.unmeasuredAt = bytes ? undefined : time;
  const isRepeat = sample.time === container.life?.sampleTime && bytes === container.life?.memory.value;
  // The kubelet repeats a sample until it takes the next.
  if (!bytes || (sample.time !== undefined && isRepeat) || isOfKilled(container.kills?.at(-1), time, sample))
    return;
  if (Math.abs((sample.startTime ?? NaN) - (container.life?.startTime ?? NaN)) > START_TOLERANCE)
    endLife(container);
  const memory = record(container.life?.memory, time, bytes, 'small');
  const life = (container.life ??= {
    startTime: sample.startTime,
    sampleTime: sample.time,
    memory,
    samples: 0,
    lowest: bytes,
    highest: bytes,
    peak: bytes,
    peakTime: time,
    largestBurst: 0,
  });
  recordParts(container, life, time, sample);
  if (life.image === undefined && container.image !== undefined) life.image = container.image;
  life.sampleTime = sample.time;
  life.samples++;
  life.lowest = Math.min(life.lowest, bytes);
  life.highest = Math.max(life.highest, bytes);
  life.largestBurst = Math.max(life.largestBurst ?? 0, life.peak - bytes);
  if (bytes >= life.peak || time - life.peakTime > PEAK_SECONDS) {
    life.peak = bytes;
    life.peakTime = time;
  }
  if (container.previous && time - container.previous.memory.time > 30 * MINUTE)
    container.previous = undefined;
}

/** Most containers have none of these, and then they cost nothing. */
function recordParts(container: ContainerHistory, life: Life, time: number, sample: ContainerMemory): void {
  const { limitBytes = Infinity, kills } = container;
  const { rssBytes = 0, workingSetBytes = rssBytes, swapBytes, swapLimitBytes } = sample;
  if (life.hasCache ?? !hasRss(sample)) life.hasCache = hasRss(sample) ? undefined : true;
  if (
    !life.hasCache &&
    (life.workingSet ??
      kills?.at(-1)?.life?.workingSet ??
      workingSetBytes - rssBytes > Math.min(OUTSIDE.shareOfLimit * limitBytes, OUTSIDE.bytes))
  )
    life.workingSet = record(life.workingSet, time, workingSetBytes, 'small');
  if (life.swap ?? swapBytes) life.swap = record(life.swap, time, swapBytes ?? 0, 'small');
  if (swapLimitBytes) life.swapLimitBytes = swapLimitBytes;
}

export function endLife(container: ContainerHistory): void {
  container.previous = container.life ?? container.previous;
  container.life = undefined;
}
