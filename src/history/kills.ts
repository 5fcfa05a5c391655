// A node's clock may be wrong by any amount, so its stamps tell lives apart but never put events in order.
import type { OomKill, PodContainer } from '../model/pod.js';
import { HOUR } from '../model/units.js';
import {
  type ContainerHistory,
  endLife,
  isSameStart,
  type Kill,
  KILLS_KEPT,
  type Life,
} from './container.js';

/** How a pod's status reached us. */
export interface PodStatusContext {
  time: number;
  /** Kills before this are not news. */
  killsSince: number;
  /** An earlier status of this pod was seen, so a kill that it lacked has happened since. */
  followsAnother: boolean;
  /** The pod turned up in a list. */
  listed: boolean;
  /** What the other containers of its pod hold. */
  othersBytes: () => number;
  nodeAvailableBytes: number | undefined;
}

/** Notes the kills in a container's status that are news, each once however often the status repeats it. */
export function recordKills(
  container: ContainerHistory,
  status: PodContainer,
  context: PodStatusContext,
): void {
  const { time, killsSince, followsAnother, listed } = context;
  // One that cannot get back to work has a fault now, though its last kill came before we looked.
  const since = (status.failing ?? (status.restarts ?? 0) > 1) ? killsSince - HOUR : killsSince;
  const old: string[] = [];
  for (const kill of status.kills) {
    const known = container.kills?.find((other) => other.id === kill.id || isSameEnd(other, kill));
    const end = kill.finishedAt ?? (listed ? -Infinity : time);
    if (known) known.restarts = status.restarts ?? known.restarts;
    else if (container.oldKills?.includes(kill.id) || (!followsAnother && end < since)) old.push(kill.id);
    // A kill that turns up in a list is as old as it says, unless every kill is wanted, as from a saved list.
    else
      recordKill(
        container,
        { ...kill, restarts: status.restarts },
        listed && killsSince > -Infinity ? Math.min(time, end) : time,
        context,
      );
  }
  if (old.length > 0 || container.oldKills) container.oldKills = old;
}

/** Prometheus and the API server know one kill by two ids. */
function isSameEnd(one: OomKill, other: OomKill): boolean {
  return one.finishedAt !== undefined && one.finishedAt === other.finishedAt && one.evicted === other.evicted;
}

function takeKilledLife(
  container: ContainerHistory,
  { startedAt, finishedAt }: OomKill,
  time: number,
): Life | undefined {
  const isKilled = (life: Life | undefined): life is Life => {
    if (!life) return false;
    if (isSameStart(life.startTime, startedAt)) return true;
    const [start, end] = [life.startTime ?? life.memory.since, finishedAt ?? time];
    return (
      start < end &&
      !isSameStart(start, end) &&
      (life.sampleTime ?? life.memory.time) >= (startedAt ?? -Infinity)
    );
  };
  if (isKilled(container.life)) endLife(container);
  const { previous } = container;
  if (!isKilled(previous)) return undefined;
  container.previous = undefined;
  return previous;
}

function recordKill(
  container: ContainerHistory,
  reported: OomKill & Pick<Kill, 'restarts'>,
  noticedAt: number,
  context: PodStatusContext,
): void {
  const { limitBytes, setup } = container;
  const life = takeKilledLife(container, reported, context.time);
  const kill: Kill = {
    ...reported,
    time: Math.min(context.time, Math.max(reported.finishedAt ?? Infinity, life?.memory.time ?? -Infinity)),
    noticedAt,
    limitBytes,
    life,
    setup,
    othersBytes: setup?.sharesLimit && context.othersBytes(),
    // What the node has now says nothing of a kill that a list has brought up from the past.
    nodeAvailableBytes: life?.nodeAvailableBytes ?? (context.listed ? undefined : context.nodeAvailableBytes),
  };
  if (context.listed && reported.finishedAt === undefined) kill.undated = true;
  container.kills = [...(container.kills ?? []), kill].slice(-KILLS_KEPT);
}
