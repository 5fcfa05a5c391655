import { kubeletOf } from '../../history/cluster.js';
import { valuesAt, type Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import type { Outlook } from '../../model/report.js';
import { HOUR, MiB, MINUTE } from '../../model/units.js';
import type { Growth } from '../../trend/trend.js';
import { perSecondOf } from '../../trend/window.js';
import type { Context } from '../cause.js';
import { restartsOf } from './growth.js';
import { residentSeries } from './memory.js';
import { shareOf } from './shares.js';

const MAJOR_SHARE = 0.4;

/** What a cause's share of the growth since `from` means for the memory of the process and of its node. */
export function outlook(
  target: TargetHistory,
  { from, needs }: { from: number; needs?: number },
  context: Context,
): Outlook {
  const series = residentSeries(target);
  // The warm-up is kept short here, since a leak that is found in minutes must also be costed in minutes.
  const warmUp = context.now - from < HOUR ? 2 * MINUTE : 30 * MINUTE;
  const rate = perSecondOf(series, from, restartsOf(target, { warmUp }, context));
  if (!series || rate === undefined) return { memory: {} };
  const memory = { residentBytes: series.value };
  const share = shareOf(rate, needs, context);
  if (share * HOUR < 0.1 * MiB) return { memory };
  const underLimit = target.limitBytes === undefined ? undefined : target.limitBytes - series.value;
  // A small leak beside a large one is not made urgent by it.
  const isMinor = share < MAJOR_SHARE * rate && context.others().some(({ growth }) => growth);
  const left = timeLeft(target.node, isMinor ? share : rate, context, underLimit, series);
  return {
    ...left,
    memory: share < 0.8 * rate ? { ...memory, totalBytesPerSecond: rate } : memory,
    bytesPerSecond: share,
  };
}

/** When the node's memory runs out, or the room under a limit if that comes first. */
export function timeLeft(
  node: string | undefined,
  bytesPerSecond: number,
  context: Context,
  underLimit = Infinity,
  grower?: Series,
): Outlook {
  const seen = kubeletOf(context.cluster, node)?.signals.availableBytes;
  // While the summary hangs, what the process has taken since is gone from its last figure.
  const taken =
    seen && grower && grower.time - seen.time > 5 * MINUTE
      ? grower.value - (valuesAt(grower, [seen.time])[0] ?? grower.value)
      : 0;
  const nodeAvailableBytes = seen && Math.max(0, seen.value - taken);
  const room = Math.max(0, Math.min(nodeAvailableBytes ?? Infinity, underLimit));
  if (room === Infinity) return { bytesPerSecond, room: {} };
  const seconds = room / bytesPerSecond;
  const endsAt = underLimit <= (nodeAvailableBytes ?? Infinity) ? 'limit' : 'node';
  return {
    bytesPerSecond,
    exhaustion: context.now + seconds,
    room: { endsAt, nodeAvailableBytes, secondsLeft: Math.round(seconds) },
  };
}

/** The memory that each of the growing things costs. */
export function bytesEach({ bytesPerSecond }: Outlook, growth: Growth): number | undefined {
  return bytesPerSecond === undefined ? undefined : Math.round(bytesPerSecond / growth.perSecond);
}

/** A rate as a fact: by the hour, to three digits. */
export function perHour(perSecond: number): number;
export function perHour(perSecond: number | undefined): number | undefined;
export function perHour(perSecond: number | undefined): number | undefined {
  return perSecond === undefined
    ? undefined
    : Math.round(Number((perSecond * HOUR).toPrecision(3)) * 10) / 10;
}
