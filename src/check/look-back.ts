import type { Prometheus } from '../sources/prometheus/api.js';
import { findClusters } from '../sources/prometheus/clusters.js';
import { withGaps } from '../sources/prometheus/gaps.js';
import { lookBack, nothingFound, type LookBack } from '../sources/prometheus/look-back.js';
import { equals, narrowed } from '../sources/prometheus/scope.js';
import type { Resolution } from '../sources/prometheus/steps.js';
import { prometheusUrl } from '../config/addresses.js';
import { applyFlags, type Flags } from '../config/from-flags.js';
import { defaultSettings, parseDuration } from '../config/load.js';
import { UserError } from '../model/errors.js';
import { merge, type Outcome } from '../model/outcome.js';
import type { Subject } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import { DAY, HOUR, MINUTE } from '../model/units.js';
import { startCheck } from '../monitor/check-run.js';
import { printable } from '../text/escape.js';
import { formatDuration, formatTime } from '../text/format.js';
import { systemClock } from '../system/clock.js';
import type { LookBackFlags } from './look-back-flags.js';
import { createProgress } from '../system/progress.js';
import { openPrometheus, QUERY_TIMEOUT, scopeOf } from '../sources/prometheus/connect.js';

type Search = Pick<LookBack, 'scope' | 'from' | 'until' | 'resolution'>;

const POINTS_HELD = 1_000_000;
const LONGEST = 366 * DAY;
/** A hang or a spike shows only at fine steps. Before the last week it is slow leaks that are sought. */
const LONG_RANGE: Resolution = [
  { age: 7 * DAY, step: 2 * MINUTE },
  { age: Infinity, step: 30 * MINUTE },
];
const NEEDS_NAMES =
  'This server counts no series by metric name, so a series leak is found without its family.';
const ABSENT_JOB = 'Prometheus has no series of it. Check its matchers under alerting.jobs in the config.';
const RFC_3339 = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

function parseTime(text: string, flag: string, now: number): number {
  if (!text.includes('-')) return now - parseDuration(text, flag);
  const day = RFC_3339.exec(text)?.[1] ?? '';
  const time = Date.parse(text) / 1000;
  // JavaScript takes 30 February for a day in March.
  if (Number.isNaN(time + Date.parse(day)) || !formatTime(Date.parse(day) / 1000).startsWith(day)) {
    throw new UserError(
      `${flag} must be a duration such as 7d, or a time with its zone, such as 2026-01-05T09:00:00Z.`,
    );
  }
  return time;
}

function rangeOf(flags: LookBackFlags): Omit<Search, 'scope'> {
  const now = systemClock.now();
  const until = Math.min(now, parseTime(flags.until ?? '0', '--until', now));
  const from = flags.since === undefined ? until - DAY : parseTime(flags.since, '--since', now);
  const step = flags.step === undefined ? MINUTE : parseDuration(flags.step, '--step');
  if (!Number.isInteger(step) || step < 1 || step > HOUR) {
    throw new UserError('--step must be a whole number of seconds, from 1s to 1h.');
  }
  if (until - from < step || until - from > LONGEST) {
    throw new UserError('--since must be earlier than --until, by at least one step and at most a year.');
  }
  const isLong = flags.step === undefined && until - from > 2 * DAY;
  return { from, until, resolution: isLong ? LONG_RANGE : [{ age: Infinity, step }] };
}

function inCluster(outcome: Outcome, cluster: string): Outcome {
  const { report, unread } = outcome;
  const placed = <Entry extends { subject: Subject }>(entry: Entry): Entry => ({
    ...entry,
    subject: { cluster, ...entry.subject },
  });
  return {
    ...outcome,
    report: {
      ...report,
      findings: report.findings.map(placed),
      unknown: report.unknown.map(placed),
      growing: report.growing?.map(placed),
    },
    unread: unread.map(({ name, detail }) => ({ name: `${name} in ${cluster}`, detail })),
  };
}

async function checkCluster(
  prometheus: Prometheus,
  search: Search,
  settings: Settings,
  cluster?: string,
): Promise<Outcome | undefined> {
  const { nodes } = settings.cluster;
  const run = startCheck(settings);
  const progress = createProgress();
  const where = cluster ? ` at ${printable(cluster)}` : '';
  const found = await lookBack(prometheus, {
    ...search,
    scope:
      cluster === undefined
        ? search.scope
        : narrowed(search.scope, equals(search.scope.clusterLabel, cluster)),
    points: POINTS_HELD,
    countFamilies: true,
    isWanted: (node) => nodes.length === 0 || nodes.includes(node),
    onStep(observations, time, share) {
      observations.forEach(run.ingest);
      progress.show(`Looking back${where}: ${Math.floor(100 * share)}%, at ${formatTime(time)}.`);
    },
  }).finally(() => progress.clear());
  if (!found) return undefined;
  const { first, last, gaps, absentJobs } = found;
  const extent = `${formatDuration(last - first)} of ${run.targets()}, up to ${formatTime(last)}`;
  const concluded = run.conclude([`${cluster ? `cluster ${cluster}` : 'Prometheus'} (${extent})`]);
  // Of several clusters, not each need run every job.
  const absent =
    cluster === undefined ? absentJobs.map((job) => ({ name: `the job ${job}`, detail: ABSENT_JOB })) : [];
  const outcome = {
    ...concluded,
    report: withGaps(concluded.report, gaps),
    unread: [...concluded.unread, ...absent],
  };
  return cluster ? inCluster(outcome, cluster) : outcome;
}

/** Judges what a Prometheus already holds, as if kubeleak had been watching each of its clusters. */
export async function checkPrometheus(
  url: string,
  flags: Flags & LookBackFlags,
  settings: Settings,
): Promise<Outcome> {
  const search = { ...rangeOf(flags), scope: scopeOf(settings, flags.selector) };
  // The config's credentials are the kubelets', so only those of the command line go to Prometheus.
  const { auth, timeout } = applyFlags({ ...defaultSettings(), timeout: QUERY_TIMEOUT }, flags);
  const prometheus = await openPrometheus(
    { url: prometheusUrl(url, '--prometheus'), auth, timeout },
    flags.header,
  );
  const outcomes: Outcome[] = [];
  try {
    const clusters = await findClusters(prometheus, search.scope, search.from, search.until);
    for (const cluster of clusters.length > 0 ? clusters : [undefined]) {
      const outcome = await checkCluster(prometheus, search, settings, cluster);
      if (outcome) outcomes.push(outcome);
    }
  } finally {
    prometheus.close();
  }
  if (outcomes.length === 0) throw nothingFound(search);
  for (const warning of prometheus.warnings)
    process.stderr.write(`Prometheus warned: ${printable(warning)}\n`);
  if (prometheus.needsNames) process.stderr.write(`${NEEDS_NAMES}\n`);
  return merge(outcomes);
}
