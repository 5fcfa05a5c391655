import { isRejected } from './advice.js';
import type { Labels } from './answer.js';
import type { Prometheus } from './api.js';
import { type NodeTables, readNodes } from './nodes.js';
import { podQueries, type PodQuery } from './pod-queries.js';
import { containerQueries, storedSeriesQuery, targetQueries, upQuery } from './queries.js';
import type { ContainerQuery, TargetQuery } from './queries.js';
import type { Job, Scope } from './scope.js';
import type { Stretch } from './steps.js';
import { loaderOf, nodeOf, podOf, type Tables } from './table.js';

export type TargetTables = Tables<TargetQuery | 'up'>;

/** All that is known of one stretch of time. */
export interface Chunk extends Stretch {
  targets: Map<Job, TargetTables>;
  containers: Tables<ContainerQuery>;
  nodes: NodeTables;
  pods: Tables<PodQuery>;
  points: number;
}

/** A chunk at one of its steps. */
export interface Instant extends Chunk {
  index: number;
  time: number;
}

async function readJob(
  prometheus: Prometheus,
  job: Job,
  stretch: Stretch,
): Promise<TargetTables | undefined> {
  const { name } = job;
  const keyOf = (labels: Labels): string =>
    name === undefined ? nodeOf(labels) : `${name}/${labels.pod ?? labels.instance ?? ''}`;
  const load = loaderOf(prometheus, stretch);
  const { up } = await load({ up: upQuery(job) }, keyOf);
  if (up.points === 0 && job.optional) return undefined;
  const tables = { up, ...(await load(targetQueries(job, stretch.step), keyOf)) };
  if (tables.series.points > 0 || tables.vitals.points === 0 || prometheus.needsNames) return tables;
  try {
    Object.assign(tables, await load({ series: storedSeriesQuery(job) }, keyOf));
  } catch (error) {
    if (!isRejected(error)) throw error;
    prometheus.needsNames = true;
  }
  return tables;
}

export async function readChunk(
  prometheus: Prometheus,
  scope: Scope,
  jobs: Job[],
  stretch: Stretch,
): Promise<Chunk> {
  const load = loaderOf(prometheus, stretch);
  // The largest first, so that a chunk that is too long fails before much is spent on it.
  const containers = await load(containerQueries(scope.selectors, stretch.step), nodeOf);
  const nodes = await readNodes(load, scope.selectors);
  const pods = await load(podQueries(scope, stretch.step), podOf);
  const targets = new Map<Job, TargetTables>();
  for (const job of jobs) {
    const tables = await readJob(prometheus, job, stretch);
    if (tables) targets.set(job, tables);
  }
  const tables = [...targets.values(), containers, nodes, pods].flatMap((group) => Object.values(group));
  const points = tables.reduce((sum, table) => sum + table.points, 0);
  return { ...stretch, targets, containers, nodes, pods, points };
}
