import { UserError } from '../../model/errors.js';
import type { Gap } from '../../model/report.js';
import type { Observation } from '../../model/snapshot.js';
import { printable } from '../../text/escape.js';
import { formatTime } from '../../text/format.js';
import type { Prometheus } from './api.js';
import { readChunk } from './chunks.js';
import { Containers } from './containers.js';
import { gapsOf } from './gaps.js';
import { Pods } from './pods.js';
import { jobsOf, type Scope } from './scope.js';
import { inParts, stretchesOf, timeAt, type Resolution } from './steps.js';
import { Targets } from './targets.js';

export interface LookBack {
  scope: Scope;
  from: number;
  until: number;
  resolution: Resolution;
  /** About how many points are held at once, which bounds memory however long the look back is. */
  points: number;
  /** Whether to spend queries on which families make a page large. */
  countFamilies: boolean;
  isWanted: (node: string) => boolean;
  /** Takes all that one instant showed, with the share of the work that is done. */
  onStep: (observations: Observation[], time: number, share: number) => void | Promise<void>;
}

export interface LookedBack {
  /** When the data begins and ends, which may be well inside the range asked for. */
  first: number;
  last: number;
  gaps: Gap[];
  /** The names of the jobs that were asked for and have no series. */
  absentJobs: string[];
}

/** Replays what a Prometheus holds of one cluster, in time order. Gives nothing if it holds nothing. */
export async function lookBack(prometheus: Prometheus, options: LookBack): Promise<LookedBack | undefined> {
  const { scope, isWanted } = options;
  const jobs = jobsOf(scope);
  const containers = new Containers();
  const pods = new Pods(containers, isWanted, scope.ownerLabels);
  const readers = jobs.map(
    (job) => new Targets(job, ({ node, component }) => component !== 'kubelet' || isWanted(node)),
  );
  const stretches = stretchesOf(options.from, options.until, options.resolution);
  const total = stretches.reduce((sum, { steps }) => sum + steps, 0);
  const missing = { limits: true, statuses: true };
  let [first, last, done] = [Infinity, -Infinity, 0];

  for await (const chunk of inParts(stretches, options.points, (part) =>
    readChunk(prometheus, scope, jobs, part),
  )) {
    missing.limits &&= chunk.pods.limits.points === 0;
    missing.statuses &&= chunk.pods.statuses.points === 0;
    for (let index = 0; index < chunk.steps; index++) {
      const time = timeAt(chunk, index);
      const instant = { ...chunk, index, time };
      for (const targets of readers) {
        targets.follow(instant);
        if (options.countFamilies) await targets.countFamilies(prometheus, instant);
      }
      const pages = readers.flatMap((targets) => targets.samples(instant));
      containers.follow(instant);
      let observations: Observation[] = [];
      // There is nothing before the data begins, after it ends, or while Prometheus was away.
      if (pages.length > 0 || containers.summaries(instant).length > 0) {
        observations = [
          // Pods before memory: a kill must end a life before the next life's first sample is added.
          ...pods.at(instant),
          ...containers.summaries(instant).filter(({ node }) => isWanted(node)),
          ...pages,
          ...readers.flatMap((targets) => targets.departures(instant)),
        ];
        [first, last] = [Math.min(first, time), time];
      }
      await options.onStep(observations, time, done++ / total);
    }
  }
  if (first > last) return undefined;
  const pageSizes = readers.flatMap(({ uncounted }) => [...uncounted]);
  const absentJobs = readers.flatMap(({ job, found }) => (found || job.optional ? [] : (job.name ?? [])));
  return { first, last, gaps: gapsOf({ ...missing, pageSizes }), absentJobs };
}

export function nothingFound({
  scope: { selectors },
  from,
  until,
}: Pick<LookBack, 'scope' | 'from' | 'until'>): UserError {
  const sought = `{${selectors.kubelet}} or {${selectors.controllerManager}} from ${formatTime(from)} to ${formatTime(until)}`;
  return new UserError(
    `Prometheus has no series that match ${printable(sought)}. Check the time and --selector. If your jobs have other names, set alerting.selectors in the config.`,
  );
}
