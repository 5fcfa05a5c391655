import { kubeletOf } from '../../history/cluster.js';
import type { Allowance, Growth } from '../../history/growth.js';
import { valuesAt, type Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { paceOf } from '../../history/window.js';
import type { Diagnosis } from '../../model/report.js';
import { PATHS } from '../../model/target.js';
import { HOUR, KiB, MiB, MINUTE } from '../../model/units.js';
import { formatBytes, formatDuration } from '../../text/format.js';
import type { Context } from '../cause.js';
import { growthOptions, livesOf, type Candidate, type GrowthOptions } from './growth.js';

/** Go keeps about twice its live heap resident, so the heap shows a leak at half the size. */
const HEAP_SCALE = 0.5;
/** Many times what they cost in the incidents, so that only a second, separate leak is left over. */
const MOST_BYTES_PER_SERIES = 192 * KiB;
const MOST_BYTES_PER_STREAM = MiB;
const MOST_BYTES_PER_CLUSTER_POD = MiB;

/** For a process's memory when nothing more specific is counted. */
export const MEMORY_OPTIONS = growthOptions('bytes', 'resident memory', {
  window: 8 * HOUR,
  minGrowth: 56 * MiB,
  fastWindow: 2 * HOUR,
  fastGrowth: 400 * MiB,
  minPerHour: 4 * MiB,
  perPod: 8 * MiB,
});

export function residentSeries({ signals }: TargetHistory): Series | undefined {
  return signals.residentBytes ?? signals.cgroupBytes;
}

/** The histories that show a process's memory, less what its pods and its series may cost. */
export function memoryCandidates(
  target: TargetHistory,
  options: GrowthOptions,
  { cluster }: Context,
  accept: Partial<Record<'heap' | 'resident', Candidate['accept']>> = {},
): Record<'heap' | 'resident', Candidate> {
  const perPod =
    target.component === 'kubelet' ? options.perPod : Math.min(options.perPod, MOST_BYTES_PER_CLUSTER_POD);
  const allowances: Allowance[] = Array.from(target.pages.values(), ({ total }) => ({
    series: total,
    each: MOST_BYTES_PER_SERIES,
  }));
  // Where streams are not counted, descriptors stand for them.
  allowances.push({ series: target.signals.streams ?? target.signals.openFds, each: MOST_BYTES_PER_STREAM });
  const source = target.signals.cgroupBytes && {
    target: kubeletOf(cluster, target.node),
    path: PATHS.summary,
  };
  return {
    heap: {
      signal: 'heap',
      series: target.signals.heapBytes,
      scale: HEAP_SCALE,
      perPod,
      allowances,
      accept: accept.heap,
    },
    resident: {
      signal: 'resident',
      series: residentSeries(target),
      source,
      perPod,
      allowances,
      accept: accept.resident,
    },
  };
}

/** Paces at which these counts are on their way to a finding of their own, which would be the better one. */
const LEAKING_PER_HOUR = { goroutines: 40, openFds: 20, streams: 10 };

/** Whether growth in memory should wait for a more specific cause to have had its time. */
export function awaitsBetterCause(target: TargetHistory, { from }: Growth, options: GrowthOptions): boolean {
  // By now it has had its time, so it is switched off or tuned not to care.
  if ((residentSeries(target)?.time ?? from) - from > 12 * HOUR) return false;
  return (['goroutines', 'openFds', 'streams'] as const).some(
    (signal) =>
      (paceOf(target.signals[signal], from, livesOf(target, options)) ?? 0) * HOUR >=
      LEAKING_PER_HOUR[signal],
  );
}

export interface Outlook extends Pick<Diagnosis, 'bytesPerSecond' | 'exhaustion' | 'evidence'> {
  /** How fast memory grows and how long it will last, to end a summary with. */
  sentence: string;
}

/** What growth since `from` means for the memory of the process and of its node. */
export function outlook(target: TargetHistory, from: number, context: Context): Outlook {
  const series = residentSeries(target);
  // The warm-up is kept short here, since a leak that is found in minutes must also be costed in minutes.
  const warmUp = context.now - from < HOUR ? 2 * MINUTE : 30 * MINUTE;
  const pace = paceOf(series, from, livesOf(target, { warmUp }));
  if (!series || pace === undefined) return { evidence: {}, sentence: 'Its effect on memory is unknown.' };
  const evidence = { residentBytes: series.value };
  if (pace * HOUR < 0.1 * MiB)
    return { evidence, sentence: `Its memory is steady at ${formatBytes(series.value)} so far.` };
  const left = timeLeft(
    target.node,
    pace,
    context,
    target.limitBytes === undefined ? undefined : target.limitBytes - series.value,
    series,
  );
  return {
    ...left,
    evidence: { ...evidence, ...left.evidence },
    sentence: `Its memory is ${formatBytes(series.value)} and grows by ${formatBytes(pace * HOUR)} an hour. ${left.sentence}`,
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
  const available = seen && Math.max(0, seen.value - taken);
  const room = Math.max(0, Math.min(available ?? Infinity, underLimit));
  const evidence = { bytesPerHour: Math.round(bytesPerSecond * HOUR), nodeAvailableBytes: available };
  if (room === Infinity) {
    return {
      bytesPerSecond,
      evidence,
      sentence: "The time left is unknown without the node's /stats/summary.",
    };
  }
  const seconds = room / bytesPerSecond;
  const what = underLimit <= (available ?? Infinity) ? 'it reaches its limit' : 'the node runs out of memory';
  return {
    bytesPerSecond,
    exhaustion: context.now + seconds,
    evidence: { ...evidence, secondsLeft: Math.round(seconds) },
    sentence:
      seconds < MINUTE
        ? `At this rate ${what} at any moment.`
        : `At this rate ${what} in ${formatDuration(seconds)}.`,
  };
}

/** Adds the outlook to a diagnosis. */
export function withOutlook({ sentence, evidence, ...rest }: Outlook, diagnosis: Diagnosis): Diagnosis {
  return {
    ...diagnosis,
    ...rest,
    summary: `${diagnosis.summary} ${sentence}`,
    evidence: { ...diagnosis.evidence, ...evidence },
  };
}

/** The memory that each of the growing things costs. */
export function bytesEach({ bytesPerSecond }: Outlook, growth: Growth): number | undefined {
  return bytesPerSecond === undefined ? undefined : Math.round(bytesPerSecond / growth.perSecond);
}

/** A rate for evidence: by the hour, to three digits. */
export function perHour(perSecond: number | undefined): number | undefined {
  return perSecond === undefined
    ? undefined
    : Math.round(Number((perSecond * HOUR).toPrecision(3)) * 10) / 10;
}
