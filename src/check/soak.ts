import { getOrMake } from '../model/collections.js';
import { UserError } from '../model/errors.js';
import type { Report } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import type { PollSnapshot } from '../model/snapshot.js';
import { PATHS, targetKey } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import { discovers } from '../sources/kubernetes/static-targets.js';
import { formatDuration } from '../text/format.js';
import { SOAK } from '../trend/soak.js';

const DEFAULT_SECONDS = 5 * MINUTE;
/** Twice what it takes to judge, so that a few slow polls do no harm. */
const POLLS = 2 * SOAK.samples;

/** On a busy machine the first polls are late and some are skipped, so a run may go on this much longer. */
const MAX_OVERTIME = 0.5;
/** A server that is started on the line before the test gets this long to listen. */
const START_SECONDS = 4;

export interface SoakPlan {
  seconds: number;
  interval: number;
  note(poll: PollSnapshot): void;
  /** Whether a target has never answered and still does not, so that the test cannot pass. */
  isHopeless(): boolean;
  /** Whether a run that is due to end is still a little short of what it takes to judge. */
  needsMore(elapsed: number): boolean;
}

/** How long a live soak test lasts, and how often it polls unless the user has said. */
export function planSoak(settings: Settings, duration: number | undefined, keepInterval: boolean): SoakPlan {
  const seconds = duration ?? DEFAULT_SECONDS;
  const interval = keepInterval
    ? settings.interval
    : Math.min(settings.interval, Math.max(1, seconds / POLLS));
  const { nodes, nodeSelector } = settings.cluster;
  if (
    interval < settings.interval &&
    discovers(settings) &&
    nodes.length === 0 &&
    nodeSelector === undefined
  ) {
    throw new UserError(
      `--soak would poll every node each ${formatDuration(interval)}. Choose what to test with --target, --kubelet or --node, or give --interval.`,
    );
  }
  const tooShort = seconds < SOAK.seconds || seconds / interval < SOAK.samples - 1;
  if (tooShort) {
    console.error(
      `kubeleak: This run will be too short to judge: a soak test takes ${formatDuration(SOAK.seconds)} and ${SOAK.samples} polls.`,
    );
  }
  const answers = new Map<string, { first: number; last: number; count: number }>();
  const firstFailures = new Map<string, number>();
  let hopeless = false;
  return {
    seconds,
    interval,
    note({ time, failure, path, ...id }) {
      if (path !== PATHS.metrics) return;
      const key = targetKey(id);
      if (!failure) {
        const { first = time, count = 0 } = answers.get(key) ?? {};
        answers.set(key, { first, last: time, count: count + 1 });
      } else if (failure !== 'timeout' && !answers.has(key)) {
        hopeless ||= time - getOrMake(firstFailures, key, () => time) >= START_SECONDS;
      }
    },
    isHopeless: () => hopeless,
    needsMore: (elapsed) =>
      !tooShort &&
      elapsed < seconds * (1 + MAX_OVERTIME) &&
      [...answers.values()].some(
        ({ first, last, count }) => last - first < SOAK.seconds || count < SOAK.samples,
      ),
  };
}

/** Whether finding nothing proves nothing. A signal that a process lacks is no doubt, unless it shows no memory at all. */
export function isInconclusive(report: Report): boolean {
  const doubts = report.unknown.filter(({ subject }) => Object.keys(subject).length > 0);
  const lacking = (cause: string): string[] =>
    doubts.filter((doubt) => doubt.cause === cause).map(({ subject }) => JSON.stringify(subject));
  return (
    doubts.some(({ reason }) => reason !== 'no-signal') ||
    lacking('heap-leak').some((subject) => lacking('unexplained-growth').includes(subject))
  );
}
