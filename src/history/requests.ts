import type { Sample } from '../model/snapshot.js';
import { PATHS, type Path } from '../model/target.js';
import { DURATION_BUCKETS, type PollRecord } from '../model/view.js';

const RECENT_POLLS = 6;
const USUAL_INTERVAL = 30;
/** A failure that takes this long is a hang that gave up, not a slow refusal. */
const HUNG_FAILURE_SECONDS = 60;
/** From 1.29 a kubelet gives up on its runtime after two minutes, and serves `/metrics` without what it asked for. */
const HUNG_PAGE_SECONDS = 115;
/** A whole answer after this long ended a hang; it does not show the usual speed of a slow node. */
const MAX_ANSWER_SECONDS = 300;
/** How much later than its interval a poll may end and still be the next one. */
export const POLL_SLACK = 15;

/** An unbroken wait for one path. */
export interface Wait {
  /** When the first unanswered request was sent. */
  since: number;
  timedOutAt: number;
  /** From when the target is known to have been alive while it kept us waiting. */
  aliveSince?: number;
}

/** The outcome of asking a path. Only a poll has `seconds`, `status` and `late`. */
export type PollResult = Omit<PollRecord, 'seconds'> & { seconds?: number };

export interface PathHistory {
  recent: PollResult[];
  durations: { counts: number[]; count: number; sum: number };
  lastSuccess?: number;
  /** Seconds between polls, as observed. */
  interval: number;
  lastGap?: number;
  /** It timed out, and has not answered in time since. */
  overdue: boolean;
  wait?: Wait;
  /** How long its last answer took, if that came whole but after the timeout. */
  slowSeconds?: number;
  /** It was first asked because another path was overdue. */
  standIn: boolean;
}

export interface Requests {
  paths: Map<Path, PathHistory>;
  /** The last sign of life on any path. */
  lastAnswer?: number;
}

function resultOf(sample: Sample): PollResult {
  const { time, failure, detail } = sample;
  if (sample.kind === 'sample') return { time, failure, detail };
  return { time, seconds: sample.seconds, status: sample.status, failure, detail, late: sample.late };
}

export function isPoll(result: PollResult): result is PollRecord {
  return result.seconds !== undefined;
}

/** A summary is all or nothing, so one that arrives, however late, shows that the runtime answered. */
export function gaveUp({ seconds = 0, failure }: PollResult, { summary }: Sample): boolean {
  return !summary && seconds >= (failure ? HUNG_FAILURE_SECONDS : HUNG_PAGE_SECONDS);
}

export function recordResult(requests: Requests, sample: Sample): PollResult {
  const result = resultOf(sample);
  let path = requests.paths.get(sample.path);
  if (!path) {
    const standIn = (sample.path === PATHS.probes || sample.path === PATHS.cadvisor) && isOverdue(requests);
    const durations = { counts: DURATION_BUCKETS.map(() => 0), count: 0, sum: 0 };
    path = { recent: [], durations, interval: USUAL_INTERVAL, overdue: false, standIn };
    requests.paths.set(sample.path, path);
  }
  if (!result.late) {
    if (isPoll(result)) countDuration(path, result.seconds);
    learnInterval(path, result);
  }
  followWaits(requests, path, sample, result);
  if (!result.failure) path.lastSuccess = result.time;
  path.recent.push(result);
  if (path.recent.length > RECENT_POLLS) path.recent.shift();
  return result;
}

/** The time between a path's polls. Until it has been seen, another path's; with none, the next poll may be any time. */
export function intervalOf({ paths }: Requests, path: Path): number {
  const seen = [paths.get(path), paths.get(PATHS.metrics), ...paths.values()].find(
    (each) => each?.lastGap !== undefined,
  );
  return seen?.interval ?? Infinity;
}

export function isOverdue({ paths }: Requests): boolean {
  return paths.get(PATHS.summary)?.overdue === true || paths.get(PATHS.metrics)?.overdue === true;
}

function countDuration({ durations }: PathHistory, seconds: number): void {
  const bucket = DURATION_BUCKETS.findIndex((bound) => seconds <= bound);
  if (bucket >= 0) durations.counts[bucket] = (durations.counts[bucket] ?? 0) + 1;
  durations.count++;
  durations.sum += seconds;
}

function beganAt({ time, seconds = 0 }: PollResult): number {
  return time - seconds;
}

function learnInterval(path: PathHistory, result: PollResult): void {
  const previous = path.recent.at(-1);
  if (!previous || path.overdue) return;
  const gap = beganAt(result) - beganAt(previous);
  if (gap <= 0) return;
  // One long gap is an outage, not a new interval.
  path.interval = Math.min(gap, path.lastGap ?? gap);
  path.lastGap = gap;
}

function followWaits(requests: Requests, path: PathHistory, sample: Sample, result: PollResult): void {
  const { time, failure, late, seconds = 0 } = result;
  const unreachable = failure === 'connection' || failure === 'tls' || failure === 'unauthorized';
  if (unreachable || (failure === 'timeout' && sample.path === PATHS.probes)) {
    // The node is down, cut off or shut to us, which explains every wait so far. A held request that is
    // dropped proves less: a proxy may have tired of it.
    if (!late) for (const other of requests.paths.values()) other.wait = undefined;
    return;
  }
  // A page that was still arriving is slow or huge, not hung.
  const unanswered = failure === 'timeout' && !sample.page?.series;
  if (unanswered || gaveUp(result, sample)) {
    path.overdue = true;
    path.wait ??= { since: beganAt(result), timedOutAt: time };
  } else {
    path.overdue &&= late === true;
    path.wait = undefined;
    path.slowSeconds = late && !failure && seconds <= MAX_ANSWER_SECONDS ? seconds : undefined;
  }
  if (unanswered) return;
  requests.lastAnswer = time;
  for (const { wait, interval } of requests.paths.values()) {
    if (wait) wait.aliveSince ??= time - wait.timedOutAt <= interval + POLL_SLACK ? wait.since : time;
  }
}

/** Whether the path has been polled as recently as its interval leads us to expect. */
export function isFresh(path: PathHistory | undefined, time: number | undefined, now: number): boolean {
  return time !== undefined && now - time <= Math.max(300, 3 * (path?.interval ?? 0));
}
