import type { Connection, Prometheus } from '../sources/prometheus/api.js';
import { findClusters } from '../sources/prometheus/clusters.js';
import { lookBack, nothingFound, type LookBack } from '../sources/prometheus/look-back.js';
import { findPrometheus } from '../sources/prometheus/find.js';
import { equals, narrowed } from '../sources/prometheus/scope.js';
import type { Resolution } from '../sources/prometheus/steps.js';
import { prometheusUrl } from '../config/addresses.js';
import { applyFlags, type Flags } from '../config/from-flags.js';
import { defaultSettings, parseDuration } from '../config/load.js';
import { UserError } from '../model/errors.js';
import { DAY, HOUR, MINUTE } from '../model/units.js';
import { printable } from '../text/escape.js';
import { formatDuration, formatTime } from '../text/format.js';
import { systemClock } from '../system/clock.js';
import type { Run } from './run.js';
import { createProgress } from '../system/progress.js';
import { openPrometheus, QUERY_TIMEOUT, scopeOf } from '../sources/prometheus/connect.js';

export interface LookBackFlags {
  prometheus?: string;
  since?: string;
  until?: string;
  step?: string;
  selector?: string;
  header?: string[];
  job?: string[];
}

type Search = Pick<LookBack, 'scope' | 'from' | 'until' | 'resolution'>;

const POINTS_HELD = 1_000_000;
const MAX_RANGE = 366 * DAY;
/** A hang or a spike shows only at fine steps. Before the last week it is slow leaks that are sought. */
const LONG_RANGE: Resolution = [
  { age: 7 * DAY, step: 2 * MINUTE },
  { age: Infinity, step: 30 * MINUTE },
];
const NEEDS_NAMES =
  'This server counts no series by metric name, so a series leak is found without its family.';
const ABSENT_JOB =
  'Prometheus has no series of it. Check its name, or its matchers under alerting.jobs in the config.';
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
  if (until - from < step || until - from > MAX_RANGE) {
    throw new UserError('--since must be earlier than --until, by at least one step and at most a year.');
  }
  const isLong = flags.step === undefined && until - from > 2 * DAY;
  return { from, until, resolution: isLong ? LONG_RANGE : [{ age: Infinity, step }] };
}

async function observeCluster(
  run: Run,
  prometheus: Prometheus,
  search: Search,
  cluster?: string,
): Promise<void> {
  const { nodes } = run.settings.cluster;
  const timeline = run.addTimeline({ cluster });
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
      observations.forEach(timeline.observe);
      progress.show(`Looking back${where}: ${Math.floor(100 * share)}%, at ${formatTime(time)}.`);
    },
  }).finally(() => progress.clear());
  if (!found) return void run.timelines.pop();
  const { first, last, gaps, absentJobs } = found;
  timeline.extent = `${formatDuration(last - first)} of ${timeline.describeTargets()}, up to ${formatTime(last)}`;
  timeline.inputs = [cluster ? `cluster ${cluster}` : 'Prometheus'];
  timeline.gaps = gaps;
  // Of several clusters, not each need run every job.
  if (cluster === undefined)
    for (const job of absentJobs) run.unread.push({ name: `the job ${job}`, detail: ABSENT_JOB });
}

async function addressOf(run: Run, given: string): Promise<Pick<Connection, 'url' | 'credentials'>> {
  const auto = /^auto(?::(.+))?$/.exec(given);
  if (!auto) return { url: prometheusUrl(given, '--prometheus') };
  const { description, ...address } = await findPrometheus(run.settings, systemClock, auto[1]);
  console.error(`Reading ${description}, through the API server.`);
  return address;
}

/** Judges what a Prometheus already holds, as if kubeleak had been watching each of its clusters. */
export async function observePrometheus(run: Run, url: string, flags: Flags & LookBackFlags): Promise<void> {
  const { alerting } = run.settings;
  const jobs = {
    ...alerting.jobs,
    ...Object.fromEntries((flags.job ?? []).map((job) => [job, equals('job', job)])),
  };
  const search = {
    ...rangeOf(flags),
    scope: scopeOf({ ...run.settings, alerting: { ...alerting, jobs } }, flags.selector),
  };
  // The config's credentials are the kubelets', so only those of the command line go to Prometheus.
  const { auth, timeout } = applyFlags(
    { ...defaultSettings(), timeout: QUERY_TIMEOUT },
    { ...flags, prometheus: undefined },
  );
  const prometheus = await openPrometheus({ ...(await addressOf(run, url)), auth, timeout }, flags.header);
  try {
    const clusters = await findClusters(prometheus, search.scope, search.from, search.until);
    for (const cluster of clusters.length > 0 ? clusters : [undefined])
      await observeCluster(run, prometheus, search, cluster);
  } finally {
    prometheus.close();
  }
  if (run.timelines.length === 0) throw nothingFound(search);
  for (const warning of prometheus.warnings)
    run.unread.push({
      name: 'Prometheus',
      detail: `Its answer came with a warning, so it may be partial: ${warning}`,
    });
  if (prometheus.needsNames) process.stderr.write(`${NEEDS_NAMES}\n`);
}
